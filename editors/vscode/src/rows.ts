/** The rows of the side bar. */

import { ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from "vscode";

import type { Decision, Held, Project } from "./protocol";
import { capitalised, plain, plainLines } from "./text";

/** A row's buttons pass it to their command, which reads `subject`. */
export class Row extends TreeItem {
  children?: () => Row[];
  subject?: object;
}

export function rowsOf(projects: Project[]): Row[] {
  const [only] = projects;
  if (only && projects.length === 1) return groupsOf(only);
  return projects.map((project) =>
    Object.assign(
      parent(project.root, plain(project.name), () => groupsOf(project)),
      {
        iconPath: new ThemeIcon("repo"),
        description: project.verdict,
        tooltip: plain(project.root),
      },
    ),
  );
}

export function iconOf(decision: Decision): string {
  if (decision.state === "proposed") return "git-pull-request-draft";
  return decision.guards ? "shield" : "law";
}

function groupsOf({ root, problems, held, proposed, inForce }: Project): Row[] {
  const group = <T>(name: string, members: T[], row: (member: T) => Row) =>
    Object.assign(
      parent(`${root} ${name}`, name, () => members.map(row)),
      {
        description: members.length.toLocaleString("en"),
      },
    );
  return [
    problems.length > 0 && group("Problems", problems, problemRow),
    held.length > 0 && group("Held writes", held, (each) => heldRow(root, each)),
    proposed.length > 0 && group("Proposals", proposed, (each) => proposalRow(root, each)),
    group("In force", inForce, (each) => decisionRow(root, each)),
  ].filter((row) => row !== false);
}

function parent(id: string, label: string, children: () => Row[]): Row {
  return Object.assign(new Row(label, TreeItemCollapsibleState.Expanded), { id, children });
}

function problemRow(problem: string): Row {
  const row = new Row(plain(capitalised(problem)));
  row.iconPath = new ThemeIcon("error", new ThemeColor("problemsErrorIcon.foreground"));
  return row;
}

function heldRow(root: string, { target, agent, at, reasons }: Held): Row {
  const row = new Row(plain(target));
  const time = new Date(at).toLocaleTimeString(undefined, { timeStyle: "short" });
  row.subject = { root, target };
  row.description = plain(`${agent}, ${time}`);
  row.tooltip = plainLines([target, ...reasons]);
  row.iconPath = new ThemeIcon("debug-pause", new ThemeColor("problemsWarningIcon.foreground"));
  row.contextValue = "held";
  row.command = { title: "Approve", command: "mnema.approve", arguments: [row.subject] };
  return row;
}

function proposalRow(root: string, decision: Decision): Row {
  const row = decisionRow(root, decision);
  row.iconPath = new ThemeIcon(iconOf(decision), new ThemeColor("problemsInfoIcon.foreground"));
  row.contextValue = "proposal";
  return row;
}

function decisionRow(root: string, decision: Decision): Row {
  const { id, label, title, standing, effects } = decision;
  const row = new Row(plain(`${label} ${title}`));
  row.subject = { root, id };
  row.tooltip = plainLines([`${label}: ${title}`, ...[standing, ...effects].map(capitalised)]);
  row.iconPath = new ThemeIcon(iconOf(decision));
  row.command = { title: "Open", command: "mnema.open", arguments: [row.subject] };
  return row;
}
