/** Finds the mnema program, and whether it has a language server. */

import { execFile } from "node:child_process";
import { access, constants, stat } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";

/** The program that `mnema.path` names, as an absolute path. */
export async function findProgram(): Promise<string | undefined> {
  const setting = workspace.getConfiguration("mnema").get("path", "").trim() || "mnema";
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  // A relative path, in the setting or on PATH, could name a file that came with the workspace.
  for (const place of placesOf(setting).filter((each) => path.isAbsolute(each))) {
    for (const suffix of suffixes) {
      if (await isExecutable(place + suffix)) return place + suffix;
    }
  }
  return undefined;
}

/** Whether mnema was installed without its `lsp` extra. */
export async function lacksServer(program: string): Promise<boolean> {
  try {
    await promisify(execFile)(program, ["lsp", "--help"], { cwd: homedir(), timeout: 30_000 });
    return false;
  } catch (error) {
    return String(error).includes("No such command");
  }
}

function placesOf(setting: string): string[] {
  if (path.basename(setting) === setting) {
    // An editor started from the desktop lacks the shell's PATH, so add where uv and pipx install.
    const folders = [...(process.env.PATH ?? "").split(path.delimiter), `${homedir()}/.local/bin`];
    return folders.map((folder) => path.join(folder, setting));
  }
  const [first, ...rest] = setting.split(/[/\\]/);
  if (first === "~") return [path.join(homedir(), ...rest)];
  if (first === "${workspaceFolder}") {
    return (workspace.workspaceFolders ?? []).map(({ uri }) => path.join(uri.fsPath, ...rest));
  }
  return [setting];
}

async function isExecutable(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}
