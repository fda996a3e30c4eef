/** Every notification, prompt and dialog. Each shows its text as text. */

import { window } from "vscode";

import type { Outcome } from "./protocol";
import { messageOf, plain, plainLines } from "./text";

export interface Choice<T> {
  value: T;
  label: string;
  /** The name of a product icon. */
  icon?: string;
  description?: string;
  detail?: string;
}

export function tell(message: string): void {
  void window.showInformationMessage(plain(message));
}

export function tellOutcome(outcome: Outcome): void {
  tell([outcome.summary, ...outcome.notes].join(" "));
}

export function tellError(error: unknown): void {
  void window.showErrorMessage(plain(messageOf(error).replaceAll("\n", " ")));
}

export async function warn<T extends string>(message: string, ...buttons: T[]) {
  return await window.showWarningMessage(plain(message), ...buttons);
}

/**
 * Whether the person agrees, in a modal dialog.
 *
 * No other prompt will do for a person's act: an agent can answer a quick pick, an input box or a
 * notification by running one of VS Code's commands.
 */
export async function confirm(question: string, details: string[], button: string) {
  const options = { modal: true, detail: plainLines(details) };
  return (await window.showInformationMessage(plain(question), options, button)) === button;
}

/** A line of text that is not blank, or undefined if the person gives up. */
export async function ask(title: string, prompt: string, value = "") {
  const answer = await window.showInputBox({
    title: plain(title),
    prompt: plain(prompt),
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : "This cannot be empty."),
  });
  return answer?.trim();
}

export async function pick<T>(title: string, choices: Choice<T>[]): Promise<T | undefined> {
  const items = choices.map(({ value, label, icon, description = "", detail = "" }) => ({
    value,
    label: (icon ? `$(${icon}) ` : "") + plain(label),
    description: plain(description),
    detail: plain(detail),
  }));
  const options = { title: plain(title), matchOnDescription: true, matchOnDetail: true };
  return (await window.showQuickPick(items, options))?.value;
}
