/** Notices a mnema project without running anything, so that other windows start no process. */

import { readdir, readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import { Disposable, type Uri, workspace } from "vscode";

// As far down as mnema itself looks.
const MAX_DEPTH = 3;
const MAX_FOLDERS = 300;

/** Calls back when the window's folders or open files are seen to belong to a project. */
export function onSignOfProject(found: () => void): Disposable {
  const look = async (uri: Uri, ...searches: (typeof isAtOrAbove)[]) => {
    if (uri.scheme !== "file") return;
    const results = await Promise.all(searches.map((search) => search(uri.fsPath)));
    if (results.includes(true)) found();
  };
  const lookInFolders = () => {
    for (const { uri } of workspace.workspaceFolders ?? []) void look(uri, isAtOrAbove, isBelow);
  };
  lookInFolders();
  for (const { uri } of workspace.textDocuments) void look(uri, isAtOrAbove);

  const watcher = workspace.createFileSystemWatcher("**/{.mnema,.git/mnema}", false, true, true);
  return Disposable.from(
    watcher,
    watcher.onDidCreate(lookInFolders),
    workspace.onDidChangeWorkspaceFolders(lookInFolders),
    workspace.onDidOpenTextDocument(({ uri }) => look(uri, isAtOrAbove)),
  );
}

async function isAtOrAbove(folder: string): Promise<boolean> {
  // The `.mnema` in a home holds keys, and is no project.
  if (path.relative(folder, homedir()) === "") return false;
  const parent = path.dirname(folder);
  return (await holdsRecord(folder)) || (parent !== folder && (await isAtOrAbove(parent)));
}

async function isBelow(folder: string): Promise<boolean> {
  let level = [folder];
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    level = (await Promise.all(level.map(foldersIn))).flat().slice(0, MAX_FOLDERS);
    if ((await Promise.all(level.map(holdsRecord))).includes(true)) return true;
  }
  return false;
}

async function foldersIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries
    .filter((each) => each.isDirectory() && !/^\.|^node_modules$/.test(each.name))
    .map((each) => path.join(folder, each.name));
}

async function holdsRecord(folder: string): Promise<boolean> {
  const shared = path.join(folder, ".mnema");
  return (await isFolder(shared)) || (await isFolder(path.join(await gitFolder(folder), "mnema")));
}

/** Where git keeps a checkout's data. In a linked worktree, `.git` is a file that points there. */
async function gitFolder(folder: string): Promise<string> {
  const own = path.join(folder, ".git");
  const isFile = (await stat(own).catch(() => undefined))?.isFile();
  const pointer = isFile ? await readFile(own, "utf8").catch(() => "") : "";
  const target = /^gitdir: (.+?)(?:[/\\]worktrees[/\\][^/\\]+?)?\s*$/.exec(pointer)?.[1];
  // Even looking at a network share would send Windows credentials to its host.
  return target && !/^[/\\]{2}/.test(target) ? path.resolve(folder, target) : own;
}

async function isFolder(file: string): Promise<boolean> {
  return (await stat(file).catch(() => undefined))?.isDirectory() ?? false;
}
