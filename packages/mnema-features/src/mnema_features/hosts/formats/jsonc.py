"""Edit JSON with comments, keeping every byte that the edit does not concern.

The text may start with a byte order mark, hold comments and trailing commas, or be empty, which
stands for `{}`. `keys` is a path of object keys and is never empty. Of duplicate keys the last
wins and is the one edited. Every function raises as `load` does on a text that does not parse.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mnema.sdk import MnemaError, jsonc_parser, settings_file
from mnema_features.hosts.formats.jsonc_layout import Layout
from mnema_features.hosts.formats.jsonc_tree import Container, Document, Entry

load = settings_file.parse_json


def put(text: str, keys: Sequence[str], value: Any) -> str:
    """Set a member, creating missing parents. An equal value leaves the text as it is.

    Raises:
        MnemaError: a parent is not an object.
    """
    path = _KeyPath(text, keys)
    if (member := path.member) is None:
        return path.create(value)
    if _equal(member.value, value):
        return text
    return jsonc_parser.spliced(text, path.layout.replace(member, value))


def drop(text: str, keys: Sequence[str]) -> str:
    """Remove a member if it is there, then the parents left with no member and no comment."""
    path = _KeyPath(text, keys)
    if path.member is None:
        return text
    return path.prune(path.steps[:-1], path.steps[-1].container, [path.member])


def put_item(text: str, keys: Sequence[str], value: Any, ours: Callable[[Any], bool]) -> str:
    """Make `value` the only item of ours in an array, creating the array if it is missing.

    It takes the place of the first item that `ours` accepts, or else goes last.

    Raises:
        MnemaError: the member is not an array, or a parent is not an object.
    """
    path = _KeyPath(text, keys)
    if path.member is None:
        return path.create([value])
    if not isinstance(path.member.value, list):
        raise _wrong_type(keys, "an array")
    array = path.document.container(path.member.value_start)
    our_items = [item for item in array.entries if ours(item.value)]
    if not our_items:
        return jsonc_parser.spliced(text, path.layout.append(array, None, value))
    splices = path.layout.remove(array, our_items[1:])
    if not _equal(our_items[0].value, value):
        splices += path.layout.replace(our_items[0], value)
    return jsonc_parser.spliced(text, splices)


def drop_items(text: str, keys: Sequence[str], ours: Callable[[Any], bool]) -> str:
    """Remove an array's items that `ours` accepts, then what this left empty, as `drop` does."""
    path = _KeyPath(text, keys)
    if path.member is None or not isinstance(path.member.value, list):
        return text
    array = path.document.container(path.member.value_start)
    our_items = [item for item in array.entries if ours(item.value)]
    return path.prune(path.steps, array, our_items) if our_items else text


def drop_inner_items(text: str, keys: Sequence[str], key: str, ours: Callable[[Any], bool]) -> str:
    """Remove what `ours` accepts from the array that each item of an array has under `key`."""
    path = _KeyPath(text, keys)
    if path.member is None or not isinstance(path.member.value, list):
        return text
    container, splices = path.document.container, []
    for item in container(path.member.value_start).entries:
        for member in container(item.value_start).entries if isinstance(item.value, dict) else ():
            if member.key == key and isinstance(member.value, list):
                inner = container(member.value_start)
                if our_items := [entry for entry in inner.entries if ours(entry.value)]:
                    splices += path.layout.remove(inner, our_items)
    return jsonc_parser.spliced(text, splices)


class _Step(NamedTuple):
    """A member on the way to a key, with the object that holds it."""

    container: Container
    entry: Entry


class _KeyPath:
    """The members that `keys` leads through, as far as they exist."""

    def __init__(self, text: str, keys: Sequence[str]) -> None:
        document = Document(text)
        top = document.top
        if top is None:
            line_break = document.newline if len(text) in document.line_comment_ends else ""
            top = len(text + line_break)
            document = Document(text + line_break + "{}" + document.newline)
        self.document = document
        self._keys = keys
        container = document.container(top)
        self.layout = Layout(document, container)
        self.steps: list[_Step] = []
        self._incomplete: Container | None = None
        for depth, key in enumerate(keys, 1):
            entry = next((entry for entry in container.entries[::-1] if entry.key == key), None)
            if entry is None:
                self._incomplete = container
                break
            self.steps.append(_Step(container, entry))
            if depth == len(keys) or not isinstance(entry.value, dict):
                break
            container = document.container(entry.value_start)
        self.member = self.steps[-1].entry if len(self.steps) == len(keys) else None

    def create(self, value: Any) -> str:
        """The text with the member added, inside any parents that it lacks."""
        if self._incomplete is None:
            raise _wrong_type(self._keys[: len(self.steps)], "an object")
        first, *rest = self._keys[len(self.steps) :]
        for key in reversed(rest):
            value = {key: value}
        return jsonc_parser.spliced(
            self.document.text, self.layout.append(self._incomplete, first, value)
        )

    def prune(
        self,
        parents: Sequence[_Step],
        container: Container,
        removed: list[Entry],
    ) -> str:
        """The text without these entries, or the parents that they would leave empty."""
        for outer, holder in reversed(parents):
            if (
                len(removed) < len(container.entries)
                or self.layout.keeps_comment(holder.start, holder.end, removed)
                # Without this parent, an earlier duplicate of its key would come into effect.
                or sum(entry.key == holder.key for entry in outer.entries) > 1
            ):
                break
            container, removed = outer, [holder]
        return jsonc_parser.spliced(self.document.text, self.layout.remove(container, removed))


def _equal(old: Any, new: Any) -> bool:
    """Compare as JSON does, where `true` is not `1`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_equal(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(map(_equal, old, new))
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)


def _wrong_type(keys: Sequence[str], wanted: str) -> MnemaError:
    return MnemaError(f"{json.dumps('.'.join(keys))} is not {wanted}; make it one or remove it")
