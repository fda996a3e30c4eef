"""The doctor's check for patterns that do not work here."""

from collections.abc import Iterator

from mnema.sdk import MnemaError, Project, rules
from mnema.sdk.checks import Finding
from mnema_features.content import ASKS, REFUSES, REQUIRES, recording


def broken_patterns(project: Project) -> Iterator[Finding]:
    """Warn of each rule that has stopped matching its example, as after an upgrade."""
    for rule in rules.every(project, (REFUSES, ASKS, REQUIRES)) if project.exists else ():
        try:
            recording.check(rule.terms)
        except MnemaError as error:
            message = f"{rule.item.label} is not enforced as it was meant: {error}"
            fix = "upgrade mnema, or link the pattern again"
            yield Finding("warn", message, fix, code="pattern", about="record", item=rule.item)
