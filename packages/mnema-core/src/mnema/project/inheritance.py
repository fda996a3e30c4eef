"""The record that a project inherits: pinned in `inherit.json`, and fetched into the mnema home."""

import json
from typing import NamedTuple

from mnema import files, places, text
from mnema.index.tree import Tree

FETCH = "run `mnema inherit fetch`"


class Inheritance(NamedTuple):
    """An inherited record. Either `tree` is there and governs, or `error` says why not."""

    origin: str
    commit: str
    tree: Tree | None = None
    error: str = ""


def read(pin: bytes, raw: bool = False) -> Inheritance:
    """The record that the bytes of an `inherit.json` pin."""
    try:
        given = json.loads(pin)
        origin, commit = given["origin"], given["commit"]
        if not (origin.strip() and len(commit) == 40 and bytes.fromhex(commit).hex() == commit):
            raise ValueError
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        said = "inherit.json must hold an origin and a 40-digit commit, so nothing is inherited"
        return Inheritance("", "", None, f"{said}; run `mnema inherit set ORIGIN --at REV`")
    found = Inheritance(origin, commit)
    lead = f"the rules inherited from {text.line(origin, 200)} govern nothing"
    if refused := files.read(folder(commit) + ".refused"):
        return found._replace(error=f"{lead}: {refused.decode('utf-8', 'replace')}")
    if not files.names(folder(commit)):
        return found._replace(error=f"{lead}, since they are not fetched; {FETCH}")
    tree = Tree("inherited", folder(commit), origin, raw)
    tree.refresh()
    if tree.problem or tree.gap:
        return found._replace(error=f"{lead}, since the copy here does not verify; {FETCH}")
    return found._replace(tree=tree)


def folder(commit: str) -> str:
    """Where the record at a commit is kept once fetched."""
    return places.home("inherited", commit)
