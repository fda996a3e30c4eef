"""One marked block in the instruction files that hosts read: when to record, and how."""

import os
import re
from hashlib import sha256
from typing import NamedTuple

from mnema.sdk import Project, errors, files
from mnema_features.hosts import hosts
from mnema_features.hosts.file_edit import FileEdit

SHARED = "AGENTS.md"
BODY = """\
## Decisions

This project keeps its decisions in mnema. Follow those in force: `mnema why PATH` shows the rules
over a path. If a rule stops a write, do not work around it; tell the person.

When a choice is settled that later work should respect (a library, a design, a convention, an
option turned down), record it at once with the `record_decision` tool, or:

    mnema decision record "Keep money as integer cents" "Float sums drift." \\
      --alternatives "Decimal strings" --governs src/billing

It starts as proposed. When you learn something non-obvious, note it without asking, with the words
that should bring it back: `capture_memory`, or `mnema memory "Tests need -race" --recall tests`.
Do not record routine edits, or any secret.
"""
BLOCK = re.compile(rb"<!-- mnema:begin (\w+) -->\r?\n(.*?)<!-- mnema:end -->(\r?\n)?", re.S)
IMPORTS_SHARED = re.compile(rb"^@(\./)?AGENTS\.md\s*$", re.M)
ADVICE = {
    "edited": "its block was edited, so it is left alone; delete the block to get a fresh one",
    "outside": "it is a link that leads out of the project, so it is left alone",
    "unreadable": "it is not a UTF-8 text file, so it is left alone",
}


class File(NamedTuple):
    """`state` is what was found: current, missing, stale, or a reason to leave it alone."""

    path: str
    state: str
    changed: bool


class Instructions(NamedTuple):
    ok: bool
    files: list[File]


def keep(
    project: Project, *, write: bool = True, remove: bool = False, also: tuple[str, ...] = ()
) -> Instructions:
    """`also` names hosts that are about to be installed."""
    if not project.exists:
        raise errors.NoProjectError(project.root)
    wanted = [
        each
        for each in project.registry.all_hosts()
        if remove or each.name in also or hosts.installed(project, each)
    ]
    found, seen = [], set()
    for name in dict.fromkeys([SHARED, *(each.instructions for each in wanted)]):
        path = os.path.realpath(os.path.join(project.root, name))
        if path in seen or (remove and not os.path.exists(path)):
            continue
        seen.add(path)
        state, change = _plan(project.root, path, remove, name == SHARED)
        if change and write:
            change.apply()
        found.append(File(name, state, bool(change)))
    return Instructions(write or not any(each.changed for each in found), found)


def reminders(project: Project) -> tuple[str, ...]:
    lacking = keep(project, write=False).files if project.exists else []
    return tuple(
        f"`mnema instructions` tells agents, in {each.path}, when to record."
        for each in lacking
        if each.changed
    )


def _plan(root: str, path: str, remove: bool, shared: bool) -> tuple[str, FileEdit | None]:
    if not path.startswith(root + os.sep):
        return "outside", None
    before = b"\0" if os.path.isdir(path) else files.read(path)
    held = before or b""
    if b"\0" in held:
        return "unreadable", None
    end, block = b"\r\n" if b"\r\n" in held else b"\n", BLOCK.search(held)
    fresh = f"<!-- mnema:begin {_sum(BODY.encode())} -->\n{BODY}<!-- mnema:end -->".encode()
    fresh = fresh.replace(b"\n", end)
    if (block and block[1].decode() != _sum(block[2])) or (
        not block and b"<!-- mnema:begin" in held
    ):
        return "edited", None
    if not block:
        if remove or (not shared and IMPORTS_SHARED.search(held)):
            return "current", None
        # A file with no final line end keeps none, so that removing the block restores it.
        closed = not held or held.endswith(b"\n")
        added = end * bool(held) + fresh + end if closed else end * 2 + fresh
        return "missing", FileEdit(path, before, held + added)
    head, rest = held[: block.start()], held[block.end() :]
    if remove:
        gap = end if block[3] else end * 2
        if head.endswith(b"\n" + end):
            head = head.removesuffix(gap)
        return "current", FileEdit(path, before, head + rest or None)
    if _sum(block[2]) == _sum(BODY.encode()):
        return "current", None
    return "stale", FileEdit(path, before, head + fresh + (block[3] or b"") + rest)


def _sum(body: bytes) -> str:
    """Of the words alone, so that a formatter's rewrapping is not taken for an edit."""
    return sha256(b" ".join(body.split())).hexdigest()[:8]
