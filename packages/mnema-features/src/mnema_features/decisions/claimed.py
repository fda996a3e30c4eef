"""The status that an imported decision's file states. The shell gate imports this."""

from mnema.sdk import Item, Project, text
from mnema_features.decisions import CLAIMS_STATUS


def status(project: Project, item: Item) -> str | None:
    """What the file said when it was last imported or synced, if anything."""
    links = project.tree(item.scope).links(subject=item.id, rel=CLAIMS_STATUS)
    return links[-1].target if links else None


def is_doubtful(project: Project, item: Item) -> bool:
    """Whether a decision is proposed, and its file states a status other than accepted."""
    return item.state == "proposed" and status(project, item) not in (None, "accepted")


def named(project: Project, item: Item) -> str:
    """A decision's label with its file's status, as in "ADR-3 (superseded)"."""
    return text.line(f"{item.label} ({status(project, item)})", 80)
