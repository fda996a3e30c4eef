"""`mnema doctor`."""

from collections.abc import Iterator
from itertools import groupby

import click

from mnema.sdk import cli, text
from mnema_features.doctor.doctor import Checkup
from mnema_features.doctor.doctor import doctor as examine


@click.command()
@cli.as_json
def doctor(as_json: bool) -> None:
    """Check that mnema is really on, and say how to mend what is not."""
    checkup = examine(cli.project())
    cli.emit(checkup, as_json, _checkup)
    cli.end(checkup.ok)


def _checkup(checkup: Checkup) -> Iterator[str]:
    for about, findings in groupby(checkup.findings, lambda each: each.about):
        yield cli.Heading(about)
        for each in findings:
            yield f"  {each.level:4}  {text.line(each.message)}"
            if each.fix:
                yield f"        fix: {text.line(each.fix)}"
