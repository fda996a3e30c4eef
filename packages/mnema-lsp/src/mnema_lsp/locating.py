"""Finds the project that a document or a workspace folder belongs to."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from urllib.parse import parse_qs, unquote, urlsplit

from attrs import frozen
from pygls.uris import to_fs_path

from mnema.sdk import files, git, places
from mnema_lsp import own_files
from mnema_lsp.own_files import About

MAX_DEPTH, MAX_FOLDERS_A_LEVEL = 3, 300


@frozen
class Place:
    """Where a document stands, in the project at `root`.

    A file of the project has its `path` from the root, and one of the server's has its `about`.
    A commit message has neither.
    """

    root: str
    path: str = ""
    about: About | None = None


def place_of(uri: str, folders: Sequence[str] = ()) -> Place | None:
    """A document's place. None outside a project. `folders` are those of the workspace."""
    parts = urlsplit(uri)
    if parts.scheme == "vscode-scm":
        checkout = to_fs_path(parse_qs(unquote(parts.query)).get("rootUri", [""])[0])
        return _of_message(checkout, folders) if checkout else None
    if not (path := to_fs_path(uri)):
        return None
    if about := own_files.about(path):
        return Place(about.root, about=about) if root_of(about.root) == about.root else None
    if checkout := _checkout_of_message(path):
        return _of_message(checkout, folders)
    # A link out of a project is still its file, and one into a project is too.
    folder, name = os.path.split(path)
    for whole in (os.path.join(os.path.realpath(folder), name), os.path.realpath(path)):
        if root := root_of(os.path.dirname(whole)):
            return Place(root, os.path.relpath(whole, root).replace(os.sep, "/"))
    return None


def root_of(folder: str) -> str | None:
    """The root of the project at or above a folder."""
    return next(places.roots(os.path.realpath(folder)), None)


def roots_under(folder: str) -> list[str]:
    """The roots of the projects a few levels under a folder, in whichever repository."""
    found, level = list[str](), [os.path.realpath(folder)]
    for _ in range(MAX_DEPTH):
        level = [inner for parent in level for inner in _subfolders(parent)][:MAX_FOLDERS_A_LEVEL]
        # A private project that is not at the top of its checkout is found by its open files.
        marks = ((inner, mark) for inner in level for mark in (places.FOLDER, ".git"))
        marked = {inner for inner, mark in marks if os.path.lexists(os.path.join(inner, mark))}
        found += (inner for inner in sorted(marked) if root_of(inner) == inner)
    return found


def _subfolders(parent: str) -> list[str]:
    with suppress(OSError), os.scandir(parent) as entries:
        inner = (entry for entry in entries if entry.is_dir(follow_symlinks=False))
        return sorted(
            one.path for one in inner if one.name[0] != "." and one.name != "node_modules"
        )
    return []


def _checkout_of_message(path: str) -> str | None:
    """The work tree that a file in git's own folder, such as COMMIT_EDITMSG, is about."""
    above = places.upward(os.path.dirname(path))
    inside_git = (one for one in above if f".git{os.sep}" in one + os.sep)
    if not (own := next((one for one in inside_git if os.path.isfile(f"{one}/HEAD")), None)):
        return None
    if linked := files.read_text(os.path.join(own, "gitdir")):
        return os.path.dirname(os.path.join(own, linked.strip()))
    return os.path.dirname(own) if os.path.basename(own) == ".git" else _work_tree(own)


@lru_cache(16)
def _work_tree(git_folder: str) -> str | None:
    """A submodule's work tree."""
    with suppress(git.GitError):
        return os.fsdecode(git.run(git_folder, "rev-parse", "--show-toplevel")).removesuffix("\n")
    return None


def _of_message(checkout: str, folders: Sequence[str]) -> Place | None:
    """The project that a commit message's labels mean. None if that may be one of several."""
    top = os.path.realpath(checkout)
    if root := root_of(top):
        return Place(root)
    opened = {root for root in map(root_of, folders) if root and files.inside(root, top)}
    candidates = list(opened) or places.below(top)
    return Place(candidates[0]) if len(candidates) == 1 else None
