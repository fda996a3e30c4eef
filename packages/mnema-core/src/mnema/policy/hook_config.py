"""Guards the hook entries that run mnema. The rest of a host's settings is the agent's to edit."""

import os
from collections.abc import Iterator
from typing import Any

from mnema import files
from mnema.errors import MnemaError
from mnema.policy.context import Context
from mnema.policy.writes import Ruling, inside
from mnema.session.moments import BeforeWrite

MARK = "mnema-hook "
CAUSE = (
    "it could change the hook entries that run mnema, which only a person may change; other "
    "entries in the file can be changed with an edit tool"
)


def edited(context: Context, path: str, write: BeforeWrite | None = None) -> list[Ruling]:
    """Without the text that `write` would leave, any change to a file with our hooks is refused."""
    whole = os.path.join(context.session.cwd, os.path.expanduser(path)).replace("\0", "")
    spellings = {
        each(whole).replace(os.sep, "/").lower() for each in (os.path.normpath, os.path.realpath)
    }
    for file, switches in context.plan["wiring"].items():
        if any(each.endswith(f"/{file.lower()}") for each in spellings):
            old = _text(whole)
            results = _results(old, write) if write else []
            off = any(new.count(word) > old.count(word) for new in results for word in switches)
            kept = results and all(_entries(new) == _entries(old) for new in results)
            if off or (MARK in old and not kept):
                return [
                    Ruling(context.project, context.relative(whole) or whole, "refuse", [], CAUSE)
                ]
    return []


def removed(context: Context, folder: str) -> list[Ruling]:
    tops = context.root, os.path.realpath(os.path.expanduser("~"))
    held = [os.path.join(top, file) for top in tops for file in context.plan["wiring"]]
    real = os.path.realpath(folder)
    return [each for path in held if inside(path, real) for each in edited(context, path)]


def _results(old: str, write: BeforeWrite) -> list[str]:
    """The texts that the file could hold afterwards."""
    if write.content is not None:
        return [write.content]
    # A host may match loosely, so text that is not found as it stands tells nothing.
    if write.old and write.new is not None and write.old in old:
        return [old.replace(write.old, write.new, count) for count in (1, -1)]
    return []


def _entries(text: str) -> object:
    from mnema_features.hosts.formats import jsonc

    try:
        return list(_ours(jsonc.load(text), ()))
    except MnemaError:
        return text


def _ours(value: Any, place: tuple[object, ...]) -> Iterator[object]:
    """Each entry that runs mnema, with the keys and the matcher that it stands under."""
    if isinstance(value, list):
        yield from (found for each in value for found in _ours(each, place))
    elif isinstance(value, dict) and MARK in str(value.get("command")):
        yield place, value
    elif isinstance(value, dict):
        for key in sorted(value):
            yield from _ours(value[key], (*place, value.get("matcher"), key))


def _text(path: str) -> str:
    return ((os.path.isfile(path) and files.read(path)) or b"").decode("utf-8", "replace")
