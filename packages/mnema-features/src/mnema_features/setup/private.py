"""Marks a project as private, and takes the mark away.

In a git repository the mark is in git's own folder, beside the private tree. So the work tree holds
nothing for `git clean` to remove or a pull to run into, and every worktree has the project. The
mark outlasts sharing, so the project is private wherever no public record is checked out.
"""

import os

from mnema.sdk import Project, files, places
from mnema_features.hosts.file_edit import FileEdit

# Outside git the record is in the project's folder, where a later `git init` must not find it.
IGNORE_ALL = b"*\n"


class AsPrivate(Project):
    """A project as it will be once it is marked."""

    is_private = True


class AsShared(Project):
    """A project as it will be once it has a public record."""

    is_private = False


def mark(root: str) -> list[FileEdit]:
    """The changes that make a folder a private project."""
    if root in places.private_roots(checkout := places.checkout(root)):
        return []
    if checkout:
        edits = [_listing(checkout, root, listed=True)]
    else:
        ignore = os.path.join(root, places.FOLDER, ".gitignore")
        edits = [FileEdit(ignore, files.read(ignore), IGNORE_ALL), _own_listing(root, b".")]
    return [edit for edit in edits if edit.changes]


def hide_tree(project: Project) -> list[FileEdit]:
    """The change that keeps a private tree in the work tree unseen, whichever branch is out."""
    if os.path.dirname(project.paths["private"]) != project.paths["public"]:
        return []
    ignore = os.path.join(project.paths["private"], ".gitignore")
    return [FileEdit(ignore, files.read(ignore), IGNORE_ALL)]


def unmark(root: str) -> list[FileEdit]:
    """The changes that take a project off the list."""
    edits = [_own_listing(root, None)]
    checkout = places.checkout(root)
    while checkout:
        edits.append(_listing(checkout, root, listed=False))
        checkout = places.around(checkout)
    return [edit for edit in edits if edit.changes]


def _listing(checkout: places.Checkout, root: str, listed: bool) -> FileEdit:
    file = os.path.join(checkout.common, "mnema", places.PRIVATE_LIST)
    before = files.read(file)
    own = os.fsencode(os.path.relpath(root, checkout.top).replace(os.sep, "/"))
    others = {*(before or b"").split(b"\0")} - {own, b""}
    return FileEdit(file, before, b"\0".join(sorted(others | {own} if listed else others)) or None)


def _own_listing(root: str, content: bytes | None) -> FileEdit:
    file = os.path.join(places.private_tree(root, None), places.PRIVATE_LIST)
    return FileEdit(file, files.read(file), content)
