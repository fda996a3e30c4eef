"""The doctor's check for checks that do not run in this clone."""

import shlex
from collections.abc import Iterator

from mnema.sdk import Project, lookup, text
from mnema.sdk.checks import Finding
from mnema_features.checks import declared, trust


def untrusted_checks(project: Project) -> Iterator[Finding]:
    """Warn of each check in force that nobody has trusted here."""
    for check in declared.in_force(project) if project.exists else ():
        if not trust.is_trusted(project, check.command):
            message = (
                f"the check `{text.line(check.command, 200)}` is not trusted, so it is skipped"
            )
            name = shlex.quote(lookup.unique_name(project, check.item))
            fix = f"read it, then `mnema check trust {name}`"
            yield Finding("warn", message, fix, code="check", about="record", item=check.item)
