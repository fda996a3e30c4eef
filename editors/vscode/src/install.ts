/** Says how to install mnema, once, in a project that lacks it. */

import { commands, type Disposable, env } from "vscode";

import { warn } from "./dialogs";
import type { Server, State } from "./server";

const INSTALL = 'uv tool install ".[all]"';

const LACKS: Partial<Record<State, string>> = {
  missing: "This project keeps its decisions with mnema, which was not found.",
  noServer: "mnema is installed without its language server.",
};

export function adviseInstalling(server: Server): Disposable {
  const listener = server.onDidChange(async () => {
    const lack = LACKS[server.state];
    if (!lack || !server.sawProject) return;
    listener.dispose();
    const advice = `${lack} In a clone of mnema's repository, run: ${INSTALL}`;
    const answer = await warn(advice, "Copy Command", "Other Ways");
    if (answer === "Copy Command") await env.clipboard.writeText(INSTALL);
    if (answer === "Other Ways") await commands.executeCommand("mnema.decisions.focus");
  });
  return listener;
}
