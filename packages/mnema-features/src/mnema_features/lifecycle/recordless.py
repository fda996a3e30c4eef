"""Finds the folder to take mnema out of, when its record is already gone."""

import os
from collections.abc import Iterator

from mnema.sdk import Project, files, places
from mnema_features.lifecycle import removals


def stand_in(outside: Project) -> Project:
    """The nearest folder with files of ours, or else the checkout's top, as a project."""
    for folder in _folders(outside.root):
        project = Project(folder, outside.registry)
        every = removals.every_place(project)
        own = [place for place in every if place.is_in_project]
        if _holds_user_settings(project, every):
            break
        is_top = project.git and project.git.top == folder
        if is_top or any(removals.plan(project, own)):
            return project
    return outside


def _folders(start: str) -> Iterator[str]:
    """A folder and those above it in its checkout."""
    top = checkout.top if (checkout := places.checkout(start)) else start
    return (folder for folder in places.upward(start) if files.inside(folder, top))


def _holds_user_settings(project: Project, every: list[removals.Place]) -> bool:
    """Whether the user's settings would pass for this folder's, as in a dotfiles repository."""
    user = {os.path.realpath(place.path) for place in every if place.site.scope == "user"}
    own = {os.path.realpath(place.path) for place in every if place.is_in_project}
    is_shared = any(files.inside(path, project.root) for path in user & own)
    return is_shared or files.same(project.root, os.path.expanduser("~"))
