"""The files that the server writes for an editor to open: pages and drafts.

Each has a folder in the mnema home, with a note of what it is. So any server can answer for it,
also one that an editor starts for that file alone.
"""

import json
import os
import threading
from contextlib import suppress
from typing import Literal

from attrs import asdict, frozen

from mnema.sdk import files, places

NOTE = "about.json"
_writing = threading.Lock()


@frozen
class About:
    """What one of the server's files is, in the project at `root`.

    A page shows the decision `id`. A draft is about `path`, and may refuse the text `refused`.
    """

    kind: Literal["page", "list", "draft"]
    root: str
    id: str = ""
    path: str = ""
    refused: str = ""


def folder(kind: str, root: str) -> str:
    """Where a project's files of a kind are. A draft holds what was typed, so it is no cache."""
    return os.path.join(_top(kind), files.slug(root))


def write(about: About, name: str, text: str) -> str:
    """Write a file, unless it already holds the text, and return its path."""
    own = os.path.join(folder(about.kind, about.root), files.slug(about.id or about.kind))
    with _writing:
        for file, held in ((NOTE, json.dumps(asdict(about))), (name, text)):
            path, data = os.path.join(own, file), held.encode("utf-8", "replace")
            if files.read(path) != data:
                files.replace(path, data, mode=0o600, sync=False)
    return path


def about(path: str) -> About | None:
    """What a file is, if it is one of the server's."""
    real, tops = os.path.realpath(path), (_top("page"), _top("draft"))
    if real.endswith(".md") and any(files.inside(real, os.path.realpath(top)) for top in tops):
        with suppress(OSError, ValueError, TypeError):
            return About(**json.loads(files.read(os.path.join(os.path.dirname(real), NOTE)) or b""))
    return None


def _top(kind: str) -> str:
    return places.state("drafts") if kind == "draft" else places.cache("editor")
