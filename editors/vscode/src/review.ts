/**
 * The commands that accept, reject and approve, which only a person may do.
 *
 * An agent can run any command with any argument. So an argument only names the subject: what is
 * shown and sent comes from the server, and nothing is sent until the person confirms it.
 */

import { ask, confirm, tellOutcome } from "./dialogs";
import { openPage } from "./pages";
import type { Ruling } from "./protocol";
import type { Server } from "./server";
import { decisionChoice, fieldsOf, pickAcross } from "./subjects";
import { capitalised } from "./text";

export async function decide(server: Server, ruling: Ruling, argument: unknown): Promise<void> {
  const verb = capitalised(ruling);
  const address =
    fieldsOf(argument, "root", "id") ??
    (await pickAcross(
      server.overview.projects,
      { title: `${verb} which proposal?`, none: "No proposal is waiting." },
      ({ root, proposed }) => proposed.map((each) => decisionChoice(root, each)),
    ));
  if (!address) return;

  // A page takes the focus a moment after it opens, which would be from the prompts below.
  const page = await openPage(server, address, { preserveFocus: true });
  const { root, id, seen, label, title, standing, effects, decidable } = page;
  if (!decidable) throw new Error(`${label} is ${standing}, so there is nothing to ${ruling}.`);
  const details = [title, "", ...effectsIfAccepted(effects)];
  let noted = {};
  if (ruling === "reject") {
    const note = await ask(`Reject ${label}`, "Why? Your note goes in the record.");
    if (!note) return;
    noted = { note };
    details.push("", `Your reason: ${note}`);
  }
  if (await confirm(`${verb} ${label}?`, details, verb)) {
    tellOutcome(await server.execute(ruling, { root, id, seen, ...noted }));
  }
}

export async function approve(server: Server, argument: unknown): Promise<void> {
  const subject =
    fieldsOf(argument, "root", "target") ??
    (await pickAcross(
      server.overview.projects,
      { title: "Approve which write?", none: "No write is held." },
      ({ root, held }) =>
        held.map(({ target, agent, reasons }) => ({
          value: { root, target },
          label: target,
          description: agent,
          detail: reasons.join(" "),
        })),
    ));
  if (!subject) return;

  const project = (await server.refresh()).projects.find(({ root }) => root === subject.root);
  const held = project?.held.find(({ target }) => target === subject.target);
  if (!project || !held) throw new Error("That write is no longer held.");
  const { target, agent, reasons, seen } = held;
  const details = [target, "", "It is held by:", ...reasons.map((reason) => `• ${reason}`)];
  if (await confirm(`Let ${agent} go ahead in ${project.name}?`, details, "Approve")) {
    tellOutcome(await server.execute("approve", { root: project.root, target, seen }));
  }
}

function effectsIfAccepted(effects: string[]): string[] {
  if (effects.length === 0) return ["Agents would be told of it. It would stop no write."];
  return ["Once accepted, it:", ...effects.map((effect) => `• ${effect}`)];
}
