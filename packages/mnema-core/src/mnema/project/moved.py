"""Lets a private tree follow a project that was moved within its repository.

A private tree is filed in git's folder under its project's path. A file beside it names the public
record that it goes with.
"""

import json
import os
from contextlib import suppress
from urllib.parse import unquote

from mnema import files, places
from mnema.index.tree import Tree
from mnema.record import layout


def claim(private: Tree, public: Tree) -> None:
    """Note which public record a private tree in git's folder goes with."""
    file, name = _names_file(private.tree), public.meta.get("name")
    in_git = os.path.dirname(private.tree) != public.tree
    if in_git and name and private.size() and name not in (files.read_text(file) or ""):
        with suppress(OSError):
            files.write(file, f"{name}\n".encode(), append=True, sync=False)


def follow(root: str, git: places.Checkout, expected: str) -> str:
    """The private tree of a project that has none at `expected`. One left behind is moved there."""
    for tree, path in left_behind(git):
        if goes_with(tree, root):
            # Another worktree may still hold the project at its old path, and then they share.
            if not is_in_a_worktree(git, path):
                with suppress(OSError):
                    os.rename(os.path.dirname(tree), os.path.dirname(expected))
            return tree if os.path.isdir(tree) else expected
    return expected


def left_behind(git: places.Checkout) -> list[tuple[str, str]]:
    """Each private tree whose project is not in this checkout, with that project's path."""
    folder = os.path.join(git.common, "mnema")
    paths = {os.path.join(folder, name, "private"): unquote(name) for name in files.names(folder)}
    return [
        (tree, path)
        for tree, path in paths.items()
        if os.path.isdir(tree) and not places.is_root(os.path.join(git.top, path))
    ]


def goes_with(tree: str, root: str) -> bool:
    """Whether a private tree names the record at a root, going by that record's first proof."""
    tails = os.path.join(root, places.FOLDER, "tails")
    with suppress(OSError, ValueError, LookupError, TypeError):
        proof = json.loads(files.read(f"{tails}/{layout.names(tails)[0]}/{layout.PROOF}") or b"")
        return proof["record"] in (files.read_text(_names_file(tree)) or "").split()
    return False


def is_in_a_worktree(git: places.Checkout, path: str) -> bool:
    """Whether any worktree of the repository has a project at a path."""
    linked = os.path.join(git.common, "worktrees")
    pointers = (files.read_text(f"{linked}/{name}/gitdir") for name in files.names(linked))
    tops = (os.path.dirname(own.strip()) for own in (git.common, *filter(None, pointers)))
    return any(places.is_root(os.path.join(top, path)) for top in tops)


def _names_file(tree: str) -> str:
    return os.path.join(os.path.dirname(tree), "record")
