/** Every command that the extension registers. */

import { commands, type Disposable, type LogOutputChannel } from "vscode";

import { pick, tellError } from "./dialogs";
import { openPage } from "./pages";
import { propose, record } from "./proposals";
import { approve, decide } from "./review";
import type { Server } from "./server";
import { decisionChoice, fieldsOf, pickAcross } from "./subjects";

export function registerCommands(server: Server, log: LogOutputChannel): Disposable[] {
  const actions: Record<string, (argument: unknown) => Promise<void>> = {
    "mnema.open": (argument) => open(server, argument),
    "mnema.list": (argument) => open(server, argument),
    "mnema.accept": (argument) => decide(server, "accept", argument),
    "mnema.reject": (argument) => decide(server, "reject", argument),
    "mnema.approve": (argument) => approve(server, argument),
    "mnema.record": (argument) => record(server, argument),
    "mnema.propose": (argument) => propose(server, argument),
    "mnema.restart": () => server.restart(),
  };
  return [
    ...Object.entries(actions).map(([name, action]) =>
      commands.registerCommand(name, (argument: unknown) => action(argument).catch(tellError)),
    ),
    commands.registerCommand("mnema.showLog", () => {
      log.show();
    }),
  ];
}

async function open(server: Server, argument: unknown): Promise<void> {
  const address = fieldsOf(argument, "root", "id") ?? (await pickDecision(server, argument));
  if (address) await openPage(server, address);
}

/** Offers the decisions over the argument's file or, if it names none, all of them. */
async function pickDecision(server: Server, argument: unknown) {
  const file = fieldsOf(argument, "root", "path");
  if (file) {
    const decisions = await server.decisionsOver(file.root, file.path);
    const choices = decisions.map((each) => decisionChoice(file.root, each));
    return await pick(`Decisions about ${file.path}`, choices);
  }
  return await pickAcross(
    server.overview.projects,
    { title: "Find a decision", none: "No decision is in force or proposed." },
    ({ root, proposed, inForce }) =>
      [...proposed, ...inForce].map((each) => decisionChoice(root, each)),
  );
}
