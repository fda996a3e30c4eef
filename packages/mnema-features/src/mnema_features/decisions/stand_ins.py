"""The private decisions whose rules bind in place of a public copy that is not checked out.

Each has a mark in the private tree, which names its copies. The mark goes once a copy is seen to
have ended; see `rules.stands_in`.
"""

import os

from mnema.sdk import Item, Project, files, places, rules, wording

MAX_NAMED = 5
WAY_OUT = "merge the branch that has .mnema, or if it is lost, run `mnema init --share` with them"


def mark(project: Project, original: str, copy: str) -> None:
    """Let a decision that was shared in force stand in for its copy. Both are given by id."""
    file = os.path.join(project.paths["private"], places.SHARED, files.slug(original))
    files.write(file, f"{copy}\n".encode(), append=True)


def find(project: Project) -> list[Item]:
    """Those that stand in here. It also notices each copy that has ended."""
    if not (project.exists and files.names(os.path.join(project.paths["private"], places.SHARED))):
        return []
    trees = project.trees("private")
    items = (item for tree in trees for item in tree.items(kind="decision", order="number"))
    return [item for item in items if not item.in_force and rules.stands_in(project, item)]


def in_words(items: list[Item]) -> str:
    """What a person should know of them."""
    named = ", ".join(map(wording.name, items[:MAX_NAMED]))
    named += f" and {len(items) - MAX_NAMED} more" if items[MAX_NAMED:] else ""
    return (
        f"this checkout lacks the public copy of {named}. Shared rules still bind here, but their "
        "decisions are listed as retired and left out of the opening"
    )
