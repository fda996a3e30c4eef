"""Turns the path that someone typed into an address."""

import os

from mnema import files, places, text
from mnema.environment import environment
from mnema.errors import MnemaError
from mnema.model import paths
from mnema.project.project import Project
from mnema.project.text_checks import content


def locate(project: Project, path: str, cwd: str) -> str:
    """A typed path made absolute. A relative one counts from `cwd`, unless it starts with
    a name that only the project's root has.
    """
    cwd, path = os.path.realpath(cwd), environment().expand_home(path)
    first = path.replace(os.sep, "/").partition("/")[0]
    here, there = (os.path.lexists(os.path.join(base, first)) for base in (cwd, project.root))
    inside = paths.segments(cwd, project.root) is not None
    return os.path.join(cwd if inside and (here or not there) else project.root, path)


def in_own_checkout(project: Project, path: str) -> str:
    """An absolute path, moved into the project's checkout if it is in another of its worktrees."""
    for folder in places.upward(os.path.normpath(path)):
        git = places.checkout(folder) if os.path.lexists(os.path.join(folder, ".git")) else None
        if git and project.git and files.same(git.common, project.git.common):
            return os.path.join(project.git.top, os.path.relpath(path, git.top))
    return path


def addresses(project: Project, path: str, cwd: str) -> list[str]:
    """The address of a path and, if it is a symlink within the project, of where that leads."""
    whole = locate(project.require(), content("path", path), cwd)
    if "\0" in whole:
        raise MnemaError("the path holds a NUL character; remove it")
    moved = (in_own_checkout(project, one) for one in (whole, os.path.realpath(whole)))
    spellings = (paths.segments(one, project.root) for one in moved)
    found = list(dict.fromkeys(paths.spell(parts) for parts in spellings if parts is not None))
    if not found:
        raise MnemaError(
            f"{text.line(path)} is outside the project at {project.root}; give a path in it"
        )
    return found
