"""Reads an index.json, in which a publisher lists stacks."""

import os

from attrs import frozen

from mnema.sdk import MnemaError, text
from mnema_stacks import disk, names, shapes, sources

FILE = "index.json"
ENTRY = {"name": str, "version": str, "description": str, "link": str, "digest": str, "path?": str}


@frozen
class Listed:
    """A stack in an index. `problem` says how the folder at its `path` differs from the entry."""

    name: str
    version: str
    description: str
    link: str
    digest: str
    path: str | None = None
    problem: str | None = None


@frozen
class Index:
    """The stacks that a folder lists. It is `ok` unless one has a problem."""

    ok: bool
    folder: str
    stacks: list[Listed]


def read(folder: str | None = None) -> Index:
    """The index in a folder or, by default, in the current one or its `stacks`."""
    for tried in [folder] if folder else (os.curdir, "stacks"):
        if (data := disk.read(tried, FILE)) is not None:
            given = shapes.load_json(data, FILE)
            shapes.check(given, {"stacks": [ENTRY]}, FILE)
            listed = [_checked(tried, entry) for entry in given["stacks"]]
            return Index(not any(one.problem for one in listed), tried, listed)
    raise MnemaError(
        f"there is no {FILE} in {folder or 'this folder'}; name the folder that has one"
    )


def _checked(folder: str, entry: dict[str, str]) -> Listed:
    if not names.is_digest(entry["digest"]):
        raise MnemaError(f"the digest of {text.line(entry['name'], 64)} in {FILE} is malformed")
    return Listed(**entry, problem=_problem(folder, entry) if "path" in entry else None)


def _problem(folder: str, entry: dict[str, str]) -> str | None:
    try:
        names.check_path(entry["path"])
        stack = sources.load(os.path.abspath(folder), inside=entry["path"])
    except MnemaError as error:
        return str(error)
    found = {"name": stack.manifest.name, "version": stack.manifest.version, "digest": stack.digest}
    wrong = (f"its {field} is {said}" for field, said in found.items() if said != entry[field])
    return ", and ".join(wrong) or None
