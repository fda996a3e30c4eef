"""Compares some addresses before and after a command.

git is asked which files differ from HEAD, and only those are read. So the cost follows what is
dirty, not what is guarded, and files that a switch or a pull brought never show up.
"""

import os
import time
import zlib
from collections.abc import Collection, Iterator, Sequence
from typing import TypedDict

from mnema.sdk import Project, files, listing, paths, places

MOST_READ = 16 << 20
MOST_FILES = 500
CLOCK_TICK = 20_000_000

# A file's stamp and checksum. An absent file has the stamp "None"; one too costly to read, no sum.
State = tuple[str, int | None]


class Snapshot(TypedDict):
    at: int
    absent: list[str]
    dirty: dict[str, State]
    reflog: int
    merging: bool


def snapshot(project: Project, addresses: Sequence[str]) -> Snapshot:
    absent = [each for each in addresses if not _exists(project, each)]
    dirty, room = dict[str, State](), MOST_READ
    for path in _dirty(project, sorted(set(addresses) - set(absent))):
        stamp = files.stamp(whole := os.path.join(project.root, path))
        room -= stamp[0] if stamp else 0
        dirty[path] = str(stamp), _sum(whole) if room > 0 and len(dirty) < MOST_FILES else None
    reflog = (files.stamp(_reflog(project)) or (0,))[0]
    return {
        "at": time.time_ns(),
        "absent": absent,
        "dirty": dirty,
        "reflog": reflog,
        "merging": merging(project),
    }


def changed(project: Project, addresses: Sequence[str], before: Snapshot) -> list[str]:
    """The paths, from the root, that the command changed."""
    if merging(project) and not before["merging"]:
        return []
    absent = set(before["absent"])
    live = [each for each in addresses if each not in absent or _exists(project, each)]
    moves = _moves(project, before) if live else []
    # Abandoning a merge puts back what it had brought.
    earlier = () if before["merging"] and not merging(project) else before["dirty"]
    found = []
    for path in sorted({*_dirty(project, live), *earlier, *_committed(project, moves, live)}):
        stamp = files.stamp(whole := os.path.join(project.root, path))
        if path in before["dirty"]:
            was, sum = before["dirty"][path]
            differs = was != str(stamp) and (sum is None or sum != _sum(whole))
        else:
            there = stamp or any(
                paths.covers(paths.split(e), paths.split(path)) for e in set(live) - absent
            )
            # Moving HEAD alone makes a file differ from it without touching the file.
            differs = bool(there) and (not moves or _touched(whole) > before["at"] - CLOCK_TICK)
        found += [path] * differs
    return found


def undone(project: Project, written: Collection[str]) -> set[str]:
    """The paths that were written since HEAD last moved, and are as it has them all the same."""
    if not (moved := files.stamp(_reflog(project))):
        return set()
    same = {*_git(project, [*written], "ls-files", "-z")} - {*_dirty(project, [*written])}
    return {e for e in same & {*written} if _touched(os.path.join(project.root, e)) > moved[1]}


def only_reset(project: Project, before: Snapshot) -> bool:
    """Whether git set HEAD only to where it was, as a stash does."""
    moves = _moves(project, before)
    return bool(moves) and all(len(set(move.split()[:2])) == 1 for move in moves)


def stash(project: Project) -> str:
    """The newest stash's commit, if there is one."""
    return "".join(_ask(project, "rev-parse", "-q", "--verify", "refs/stash")).strip()


def stashed(project: Project, changed: list[str], earlier: str) -> set[str]:
    """The paths that only went into a new stash, or only came out of the `earlier` one."""
    shape = "--name-only", "--relative", "--no-renames", "-z"
    held, found = ("stash", "show", "--include-untracked", *shape), set[str]()
    if earlier:
        found = {*_ask(project, *held, earlier)} - {
            *_git(project, changed, "diff", *shape, earlier)
        }
    if (newest := stash(project)) not in ("", earlier):
        found |= {*_ask(project, *held, newest)} - {*_dirty(project, changed)}
    return found


def _moves(project: Project, before: Snapshot) -> list[bytes]:
    return (files.read(_reflog(project)) or b"")[before["reflog"] :].splitlines()


def _dirty(project: Project, addresses: Sequence[str]) -> Iterator[str]:
    wanted = [paths.split(each) for each in addresses]
    for path in _differing(project, addresses) if addresses else ():
        parts = paths.split(paths.nfc(path))
        if "__pycache__" not in parts and parts[:1] != (".mnema",):
            yield from [path] * any(paths.covers(each, parts) for each in wanted)


def _differing(project: Project, addresses: Sequence[str]) -> Iterator[str]:
    root, wanted = project.root, [paths.split(each) for each in addresses]
    if not project.git:
        yield from (
            path for each in wanted for path in listing.walk(root, paths.spell(paths.stem(each)))
        )
        return
    options = "--porcelain", "-z", "-uall", "--ignored=matching", "--no-renames"
    for row in _git(project, addresses, "status", *options):
        path = os.path.relpath(os.path.join(project.git.top, row[3:]), root).replace(os.sep, "/")
        if not row.startswith("!!"):
            yield path
            continue
        # Ignored files are build products, unless a rule names the ignored thing itself.
        parts = paths.split(path)
        for each in wanted:
            if paths.stem(each)[: len(parts)] == parts:
                yield from listing.walk(root, paths.spell(paths.stem(each)))
            elif paths.covers(each, parts) and not paths.covers(each, parts[:-1]):
                yield from listing.walk(root, path)


def _committed(project: Project, moves: list[bytes], addresses: Sequence[str]) -> Iterator[str]:
    """What the command itself committed, which no longer differs from HEAD."""
    for move in moves:
        about, _, message = move.decode("utf-8", "replace").partition("\t")
        if message.startswith(("commit:", "commit (amend)")):
            options = "--name-only", "--relative", "--no-renames", "-z", *about.split()[:2]
            yield from _git(project, addresses, "diff", *options)


def _git(project: Project, addresses: Sequence[str], *args: str) -> list[str]:
    specs = []
    for each in addresses:
        escaped = "".join(f"\\{char}" if char in "\\[?" else char for char in each)
        specs += (
            [f":(glob){escaped}", f":(glob){escaped}/**"] if "*" in each else [f":(literal){each}"]
        )
    # Past some hundreds, matching each costs git more than listing everything.
    specs = specs if len(specs) <= 200 else ["."]
    return _ask(project, "--no-literal-pathspecs", *args, "--", *specs)


def _ask(project: Project, *args: str) -> list[str]:
    from mnema.sdk import git

    try:
        return git.fields(project.root, *args)
    except git.GitError:
        return []


def _exists(project: Project, address: str) -> bool:
    return os.path.lexists(os.path.join(project.root, *paths.stem(paths.split(address))))


def _touched(path: str) -> int:
    """When a file last changed, or else the folder that it was deleted from."""
    return next(stamp[2] for stamp in map(files.stamp, places.upward(path)) if stamp)


def _sum(path: str) -> int:
    if not os.path.isfile(path):
        return -1
    sum = os.stat(path).st_mode
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            sum = zlib.crc32(block, sum)
    return sum


def _reflog(project: Project) -> str:
    return os.path.join(project.git.own, "logs", "HEAD") if project.git else ""


def merging(project: Project) -> bool:
    return bool(project.git and project.git.is_merging)
