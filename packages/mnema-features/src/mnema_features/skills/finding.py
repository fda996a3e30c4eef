"""Finds a skill by its id or its name."""

from mnema.sdk import Item, Project, content, lookup

STANDING = ("proposed", "reviewed", "adopted")


def find_skill(project: Project, name: str) -> Item:
    """The skill with an id, or with a name that only one standing skill has."""
    called = [
        item
        for tree in project.require_verified().trees()
        for item in tree.items(kind="skill", state=STANDING, title=content("skill", name))
    ]
    return called[0] if len(called) == 1 else lookup.find(project, name, "skill")
