/** What a command is to act on: named by its argument, which anyone may send, or else picked. */

import { type Choice, pick, tell } from "./dialogs";
import type { Decision, DecisionAddress, Project } from "./protocol";
import { iconOf, Row } from "./rows";
import { capitalised } from "./text";

/** The named fields of an argument, if each of them is a string. Other fields are dropped. */
export function fieldsOf<Name extends string>(argument: unknown, ...names: Name[]) {
  const given = Object(argument instanceof Row ? argument.subject : argument) as Record<
    Name,
    unknown
  >;
  if (names.some((name) => typeof given[name] !== "string")) return undefined;
  return Object.fromEntries(names.map((name) => [name, given[name]])) as Record<Name, string>;
}

export function decisionChoice(root: string, decision: Decision): Choice<DecisionAddress> {
  return {
    value: { root, id: decision.id },
    icon: iconOf(decision),
    label: decision.title,
    description: `${decision.label}, ${decision.standing}`,
    detail: capitalised(decision.effects.join("; ")),
  };
}

/** Offers each project's choices in one list, or says `none` if there are none. */
export async function pickAcross<T>(
  projects: Project[],
  texts: { title: string; none: string },
  choicesOf: (project: Project) => Choice<T>[],
): Promise<T | undefined> {
  const named = (project: Project) =>
    choicesOf(project).map((choice) => ({
      ...choice,
      description: `${choice.description ?? ""}, in ${project.name}`,
    }));
  const choices = projects.flatMap(projects.length > 1 ? named : choicesOf);
  if (choices.length > 0) return await pick(texts.title, choices);
  tell(texts.none);
  return undefined;
}
