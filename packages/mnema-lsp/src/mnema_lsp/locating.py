"""Finds the project that a document or a workspace folder belongs to."""

import os
from urllib.parse import parse_qs, unquote, urlsplit

from attrs import frozen
from pygls.uris import to_fs_path

from mnema.sdk import files, places
from mnema_lsp import own_files
from mnema_lsp.own_files import About


@frozen
class Place:
    """Where a document stands, in the project at `root`.

    A file of the project has its `path` from the root, and one of the server's has its `about`.
    A commit message has neither.
    """

    root: str
    path: str = ""
    about: About | None = None


def place_of(uri: str) -> Place | None:
    """A document's place. None outside a project."""
    parts = urlsplit(uri)
    if parts.scheme == "vscode-scm":
        checkout = to_fs_path(parse_qs(unquote(parts.query)).get("rootUri", [""])[0])
        return _of_message(checkout) if checkout else None
    if not (path := to_fs_path(uri)):
        return None
    if about := own_files.about(path):
        return Place(about.root, about=about) if root_of(about.root) == about.root else None
    if checkout := _checkout_of_message(path):
        return _of_message(checkout)
    # A link out of a project is still its file, and one into a project is too.
    folder, name = os.path.split(path)
    for whole in (os.path.join(os.path.realpath(folder), name), os.path.realpath(path)):
        if root := root_of(os.path.dirname(whole)):
            return Place(root, os.path.relpath(whole, root).replace(os.sep, "/"))
    return None


def root_of(folder: str) -> str | None:
    """The root of the project at or above a folder."""
    return next(places.roots(os.path.realpath(folder)), None)


def roots_near(folder: str) -> list[str]:
    """The roots of the project around a workspace folder, and of those a few levels under it."""
    return [*filter(None, [root_of(folder)]), *places.below(os.path.realpath(folder))]


def _checkout_of_message(path: str) -> str | None:
    """The work tree that a file in git's own folder, such as COMMIT_EDITMSG, is about."""
    folder = os.path.dirname(path)
    if not (os.path.isfile(os.path.join(folder, "HEAD")) and ".git" in folder):
        return None
    if linked := files.read_text(os.path.join(folder, "gitdir")):
        return os.path.dirname(os.path.join(folder, linked.strip()))
    # git starts the editor in the work tree, which tells a submodule's.
    here = places.checkout(os.getcwd())
    return here.top if here and files.same(here.own, folder) else os.path.dirname(folder)


def _of_message(checkout: str) -> Place | None:
    return next(map(Place, roots_near(checkout)), None)
