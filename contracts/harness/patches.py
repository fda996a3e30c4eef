"""The `apply_patch` format, which OpenAI's models write in every host."""

from collections.abc import Iterator
from pathlib import Path

from harness.steps import Delete, Edit, Move, Patch, Write


def text(action: Patch | Write | Edit, project: Path) -> str:
    changes = action.changes if isinstance(action, Patch) else [action]
    lines = [line for change in changes for line in _lines(change, project)]
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def _lines(change: Write | Edit | Delete | Move, project: Path) -> Iterator[str]:
    path = project / change.path
    match change:
        case Write(_, content):
            yield f"*** Add File: {path}"
            yield from (f"+{line}" for line in content.splitlines())
        case Edit(_, old, new):
            yield from (f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")
        case Delete():
            yield f"*** Delete File: {path}"
        case Move(_, to, line):
            yield from (f"*** Update File: {path}", f"*** Move to: {project / to}")
            yield from ("@@", f"-{line}", f"+{line}")
