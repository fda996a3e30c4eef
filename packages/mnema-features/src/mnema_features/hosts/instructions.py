"""One marked block in the instruction files that hosts read: when to record, and how."""

import os
import re
from collections.abc import Sequence
from hashlib import sha256

from attrs import evolve, frozen

from mnema.plugin import Host
from mnema.sdk import Project, errors, files
from mnema_features.hosts import installs, receipts
from mnema_features.hosts.file_edit import FileEdit
from mnema_features.marketplace import installed as plugins

SHARED, OWNER = "AGENTS.md", "instructions"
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
BLOCK = re.compile(
    rb"<!-- mnema:begin (?P<digest>\w+) -->\r?\n(?P<body>.*?)<!-- mnema:end -->(?P<eol>\r?\n)?",
    re.S,
)
IMPORTS_SHARED = re.compile(rb"^@(\./)?AGENTS\.md\s*$", re.M)
LEFT_ALONE = {
    "edited": "its block was edited, so it is left alone; delete the block to get a fresh one",
    "outside": "it is a link that leads out of the project, so it is left alone",
    "unreadable": "it is not a UTF-8 text file, so it is left alone",
}


@frozen
class InstructionFile:
    """A file and the state it was found in: current, missing, stale, or a key of `LEFT_ALONE`."""

    path: str
    state: str
    changed: bool


@frozen
class Instructions:
    """The instruction files. It is `ok` unless one needs a change that was not written."""

    ok: bool
    files: list[InstructionFile]


def update(
    project: Project,
    *,
    write: bool = True,
    remove: bool = False,
    installing: Sequence[str] = (),
    stale_only: bool = False,
    scopes: Sequence[str] = installs.SCOPES,
) -> Instructions:
    """Add, renew or remove the block, for the hosts in `scopes` and those we are `installing`.

    With `stale_only`, it is renewed wherever it is, and added nowhere.
    """
    if not project.exists:
        raise errors.NoProjectError(project.root)
    if project.is_private:
        return Instructions(ok=True, files=[])
    used = [
        host
        for host in project.registry.all_hosts()
        if remove
        or stale_only
        or host.name in installing
        or {*scopes} & {*installs.installed_scopes(project, host)}
        or ("user" in scopes and plugins.is_enabled(project, host))
    ]
    found, seen = [], set()
    for name in [SHARED, *(host.instructions for host in used)]:
        name = name if remove or stale_only else _instead_of(project, name, used)
        path = os.path.realpath(os.path.join(project.root, name))
        if path in seen or (remove and not os.path.exists(path)):
            continue
        seen.add(path)
        state, edit = _plan(project.root, path, remove, is_shared=name == SHARED)
        edit = None if stale_only and state != "stale" else edit
        if edit and write and remove:
            receipts.redeem(OWNER, edit, ()).apply()
        elif edit and write:
            receipts.apply(OWNER, edit)
        found.append(InstructionFile(name, state, changed=bool(edit)))
    return Instructions(write or not any(file.changed for file in found), found)


def outdated(project: Project) -> list[InstructionFile]:
    """The files whose block is missing or stale."""
    found = update(project, write=False).files if project.exists else []
    return [file for file in found if file.changed]


def missed_by_team(project: Project) -> list[str]:
    """The files that lack the block, though the project's own settings have mnema.

    With no such host, the team may have taken the block out on purpose.
    """
    hosts = project.registry.all_hosts()
    if not any("project" in installs.installed_scopes(project, host) for host in hosts):
        return []
    found = update(project, write=False, scopes=["project"]).files
    return [file.path for file in found if file.state == "missing"]


def with_reminders(project: Project, install: installs.HostChange) -> installs.HostChange:
    """An install's result, with a note for each file that still needs the block."""
    reminder = "`mnema instructions` tells agents, in {}, when to record."
    reminders = [reminder.format(file.path) for file in outdated(project)]
    return evolve(install, notes=[*install.notes, *reminders])


def hidden_by(project: Project, host: Host, name: str) -> str | None:
    """The team's file that a host would load but for `name`, which has no words of the team's."""
    own = [os.path.join(project.root, one) for one in host.loads.get("files", ()) if one != name]
    if name not in host.loads.get("files", ()) or _has_own_words(project, name):
        return None
    fallbacks = () if any(map(os.path.exists, own)) else host.loads.get("fallbacks", ())
    return next((one for one in fallbacks if _has_own_words(project, one)), None)


def files_of(project: Project) -> list[str]:
    """The real paths of the project's files that any host could have the block in."""
    names = [SHARED, *(host.instructions for host in project.registry.all_hosts())]
    paths = dict.fromkeys(os.path.realpath(os.path.join(project.root, name)) for name in names)
    return [path for path in paths if files.inside(path, project.root)]


def with_block(content: bytes) -> bytes:
    """A file that has no block, with one at its end."""
    eol = _line_end(content)
    if not content:
        return _fresh(eol) + eol
    # A file with no final line end keeps none, so that removing the block restores it.
    return content + eol + (_fresh(eol) + eol if content.endswith(b"\n") else eol + _fresh(eol))


def without_block(content: bytes) -> bytes:
    """A file without the blocks that nobody edited. A merge can leave more than one."""
    for block in reversed([*BLOCK.finditer(content)]):
        if block["digest"].decode() == _digest(block["body"]):
            eol = _line_end(block[0])
            head, rest = content[: block.start()], content[block.end() :]
            if head.endswith(b"\n" + eol):
                head = head.removesuffix(eol if block["eol"] else eol + eol)
            content = head + rest
    return content


def _instead_of(project: Project, name: str, used: Sequence[Host]) -> str:
    """Where the block for a file goes. Making the file must not hide another from a host."""
    if os.path.lexists(os.path.join(project.root, name)):
        return name
    is_needed = any(host.instructions == name for host in used)
    hosts = used if is_needed else project.registry.all_hosts()
    return next(filter(None, (hidden_by(project, host, name) for host in hosts)), name)


def _has_own_words(project: Project, name: str) -> bool:
    path = os.path.join(project.root, name)
    return os.path.isfile(path) and bool(BLOCK.sub(b"", files.read(path) or b"").strip())


def _plan(root: str, path: str, remove: bool, is_shared: bool) -> tuple[str, FileEdit | None]:
    """A file's state, and the edit that it needs, if any."""
    if not path.startswith(root + os.sep):
        return "outside", None
    before = None if os.path.isdir(path) else files.read(path)
    content = before or b""
    if os.path.isdir(path) or b"\0" in content:
        return "unreadable", None
    if not (block := BLOCK.search(content)):
        if b"<!-- mnema:begin" in content:
            return "edited", None
        if remove or (not is_shared and IMPORTS_SHARED.search(content)):
            return "current", None
        return "missing", FileEdit(path, before, with_block(content))
    if block["digest"].decode() != _digest(block["body"]):
        return "edited", None
    if remove:
        return "current", FileEdit(path, before, without_block(content) or None)
    if block["digest"].decode() == _digest(BODY.encode()):
        return "current", None
    head, rest = content[: block.start()], (block["eol"] or b"") + content[block.end() :]
    return "stale", FileEdit(path, before, head + _fresh(_line_end(content)) + rest)


def _fresh(eol: bytes) -> bytes:
    block = f"<!-- mnema:begin {_digest(BODY.encode())} -->\n{BODY}<!-- mnema:end -->"
    return block.encode().replace(b"\n", eol)


def _line_end(content: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in content else b"\n"


def _digest(body: bytes) -> str:
    """A digest of the words alone, so that a formatter's rewrapping is not taken for an edit."""
    return sha256(b" ".join(body.split())).hexdigest()[:8]
