"""Rebuilds a file's text from the edits that a tool is about to make."""

import json
import os
from collections.abc import Sequence

from mnema import files
from mnema.policy.change import MAX_KNOWN_TEXT, Change
from mnema.session.moments import Edit


def change_by(edits: Sequence[Edit], path: str, source: str = "") -> Change:
    """What edits make of a file. `source` is where it is moved from, if it is."""
    old = files.read_text(source or path, MAX_KNOWN_TEXT)
    new = old if os.path.lexists(source or path) else ""
    for edit in edits:
        new = _applied_after_anchors(edit, new)
    if new is not None:
        return Change(path, old, new, moved_from=source)
    # A host may still find a place for them, as some have a model mend an edit.
    before, after = "\n".join(e.old or "" for e in edits), "\n".join(e.new for e in edits)
    return Change(path, old, moved_from=source, fragments=(before, after))


def _applied_after_anchors(edit: Edit, text: str | None) -> str | None:
    """The text after an edit, which is placed past its `after` lines if it fits there."""
    if text and edit.after:
        at = 0
        for anchor in edit.after:
            at = max(at, text.find(anchor, at))
        start = text.rfind("\n", 0, at) + 1
        if (rest := _applied(edit, text[start:])) is not None:
            return text[:start] + rest
    return _applied(edit, text)


def _applied(edit: Edit, text: str | None) -> str | None:
    """The text after an edit. None if it is unknown, or holds no place for the edit."""
    if edit.cell is not None:
        return _with_cell(edit, text or "")
    if edit.old is None or text is None:
        return edit.new if edit.old is None else None
    old, new = edit.old, edit.new
    if not old:
        return f"{text}\n{new}" if new and text[-1:].strip("\n") else text + new
    if "\r\n" in text and old not in text:
        old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
    if old not in text:
        return _loosely_replaced(text, old, new)
    if edit.everywhere:
        return text.replace(old, new)
    # A patch names whole lines, so the start of a line is tried first.
    start = at if (at := f"\n{text}".find(f"\n{old}")) >= 0 else text.find(old)
    return text[:start] + new + text[start + len(old) :]


def _loosely_replaced(text: str, old: str, new: str) -> str | None:
    """The text with some whole lines replaced, whatever their spacing."""
    lines, wanted = text.split("\n"), old.strip("\r\n").split("\n")
    bare, sought = ("\n".join("".join(line.split()) for line in each) for each in (lines, wanted))
    if not sought.strip() or (at := f"\n{bare}\n".find(f"\n{sought}\n")) < 0:
        return None
    first = bare.count("\n", 0, at)
    return "\n".join([*lines[:first], new.strip("\r\n"), *lines[first + len(wanted) :]])


def _with_cell(edit: Edit, text: str) -> str | None:
    """A notebook with one cell's source replaced, or with a new cell."""
    try:
        notebook = json.loads(text.removeprefix("\ufeff"))
        cells = notebook["cells"]
        named = {f"cell-{number}": cell for number, cell in enumerate(cells)}
        named |= {cell.get("id"): cell for cell in cells}
        if (cell := named.get(edit.cell or "")) is None:
            cells.append(cell := {"cell_type": "code"})
        cell["source"] = edit.new.splitlines(keepends=True)
        cell["cell_type"] = edit.cell_type or cell["cell_type"]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    return json.dumps(notebook, indent=1, ensure_ascii=False)
