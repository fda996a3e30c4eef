"""Readable names for identities. A name is declared, not proved, so it is shown beside the id."""

import os
from typing import TYPE_CHECKING

from mnema import files, places, text
from mnema.index import write_state
from mnema.project import privacy
from mnema.project.project import Project
from mnema.record import hashes, keyring

if TYPE_CHECKING:
    from mnema.project.project import Project

SERVICE, LONGEST = "name", 60


def names(project: Project, scope: str) -> dict[str, str]:
    """By anchor: the name it declared, else git's user.name for one's own, else its key's author.

    This may run git, so keep it out of hooks.
    """
    roster, key = write_state.roster(project.tree(scope)), keyring.own()
    found = declared(project, scope)
    if scope != "public" and project.exists and roster.sets.keys() - found.keys():
        public, known = write_state.roster(project.tree("public")), names(project, "public")
        for anchor, members in roster.sets.items():
            same = (known.get(public.identity(each) or "") for each in sorted(members))
            if name := next(filter(None, same), None):
                found.setdefault(anchor, name)
    me = roster.identity(key)
    if me and me not in found and (name := _fit(_git(project, "config", "user.name"))):
        found[me] = name
    if scope == "public" and roster.sets.keys() - found.keys():
        found = {k: name for k, name in _authors(project).items() if k in roster.sets} | found
    return found


def everyone(project: Project) -> dict[str, str]:
    """`names` over every sound tree; the public one's prevail."""
    found: dict[str, str] = {}
    for tree in project.trees():
        if not found or write_state.roster(tree).sets.keys() - found.keys():
            found = names(project, tree.scope) | found
    return found


def declared(project: Project, scope: str) -> dict[str, str]:
    return {
        entry.who: text.line(entry.payload["account"], LONGEST)
        for entry in project.tree(scope).events.identities()
        if entry.kind == "account.linked"
        and (entry.payload["service"], entry.subject) == (SERVICE, entry.who)
    }


def label(anchor: str, name: str | None) -> str:
    return f"{name} ({anchor[:17]})" if name else anchor[:17]


def _authors(project: Project) -> dict[str, str]:
    """Who first committed each key, by the anchor that the key would found."""
    if not project.git:
        return {}
    # A shallow clone's first commit seems to add every file.
    cut = (files.read(os.path.join(project.git.common, "shallow")) or b"").decode().split()
    shape = "--no-show-signature --no-renames --diff-filter=A --name-only --format=%x00%H%x20%an"
    found = {}
    for commit in _git(project, "log", *shape.split(), "--", f"{places.FOLDER}/keys").split("\0"):
        head, *paths = commit.split("\n")
        id, _, author = head.partition(" ")
        for path in paths if id not in cut and _fit(author) else ():
            found[hashes.anchor(path.rstrip('"').removesuffix(".pub")[-64:])] = _fit(author)
    return found


def _fit(name: str) -> str:
    return "" if privacy.has_email(name) else text.line(name.strip(), LONGEST)


def _git(project: Project, *args: str) -> str:
    from mnema import git

    try:
        return git.run(project.root, *args).decode("utf-8", "replace")
    except git.GitError:
        return ""


def person(anchor: str, project: "Project | None" = None) -> str:
    """Given a project, with the person's name beside the id."""
    from mnema.sdk import people

    return people.label(anchor, people.everyone(project).get(anchor) if project else None)
