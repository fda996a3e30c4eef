"""Turns the path that someone typed into an address."""

import os
import re
from collections.abc import Iterable

from mnema import files, places, text
from mnema.environment import environment
from mnema.errors import LimitError, MnemaError
from mnema.model import paths
from mnema.project.project import Project
from mnema.project.text_checks import content

BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
MAX_EXPANDED = 256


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
    """The address of each path that braces spell, and of where any symlink among them leads."""
    path = content("path", path)
    spelt = [path] if os.path.lexists(locate(project.require(), path, cwd)) else _expanded(path)
    return list(dict.fromkeys(one for each in spelt for one in _spellings(project, each, cwd)))


def all_addresses(project: Project, typed: Iterable[str], cwd: str) -> tuple[str, ...]:
    """The addresses of several typed paths, each once."""
    return tuple(dict.fromkeys(one for path in typed for one in addresses(project, path, cwd)))


def _expanded(path: str) -> list[str]:
    """The paths that `a.{css,scss}` stands for. Braces with no comma are literal."""
    pending, done = [path], list[str]()
    while pending:
        if len(pending) + len(done) > MAX_EXPANDED:
            raise LimitError(f"the braces spell over the limit of {MAX_EXPANDED} paths; use a *")
        if group := BRACES.search(one := pending.pop()):
            choices = reversed(group[1].split(","))
            pending += (
                one[: group.start()] + part.strip() + one[group.end() :] for part in choices
            )
        else:
            done.append(one)
    return done


def _spellings(project: Project, path: str, cwd: str) -> list[str]:
    whole = locate(project, path, cwd)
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
