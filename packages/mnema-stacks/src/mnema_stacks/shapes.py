"""Reads JSON and front matter into plain values, and checks their fields."""

import json
import re
from collections.abc import Iterable
from typing import Any

import yaml

from mnema.sdk import MnemaError, decode, text
from mnema_stacks import limits

FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
KINDS: dict[type, str] = {str: "text that is not empty", list: "a list", dict: "a set of fields"}
FLAGS = {"true": True, "false": False}


def load_json(data: bytes, file: str) -> Any:
    try:
        return json.loads(decode.decode(data, file), object_pairs_hook=_fields)
    except (ValueError, RecursionError) as error:
        raise MnemaError(f"{file} is not valid JSON ({text.line(str(error), 200)})") from None


def front_matter(said: str, file: str) -> tuple[Any, str]:
    """The YAML at the top of a Markdown text with LF ends, and the text under it."""
    if not (found := FRONT_MATTER.match(said)):
        raise MnemaError(
            f"{file} has no front matter; begin it with its fields between `---` lines"
        )
    if len(found[1].encode()) > limits.MAX_PARSED_BYTES:
        raise limits.exceeded(f"the front matter of {file}", "64 KiB")
    try:
        # The line break stands for the opening `---`, so that an error gives the file's own line.
        node = yaml.compose(f"\n{found[1]}", yaml.BaseLoader)
        return _plain(node, set()) if node else {}, said[found.end() :]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        why = f"line {line}: {error.problem}"
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError) as error:
        why = str(error)
    raise MnemaError(
        f"the front matter of {file} cannot be read ({text.line(why, 200)}); mend it, and put in "
        "quotes any text that holds `: ` or begins with a sign"
    )


def check(value: Any, shape: Any, file: str, field: str = "") -> None:
    """Raise unless a value has a shape.

    A shape is `str` for text, `object` for anything, a list of one shape, or a dictionary that
    gives the shape of each field allowed. A field whose name ends in `?` may be absent.
    """
    where = f"`{field}` in {file}" if field else file
    wanted = shape if isinstance(shape, type) else type(shape)
    is_blank = wanted is str and not str(value).strip()
    if is_blank or wanted not in (object, type(value)):
        raise MnemaError(f"{where} must be {KINDS[wanted]}")
    if isinstance(shape, list):
        for number, one in enumerate(value):
            check(one, shape[0], file, f"{field}[{number}]")
    elif isinstance(shape, dict):
        allowed = {name.rstrip("?"): inner for name, inner in shape.items()}
        if missing := [name for name in shape if not name.endswith("?") and name not in value]:
            raise MnemaError(f"{where} lacks `{missing[0]}`")
        for name, one in value.items():
            if name not in allowed:
                known = ", ".join(allowed)
                raise MnemaError(f"{where} may not have `{text.line(name, 40)}`; it takes {known}")
            check(one, allowed[name], file, f"{field}.{name}".lstrip("."))


def _fields(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if not isinstance(name, str):
            raise ValueError("a field's name is not text")
        if name in found:
            raise ValueError(f"`{name}` is given twice")
        found[name] = value
    return found


def _plain(node: yaml.Node, seen: set[int]) -> Any:
    """A YAML node as text, lists and dictionaries. Aliases could make a small text a huge value."""
    if id(node) in seen:
        raise ValueError("it uses an alias")
    seen.add(id(node))
    if isinstance(node, yaml.ScalarNode):
        return node.value if node.style else FLAGS.get(node.value.lower(), node.value)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(one, seen) for one in node.value]
    return _fields((_plain(name, seen), _plain(value, seen)) for name, value in node.value)
