"""Accepts or rejects a selection of decisions."""

from attrs import frozen

from mnema.sdk import Actor, Item, Project
from mnema.sdk.results import WriteResult
from mnema_features.decisions import decisions
from mnema_features.decisions.selection import Selection


@frozen
class Decided:
    """The decisions that were accepted or rejected, and those passed over as not proposed.

    `left_out` are imported ones that `--all` did not accept, since their files do not.
    """

    moved: list[WriteResult]
    passed_over: list[Item]
    left_out: list[Item]


def decide(
    project: Project, actor: Actor, action: str, selection: Selection, note: str | None
) -> Decided:
    """Accept or reject the chosen decisions: all of them, or none."""
    ids = [item.id for item in selection.chosen]
    moved = decisions.move(project, actor, action, ids, note) if ids else []
    return Decided(moved, selection.passed_over, list(selection.left_out))
