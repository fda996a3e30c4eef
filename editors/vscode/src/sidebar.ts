/** The side bar: held writes, proposals and decisions in force, with a badge for what waits. */

import { commands, Disposable, EventEmitter, type ViewBadge, window } from "vscode";

import type { Project } from "./protocol";
import { type Row, rowsOf } from "./rows";
import type { Server } from "./server";
import { counted, plain } from "./text";

export function createSidebar(server: Server): Disposable {
  const rowsChanged = new EventEmitter<void>();
  let shown = "";
  const view = window.createTreeView<Row>("mnema.decisions", {
    treeDataProvider: {
      onDidChangeTreeData: rowsChanged.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children?.() : rowsOf(server.overview.projects)),
    },
  });
  const show = () => {
    const { agent, projects } = server.overview;
    // VS Code loses a click that lands while rows are rebuilt, so a new count alone rebuilds none.
    const now = JSON.stringify(projects.map((each) => ({ ...each, events: 0, uncommitted: 0 })));
    if (now !== shown) rowsChanged.fire();
    shown = now;
    view.badge = badgeOf(projects);
    view.message = agent && projects.length > 0 ? startedBy(agent) : "";
    void commands.executeCommand("setContext", "mnema.state", server.state);
    void commands.executeCommand("setContext", "mnema.hasProjects", projects.length > 0);
  };
  const startIfVisible = () => {
    if (view.visible) void server.start();
  };
  show();
  startIfVisible();
  return Disposable.from(
    view,
    rowsChanged,
    server.onDidChange(show),
    view.onDidChangeVisibility(startIfVisible),
  );
}

function badgeOf(projects: Project[]): ViewBadge {
  const proposals = projects.flatMap((project) => project.proposed).length;
  const held = projects.flatMap((project) => project.held).length;
  const parts = [held && counted(held, "held write"), proposals && counted(proposals, "proposal")];
  return { value: proposals + held, tooltip: parts.filter(Boolean).join(", ") };
}

function startedBy(agent: string): string {
  return plain(
    `This editor was started from ${agent}'s shell. ` +
      "To accept, reject or approve here, quit it and start it yourself.",
  );
}
