"""The other projects and worktrees of a clone, which share some of what an install writes."""

import os
from contextlib import suppress

from mnema.plugin import Host, Setting, Site
from mnema.sdk import Project, files, git, places
from mnema_features.hosts import settings

STAYS = "its server entry stays, since {} uses it too"


def other_tops(checkout: places.Checkout) -> list[str]:
    """The top folders of the clone's other worktrees."""
    with suppress(git.GitError):
        rows = git.fields(checkout.top, "worktree", "list", "--porcelain", "-z")
        tops = (row.removeprefix("worktree ") for row in rows if row.startswith("worktree "))
        return [os.path.normpath(top) for top in tops if not files.same(top, checkout.top)]
    return []


def roots(project: Project) -> list[str]:
    """This project's folder in each other worktree, and the clone's other projects."""
    if not project.git:
        return []
    own, found = os.path.relpath(project.root, project.git.top), list[str]()
    for top in (project.git.top, *other_tops(project.git)):
        found += (os.path.normpath(os.path.join(top, own)), top, *places.below(top))
        found += places.private_roots(places.checkout(top))
    return [root for root in dict.fromkeys(found) if root != project.root]


def user_of(
    project: Project, host: Host, site: Site, setting: Setting, sharing: bool = False
) -> str | None:
    """The root of a neighbour that needs this entry, which a local install keeps outside it.

    `sharing` a private project ends it in the other worktrees, so they need nothing.
    """
    if site.scope != "local" or not os.path.isabs(setting.file):
        return None
    for root in roots(project):
        if next(places.roots(root), None) != root:
            continue
        local, team = site._replace(root=root), site._replace(root=root, scope="project")
        wanted = host.settings(local)
        inside = [one for one in wanted if not os.path.isabs(one.file)]
        if setting in wanted and settings.are_installed(local, inside):
            # A project install writes the local file too, and brings a server entry of its own.
            committed = [one for one in host.settings(team) if not one.local]
            with Project(root, project.registry) as other:
                if sharing and other.paths["private"] == project.paths["private"]:
                    continue
                if other.is_private or not settings.are_installed(team, committed):
                    return root
    return None
