"""The doctor's check for lapsed guards."""

from collections.abc import Iterator

from mnema.sdk import Project
from mnema.sdk.checks import Finding
from mnema_features.decisions import lapses


def lapsed_guards(project: Project) -> Iterator[Finding]:
    """Warn of each decision that was superseded without sight of one of its guards."""
    for lapse in lapses.find(project):
        message = lapse.message(project)
        yield Finding("warn", message, lapse.fix, code="lapsed", about="record", item=lapse.item)
