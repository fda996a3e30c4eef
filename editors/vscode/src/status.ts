/** The status bar item: the record's verdict, and the events that are not yet committed. */

import { Disposable, StatusBarAlignment, ThemeColor, window } from "vscode";

import type { Project, Verdict } from "./protocol";
import type { Server, State } from "./server";
import { capitalised, counted, plainLines } from "./text";

interface Status {
  text: string;
  tooltip: string[];
  background?: "error" | "warning";
}

const MAX_PROBLEMS = 5;

const WORST_FIRST: { verdict: Verdict; icon: string; background?: Status["background"] }[] = [
  { verdict: "broken", icon: "error", background: "error" },
  { verdict: "incomplete", icon: "warning", background: "warning" },
  { verdict: "verified", icon: "verified" },
];

const TROUBLES: Partial<Record<State, Status>> = {
  untrusted: { text: "$(lock) mnema: off", tooltip: ["It starts once you trust this workspace."] },
  missing: { text: "$(warning) mnema: not installed", tooltip: ["See how to install it."] },
  noServer: { text: "$(warning) mnema: no language server", tooltip: ["See how to install it."] },
  failed: {
    text: "$(error) mnema: stopped",
    tooltip: ["Its server stopped."],
    background: "warning",
  },
};

export function createStatus(server: Server): Disposable {
  const item = window.createStatusBarItem("record", StatusBarAlignment.Left);
  item.name = "mnema";
  item.command = "mnema.decisions.focus";
  const show = () => {
    const trouble = server.sawProject ? TROUBLES[server.state] : undefined;
    const status = trouble ?? statusOf(server.overview.projects);
    if (!status) {
      item.hide();
      return;
    }
    const { text, tooltip, background } = status;
    item.text = text;
    item.tooltip = plainLines(tooltip);
    item.backgroundColor = background && new ThemeColor(`statusBarItem.${background}Background`);
    item.show();
  };
  return Disposable.from(item, server.onDidChange(show));
}

function statusOf(projects: Project[]): Status | undefined {
  const worst = WORST_FIRST.find(({ verdict }) =>
    projects.some((each) => each.verdict === verdict),
  );
  if (!worst) return undefined;
  const uncommitted = projects.reduce((sum, project) => sum + (project.uncommitted ?? 0), 0);
  const isWorthCommitting = uncommitted > 0 && worst.verdict !== "broken";
  const rest = isWorthCommitting ? `, ${uncommitted.toLocaleString("en")} uncommitted` : "";
  return {
    text: `$(${worst.icon}) mnema: ${worst.verdict}${rest}`,
    tooltip: projects.flatMap(described),
    background: worst.background,
  };
}

function described(project: Project): string[] {
  const { name, verdict, events, uncommitted, problems } = project;
  const kind = project.private ? "private record" : "record";
  const said = problems.slice(0, MAX_PROBLEMS).map(capitalised);
  if (verdict === "broken") return [`${name}: the ${kind} is broken.`, ...said];
  const lines = [`${name}: the ${kind} is ${verdict}, with ${counted(events, "event")}.`];
  if (uncommitted) lines.push(`Commit .mnema to share ${counted(uncommitted, "event")}.`);
  return [...lines, ...said];
}
