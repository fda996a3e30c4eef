"""The doctor's check that inherited rules are in force."""

from collections.abc import Iterator

from mnema.sdk import Project
from mnema.sdk.checks import Finding


def inherited_rules(project: Project) -> Iterator[Finding]:
    """Say where rules are inherited from, or why they govern nothing."""
    if not project.exists or not (inheritance := project.inheritance):
        return
    if inheritance.error:
        problem, _, fix = inheritance.error.rpartition("; ")
        yield Finding("fail", problem or inheritance.error, fix, code="inherit", about="record")
    else:
        message = f"rules are inherited from {inheritance.origin} at {inheritance.commit[:12]}"
        yield Finding("ok", message, code="inherit", about="record")
