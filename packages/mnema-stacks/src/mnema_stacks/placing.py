"""Works out what happens to each file in the hosts' folders, and refuses what is in the way."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal

from attrs import frozen

from mnema.sdk import MnemaError, Project, files, git, text
from mnema_stacks import disk, host_folders, installs
from mnema_stacks.host_folders import Folder
from mnema_stacks.installs import Install

MAX_NAMED = 20
# What a file browser or Python leaves in any folder that it is used on.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__")


@frozen
class FileChange:
    """A file that someone edited is left: it is never replaced or deleted."""

    path: str
    action: Literal["write", "replace", "delete", "leave"]


def changes(project: Project, install: Install, wanted: Mapping[str, bytes]) -> list[FileChange]:
    """What takes an install's files to those `wanted`. Raises MnemaError if any is in the way."""
    base, own = install.target.base, install.own_files
    others = installs.claimed_by_others(project, install.target, install.name)
    found: dict[str, FileChange] = {}
    for path in (path for path in own if path not in wanted and disk.exists(base, path)):
        is_ours = path not in others and disk.same_content(disk.read(base, path), own[path])
        found[path] = FileChange(path, "delete" if is_ours else "leave")
    deleted = {path.casefold() for path, change in found.items() if change.action == "delete"}
    # After an install that was cut short, or one by the TypeScript mnema, files are already there.
    may_be_there = wanted if install.adoption else install.receipt.files if install.receipt else ()
    in_the_way = []
    for path, data in wanted.items():
        held, blocker = disk.read(base, path), disk.blocking(base, path)
        if path in others:
            in_the_way.append(f"{path} belongs to the stack {others[path]}")
        elif blocker and blocker.casefold() not in deleted:
            in_the_way.append(f"{blocker} is a link or a file, where a folder is needed")
        elif _is_free(base, path, deleted):
            found[path] = FileChange(path, "write")
        elif disk.same_content(held, data) and path in may_be_there:
            continue
        elif disk.same_content(held, own.get(path)):
            found[path] = FileChange(path, "replace")
        elif held is not None and own.get(path) == data:
            found[path] = FileChange(path, "leave")
        else:
            in_the_way.append(f"{path} {'was edited' if path in own else 'is already there'}")
    if in_the_way:
        lead = "nothing was written, since mnema writes over nothing; move these away, then retry:"
        raise MnemaError(_listed(lead, list(dict.fromkeys(in_the_way))))
    return [found[path] for path in sorted(found)]


def apply(
    install: Install, planned: Sequence[FileChange], wanted: Mapping[str, bytes], done: disk.Changes
) -> None:
    base = install.target.base
    # A variable may name a folder, or a link lead to it, that the host then needs to exist.
    keep = [folder.path for folder in install.folders]
    for change in (one for one in planned if one.action in ("delete", "replace")):
        done.delete(base, change.path, keep)
    for change in (one for one in planned if one.action in ("write", "replace")):
        done.create(base, change.path, wanted[change.path])


def added(base: str, folders: Sequence[Folder], paths: Collection[str]) -> list[str]:
    """What lies in the skills' folders beside a stack's `paths`. A folder ends in a slash."""
    inner: set[str] = set()
    for path in paths:
        folder = host_folders.holding(folders, path)
        while folder and (path := path.rpartition("/")[0]) != folder.path:
            inner.add(path)
    found = (
        f"{folder}/{name}"
        for folder in inner
        if not disk.blocking(base, f"{folder}/")
        for name in files.names(disk.join(base, folder))
        if name not in LITTER
    )
    others = (path for path in found if path not in paths and path not in inner)
    return sorted(f"{path}/" if os.path.isdir(disk.join(base, path)) else path for path in others)


def check_git(
    project: Project, install: Install, folders: Sequence[Folder], paths: Collection[str]
) -> None:
    """Raise if git would leave out a public stack's files, or take in a private one's."""
    target = install.target
    if not project.git or target.scope not in ("public", "private"):
        return
    if target.scope == "public":
        tree = os.path.basename(target.tree)
        kept = (
            f"{tree}/{file}" for file in (target.receipt(install.name), target.copy(install.name))
        )
        if ignored := _ignored(project, [*paths, *kept]):
            lead = "git ignores these, so the team would not get them; narrow the line that ignores"
            raise MnemaError(_listed(f"{lead} them, or use --scope private:", sorted(ignored)))
    elif seen := {*paths} - _ignored(project, paths):
        inside = os.path.relpath(project.root, project.git.top).replace(os.sep, "/")
        lines = dict.fromkeys(_exclude_line(inside, folders, path) for path in sorted(seen))
        exclude = files.relative(os.path.join(project.git.common, "info", "exclude"))
        lead = f"git would commit this private stack's files; add these lines to {exclude}:"
        raise MnemaError("\n".join([lead, *lines]))


def _is_free(base: str, path: str, deleted: Collection[str]) -> bool:
    """Whether nothing will be at a path, once some files are deleted."""
    if not disk.exists(base, path) or path.casefold() in deleted:
        return True
    inner = list(_files_under(base, path))
    return bool(inner) and all(one.casefold() in deleted for one in inner)


def _files_under(base: str, path: str) -> Iterator[str]:
    for folder, _, held in os.walk(top := disk.join(base, path)):
        for name in held:
            yield path + os.path.join(folder, name).removeprefix(top).replace(os.sep, "/")


def _ignored(project: Project, paths: Collection[str]) -> set[str]:
    asked = b"".join(os.fsencode(f"./{path}\0") for path in paths)
    command = "--no-literal-pathspecs", "check-ignore", "--no-index", "-z", "--stdin"
    try:
        said = os.fsdecode(git.run(project.root, *command, stdin=asked))
    except git.GitError as error:
        if error.status != 1:
            raise
        return set()
    return {path.removeprefix("./") for path in said.split("\0") if path}


def _exclude_line(inside: str, folders: Sequence[Folder], path: str) -> str:
    """The line that hides a skill's folder, or a subagent's file."""
    folder = host_folders.holding(folders, path)
    assert folder
    unit = "/".join(path.split("/")[: folder.path.count("/") + 2])
    return re.sub(r"[\\*?\[]", r"\\\g<0>", f"/{unit}" if inside == "." else f"/{inside}/{unit}")


def _listed(lead: str, lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - MAX_NAMED:,} more"] if lines[MAX_NAMED:] else []
    return "\n  ".join([lead, *map(text.line, lines[:MAX_NAMED]), *more])
