"""Readable names for identities. A name is declared, not proved, so it is shown beside the id."""

import os

from mnema.record import hashes, keyring
from mnema.sdk import Project, Tree, files, places, privacy, roster, text
from mnema_features.keys import linked

MAX_NAME_LENGTH = 60


def names(project: Project, scope: str) -> dict[str, str]:
    """Each identity's name: as declared, else git's user.name for one's own, else its key's author.

    This may run git, so keep it out of hooks.
    """
    own, key = roster(project.tree(scope)), keyring.own()
    found = declared(project, scope)
    if scope != "public" and project.exists and own.sets.keys() - found.keys():
        public, known = roster(project.tree("public")), names(project, "public")
        for anchor, members in own.sets.items():
            same = (known.get(public.identity(member) or "") for member in sorted(members))
            if name := next(filter(None, same), None):
                found.setdefault(anchor, name)
    me = own.identity(key)
    if me and me not in found and (name := _usable(_git(project, "config", "user.name"))):
        found[me] = name
    if scope == "public" and own.sets.keys() - found.keys():
        found = {who: name for who, name in _authors(project).items() if who in own.sets} | found
    return found


def everyone(project: Project) -> dict[str, str]:
    """The names in every tree; the public one's prevail."""
    found: dict[str, str] = {}
    for tree in project.trees():
        if not found or roster(tree).sets.keys() - found.keys():
            found = names(project, tree.scope) | found
    return found


def own_identity(tree: Tree) -> str | None:
    """The identity that this machine, or its agent's key, writes as in a tree."""
    agent = keyring.agent()
    return roster(tree).identity(agent.fingerprint if agent else keyring.own())


def declared(project: Project, scope: str) -> dict[str, str]:
    """The names that identities have declared for themselves."""
    return {
        entry.who: text.line(entry.payload["account"], MAX_NAME_LENGTH)
        for entry in linked.events(project.tree(scope), linked.NAME)
    }


def label(anchor: str, name: str | None) -> str:
    """An identity's short id, after its name if it has one."""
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
        if id not in cut and (name := _usable(author)):
            for path in paths:
                found[hashes.anchor(path.rstrip('"').removesuffix(".pub")[-64:])] = name
    return found


def _usable(name: str) -> str:
    return "" if privacy.has_email(name) else text.line(name.strip(), MAX_NAME_LENGTH)


def _git(project: Project, *args: str) -> str:
    from mnema.sdk import git

    try:
        return git.run(project.root, *args).decode("utf-8", "replace")
    except git.GitError:
        return ""


def person(anchor: str, project: Project | None = None) -> str:
    """An identity's short id and, given a project, its name."""
    return label(anchor, everyone(project).get(anchor) if project else None)
