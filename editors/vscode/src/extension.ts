/** The extension's entry point. */

import { type ExtensionContext, window, workspace } from "vscode";

import { registerCommands } from "./commands";
import { adviseInstalling } from "./install";
import { registerPages } from "./pages";
import { Server } from "./server";
import { createSidebar } from "./sidebar";
import { onSignOfProject } from "./signs";
import { createStatus } from "./status";

let active: Server | undefined;

/** Returns no API, since another extension could accept and approve through one. */
export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("mnema", { log: true });
  const server = (active = new Server(log));
  const startAgain = () => {
    if (server.state !== "idle") void server.restart();
  };
  context.subscriptions.push(
    log,
    ...registerCommands(server, log),
    ...registerPages(server),
    createStatus(server),
    createSidebar(server),
    adviseInstalling(server),
    onSignOfProject(() => {
      server.noticeProject();
    }),
    workspace.onDidGrantWorkspaceTrust(startAgain),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("mnema.path")) startAgain();
    }),
  );
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}
