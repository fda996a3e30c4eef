"""Finds the files of installed stacks that a commit of the record alone leaves behind."""

import json
import os
from collections.abc import Iterator

from mnema.sdk import files, git, places, text

RECEIPTS = f"{places.FOLDER}/stacks"


def left_behind(root: str, before: str | None) -> list[str]:
    """A note for each stack with files that are not as HEAD has them.

    The receipts at the commit `before` count too, since a removal deletes its stack's receipt.
    """
    listed: dict[str, set[str]] = {}
    for name, receipt in _receipts(root, before):
        listed.setdefault(name.removesuffix(".json"), set()).update(_paths(receipt))
    if not listed:
        return []
    uncommitted = {
        *git.fields(root, "diff", "-z", "--name-only", "--relative", "--no-renames", "HEAD", "--"),
        *git.fields(root, "ls-files", "-z", "--others", "--exclude-standard"),
    }
    return [
        f"Commit the files of the stack {text.line(name)} too, which are outside {places.FOLDER}: "
        + text.line(", ".join(sorted(paths & uncommitted)), 300)
        for name, paths in sorted(listed.items())
        if paths & uncommitted
    ]


def _receipts(root: str, before: str | None) -> Iterator[tuple[str, bytes]]:
    stored = git.listing(root, before, f"{RECEIPTS}/") if before else {}
    ids = {os.path.basename(path): id for path, id in stored.items() if path.endswith(".json")}
    blobs = git.blobs(root, ids.values())
    yield from ((name, blobs[id]) for name, id in ids.items())
    for name in files.names(folder := os.path.join(root, RECEIPTS)):
        if name.endswith(".json") and os.path.isfile(path := os.path.join(folder, name)):
            yield name, files.read(path) or b""


def _paths(receipt: bytes) -> set[str]:
    """The paths in a receipt. A damaged one has none; `mnema stack check` reports it."""
    try:
        return {file["path"] for file in json.loads(receipt)["files"]}
    except (ValueError, LookupError, TypeError, RecursionError):
        return set()
