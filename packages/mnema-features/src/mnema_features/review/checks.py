"""What `mnema doctor` says of agents' acts that wait for a person."""

from collections.abc import Iterator

from mnema.sdk import Project, text
from mnema.sdk.checks import Finding
from mnema_features.review import changes


def proposed_changes(project: Project) -> Iterator[Finding]:
    """Warn while agents' changes to what a person accepted wait."""
    if waiting := changes.waiting(project) if project.exists else []:
        message = f"agents propose {text.count(len(waiting), 'change')} to what a person accepted"
        yield Finding("warn", message, "mnema review", code="proposed-changes", about="record")
