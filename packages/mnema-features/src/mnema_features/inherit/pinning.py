"""Pinning the rules of another git repository. Only these commands and `ci` ever fetch."""

import json
import os
from collections.abc import Sequence

from attrs import evolve, frozen

from mnema.sdk import INHERIT, Item, MnemaError, Project, content, files, inheritance, wording
from mnema_features.hosts.file_edit import FileEdit
from mnema_features.inherit import mirror


@frozen
class Inherited:
    """What a project inherits.

    `added` and `dropped` name the decisions that came into force here, or left it. Those that came
    are whole in `decisions`.
    """

    origin: str | None = None
    commit: str | None = None
    in_force: int = 0
    problem: str | None = None
    added: Sequence[str] = ()
    dropped: Sequence[str] = ()
    decisions: Sequence[Item] = ()


def show(project: Project) -> Inherited:
    """What is pinned, and whether it governs."""
    if not (pinned := project.require().inheritance):
        return Inherited()
    count = len(_in_force(project))
    return Inherited(pinned.origin, pinned.commit, in_force=count, problem=pinned.error or None)


def pin(project: Project, origin: str, revision: str, cwd: str, write: bool = True) -> Inherited:
    """Fetch a revision, verify it and pin it. A relative origin is kept as from the root."""
    project.expect("public")
    origin = content("origin", origin)
    if not os.path.isabs(origin) and os.path.isdir(typed := os.path.join(cwd, origin)):
        origin = os.path.relpath(typed, project.root).replace(os.sep, "/")
    return _move(project, origin, mirror.fetch(project.require(), origin, revision), write)


def update(project: Project, revision: str | None, write: bool = True) -> Inherited:
    """Move the pin to a revision, or else to the origin's HEAD if that holds the pinned commit."""
    pinned = _pinned(project)
    commit = mirror.fetch(project, pinned.origin, revision or "HEAD")
    if not revision and not mirror.follows(project, pinned.origin, commit, pinned.commit):
        raise MnemaError(
            f"the origin's HEAD does not follow the pinned {pinned.commit[:12]}; "
            "name a revision with --to"
        )
    return _move(project, pinned.origin, commit, write)


def fetch(project: Project) -> Inherited:
    """Get the commit that is already pinned."""
    pinned = _pinned(project)
    mirror.fetch(project, pinned.origin, pinned.commit)
    del project.inheritance
    return show(project)


def remove(project: Project) -> Inherited:
    """Take the pin away."""
    dropped = list(map(_name, _in_force(project.require()).values()))
    FileEdit(os.path.join(project.paths["public"], INHERIT), None, None).apply()
    return Inherited(dropped=dropped)


def _move(project: Project, origin: str, commit: str, write: bool) -> Inherited:
    before = _in_force(project)
    data = json.dumps({"origin": origin, "commit": commit}, indent=2).encode() + b"\n"
    project.inheritance = inheritance.read(data)
    if write:
        files.replace(os.path.join(project.paths["public"], INHERIT), data)
    after = _in_force(project)
    added = [item for id, item in after.items() if id not in before]
    dropped = [_name(item) for id, item in before.items() if id not in after]
    return evolve(show(project), added=list(map(_name, added)), dropped=dropped, decisions=added)


def _pinned(project: Project) -> inheritance.Inheritance:
    if not (pinned := project.require().inheritance):
        raise MnemaError("nothing is inherited; run `mnema inherit set ORIGIN --at REV`")
    if not pinned.origin:
        raise MnemaError(pinned.error)
    return pinned


def _in_force(project: Project) -> dict[str, Item]:
    trees = project.inherited()
    items = (item for tree in trees for item in tree.items(kind="decision", in_force=True))
    return {item.id: item for item in items if item.in_force}


def _name(item: Item) -> str:
    return f"{item.label} {wording.quote(item.title, 100)}"
