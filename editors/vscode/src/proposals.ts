/** The commands that propose a decision about a file, or a rule against some text. */

import * as paths from "node:path";
import { window } from "vscode";

import { ask, type Choice, pick, tell } from "./dialogs";
import { openPage } from "./pages";
import type { Outcome } from "./protocol";
import type { Server } from "./server";
import { fieldsOf } from "./subjects";

const RELATIONS: Choice<string>[] = [
  { value: "governs", icon: "law", label: "Show the agent this decision" },
  { value: "asks-for-a-person", icon: "debug-pause", label: "Hold the write for a person" },
  { value: "refuses-a-write", icon: "shield", label: "Refuse the write" },
];

export async function record(server: Server, argument: unknown): Promise<void> {
  const file = fieldsOf(argument, "root", "path") ?? activeFile(server);
  const words = await askForWords(`A decision about ${file.path}`);
  const rel = words && (await pick(`When an agent writes to ${file.path}`, RELATIONS));
  if (!words || !rel) return;
  await showProposal(server, await server.execute("record", { ...file, ...words, rel }));
}

export async function propose(server: Server, argument: unknown): Promise<void> {
  const given = fieldsOf(argument, "root", "path", "text");
  const subject = given ?? { ...activeFile(server), text: selectedText() };
  const words = await askForWords(`A rule against adding ${subject.text}`);
  const places = (placesIn(argument) ?? foldersAbove(subject.path)).map((place) => ({
    value: place,
    icon: place === "." ? "repo" : "folder",
    label: place === "." ? "The whole project" : place,
  }));
  const within = words && (await pick("Where does the rule hold?", places));
  if (!words || !within) return;
  await showProposal(server, await server.execute("propose", { ...subject, ...words, within }));
}

async function askForWords(heading: string) {
  const title = await ask(
    heading,
    "What is decided? One line, such as: Keep money as integer cents",
  );
  const rationale = title && (await ask(heading, "Why? Agents and teammates will read this."));
  return title && rationale ? { title, rationale } : undefined;
}

async function showProposal(server: Server, { root, id, notes }: Outcome): Promise<void> {
  if (root && id) await openPage(server, { root, id });
  if (notes.length > 0) tell(notes.join(" "));
}

/** The file being edited, in the innermost project that holds it. */
function activeFile(server: Server): { root: string; path: string } {
  const uri = window.activeTextEditor?.document.uri;
  const [innermost] = server.overview.projects
    .map(({ root }) => ({ root, path: paths.relative(root, uri?.fsPath ?? root) }))
    .filter(({ path }) => !paths.isAbsolute(path) && path.split(paths.sep)[0] !== "..")
    .sort((one, other) => other.root.length - one.root.length);
  if (uri?.scheme !== "file" || !innermost) throw new Error("Open a file of the project first.");
  return { root: innermost.root, path: innermost.path.replaceAll(paths.sep, "/") };
}

function selectedText(): string {
  const editor = window.activeTextEditor;
  const text = editor?.document.getText(editor.selection).trim();
  if (!text) throw new Error("Select the text that the rule should refuse.");
  return text;
}

function placesIn(argument: unknown): string[] | undefined {
  const { places } = Object(argument) as { places?: unknown };
  return Array.isArray(places) ? places.map(String) : undefined;
}

function foldersAbove(path: string): string[] {
  const folder = paths.posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}
