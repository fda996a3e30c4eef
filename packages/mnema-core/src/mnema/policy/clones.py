"""Another clone may be deleted or moved whole, if nothing guarded would be lost with it."""

import os
from collections.abc import Iterator

from mnema import files, git, places
from mnema.model import paths
from mnema.policy.context import Context
from mnema.policy.reach import Guards
from mnema.project.project import Project

CAUSE = "only this clone holds {}; ask the person to delete or move it"
UNPUSHED = "HEAD", "--branches", "--glob=refs/stash*", "--not", "--remotes"


def is_other_clone(context: Context, project: Project, folder: str) -> bool:
    """Whether a folder is the whole of a project's repository, and apart from the session's."""
    if not project.git or project.git.top != folder or context.projects.frozen:
        return False
    cwd = os.path.realpath(context.session.cwd)
    own = [getattr(places.checkout(root), "top", root) for root in places.roots(cwd)]
    shared = files.names(os.path.join(project.git.common, "worktrees"))
    holds_ours = any(files.inside(path, folder) for path in (cwd, os.path.realpath(places.home())))
    if shared or holds_ours or any(files.inside(folder, top) for top in own):
        return False
    return files.inside(project.git.common, folder)


def would_lose(project: Project, guards: Guards, ours: Project) -> str:
    """What of the record or under a guard only this clone holds, in words. Empty if nothing.

    What it has in common with `ours`, as a copy of that folder does, is not lost.
    """
    private = (item for tree in project.trees("private") for item in tree.items())
    if project.problems("private") or any(i.kind != "run" and not ours.item(i.id) for i in private):
        return "its private notes"
    try:
        for path in _unshared(project, guards.all):
            parts = paths.split(paths.nfc(path))
            is_kept = parts[:1] == (places.FOLDER,) or guards.all.covering(parts)
            if is_kept and not _is_same(path, project, ours):
                return f"a change to {path} that is not committed and pushed"
    except git.GitError:
        return "changes that git cannot list"
    return ""


def _is_same(path: str, project: Project, ours: Project) -> bool:
    both = [os.path.join(root, path) for root in (project.root, ours.root)]
    return all(map(os.path.isfile, both)) and files.read(both[0]) == files.read(both[1])


def _unshared(project: Project, guarded: paths.Addresses) -> Iterator[str]:
    """The paths, from the root, with a change that no remote has."""
    shape = "--name-only", "--relative", "--no-renames", "-z"
    # A record that git ignores is in no other clone.
    if not git.fields(project.root, "ls-files", "-z", "--", f"{places.FOLDER}/tails"):
        yield places.FOLDER
    yield from git.fields(project.root, "ls-files", "-zo", "--exclude-standard")
    yield from git.fields(project.root, "diff", *shape, "HEAD", "--")
    yield from git.fields(project.root, "log", "--format=", "-c", *shape, *UNPUSHED, "--")
    # An ignored file is a build product, unless a guard names it rather than a folder above it.
    for path in git.fields(project.root, "ls-files", "-zoi", "--exclude-standard", "--directory"):
        parts = paths.split(paths.nfc(path))
        if {*guarded.covering(parts)} - {*guarded.covering(parts[:-1])}:
            yield path
