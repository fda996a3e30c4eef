/**
 * What `mnema lsp` adds to the Language Server Protocol.
 *
 * Any string here may come from the record, and so from an agent or a stranger's pull request.
 */

export type Verdict = "verified" | "incomplete" | "broken";

export interface Decision {
  id: string;
  label: string;
  title: string;
  state: string;
  standing: string;
  effects: string[];
  guards: boolean;
}

/** A write or a command that waits for a person's approval. */
export interface Held {
  target: string;
  agent: string;
  at: string;
  reasons: string[];
  seen: string;
}

export interface Project {
  root: string;
  name: string;
  verdict: Verdict;
  problems: string[];
  events: number;
  uncommitted: number | null;
  private: boolean;
  inForce: Decision[];
  proposed: Decision[];
  held: Held[];
}

export interface Overview {
  /** The agent from whose shell the editor was started. The server then refuses a person's acts. */
  agent: string | null;
  projects: Project[];
}

export interface DecisionAddress {
  root: string;
  id: string;
}

/** A decision in full. `seen` names this version of it, which is the one that gets accepted. */
export interface Page extends Decision {
  root: string;
  markdown: string;
  seen: string;
  uri: string;
  decidable: boolean;
}

export interface Outcome {
  summary: string;
  notes: string[];
  id?: string;
  root?: string;
}

export type Ruling = "accept" | "reject";

export interface Draft {
  root: string;
  path: string;
  title: string;
  rationale: string;
}

/** The argument of each command that writes to the record. */
export interface Commands {
  accept: DecisionAddress & { seen: string; note?: string };
  reject: Commands["accept"];
  approve: { root: string; target: string; seen: string };
  record: Draft & { rel: string };
  propose: Draft & { text: string; within: string };
}
