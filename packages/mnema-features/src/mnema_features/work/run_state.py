"""Reads a run's goal and outcome. The opening hook imports this, so keep it light."""

from mnema.sdk import Item, Project
from mnema_features.work import GOAL

STATUSES = ("ok", "failed", "blocked", "abandoned")


def goal(project: Project, run: Item) -> str:
    """The goal that a run's owner last set, or else the one that it started with."""
    tree = project.tree(run.scope)
    goals = tree.links(subject=run.id, rel=GOAL, who=run.who, order="newest", limit=1)
    return goals[0].target if goals else run.title


def outcome(run: Item) -> tuple[str, str]:
    """A run's status and summary, which the record keeps as one text."""
    if run.state == "open":
        return "open", ""
    status, _, summary = run.body.partition(": ")
    return (status, summary) if status in STATUSES else ("unknown", run.body)
