"""One self-contained page of the public tree, which the browser verifies for itself.

The lists are folded from the public tree's files and never from the index, which holds decrypted
text. So nothing private, global, inherited or unsealed is within their reach.
"""

import os

from attrs import frozen

from mnema.sdk import MnemaError, Project, files
from mnema_features.keys import people
from mnema_features.site import contents, render, snapshot

GENERATOR = b'<meta name="generator" content="mnema">'


@frozen
class Site:
    """The page that was written. Its `unsigned` events are embedded, and shown in no list."""

    path: str
    size: int
    level: str
    events: int
    unsigned: int
    decisions: int
    rules: int
    notes: int


def build(project: Project, out: str | None = None) -> Site:
    """Write `index.html`. Raises, having written nothing, unless the public tree verifies."""
    project.expect("public")
    tree = project.paths["public"]
    folder = os.path.join(tree, "site") if out is None else os.path.abspath(out)
    _check_place(tree, folder, chosen=out is not None)
    record = snapshot.take(tree)
    shown = contents.fold(record.entries, project.registry)
    names = people.names(project, "public")
    page = render.page(os.path.basename(project.root), record, shown, names).encode()
    path = os.path.join(folder, "index.html")
    try:
        if out is not None and GENERATOR not in (files.read(path) or GENERATOR):
            raise MnemaError(f"{path} is not a page that mnema wrote; choose another --out")
        if out is None:
            files.replace(os.path.join(folder, ".gitignore"), b"*\n")
        files.replace(path, page)
    except OSError as error:
        raise MnemaError(f"cannot write {path}: {error.strerror}; choose another --out") from None
    return Site(
        path=path,
        size=len(page),
        level=record.level,
        events=len(record.entries),
        unsigned=sum(not entry.covered for entry in record.entries),
        decisions=len(shown.decisions),
        rules=len(shown.rules),
        notes=len(shown.notes),
    )


def _check_place(tree: str, folder: str, chosen: bool) -> None:
    # A clone can bring a link with it, and the write would land wherever that points.
    if not chosen and os.path.islink(folder):
        raise MnemaError(f"{folder} is a symbolic link; remove it, or give --out")
    for signed in ("keys", "tails"):
        if files.inside(os.path.realpath(folder), os.path.join(os.path.realpath(tree), signed)):
            raise MnemaError(f"{folder} is inside the signed record; choose another --out")
