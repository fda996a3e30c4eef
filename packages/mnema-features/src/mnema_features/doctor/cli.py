"""`mnema doctor`."""

from collections.abc import Iterator
from itertools import groupby

import click

from mnema.sdk import cli, text
from mnema_features.doctor.doctor import Checkup, doctor


@click.command("doctor")
@cli.as_json
def doctor_command(as_json: bool) -> None:
    """Check that mnema is really on, and say how to mend what is not."""
    checkup = doctor(cli.project(warn=False))
    cli.emit(checkup, as_json, _checkup_lines)
    cli.end(checkup.ok)


def _checkup_lines(checkup: Checkup) -> Iterator[str]:
    for about, findings in groupby(checkup.findings, lambda finding: finding.about):
        yield cli.Heading(about)
        for finding in findings:
            yield cli.Line(f"  {finding.level:4}  {text.line(finding.message)}", state=slice(2, 6))
            if finding.fix:
                yield f"        fix: {text.line(finding.fix)}"
