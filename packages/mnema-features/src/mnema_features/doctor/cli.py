"""`mnema doctor`."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import click

from mnema.sdk import cli, text
from mnema_features.doctor import doctor
from mnema_features.hosts.cli import relative


@click.command("doctor")
@click.option("--fix", is_flag=True, help="Apply the fixes that are safe, then check again.")
@click.option("--dry-run", is_flag=True, help="With --fix, only show what it would mend.")
@cli.as_json
def doctor_command(fix: bool, dry_run: bool, as_json: bool) -> None:
    """Check that mnema is really on, and say how to mend what is not."""
    if dry_run and not fix:
        raise click.UsageError("--dry-run goes with --fix.")
    project = cli.project(warn=False)
    checkup = doctor.fix(project) if fix and not dry_run else doctor.doctor(project)
    cli.emit(checkup, as_json, _plan_lines if dry_run else _fix_lines if fix else _checkup_lines)
    cli.end(checkup.ok)


def _checkup_lines(checkup: doctor.Checkup) -> Iterator[str]:
    yield from _finding_lines(checkup.findings)
    if fixable := sum(finding.fixable for finding in checkup.findings):
        yield f"`mnema doctor --fix` can mend {fixable:,} of these."


def _plan_lines(checkup: doctor.Checkup) -> Iterator[str]:
    fixable = [finding for finding in checkup.findings if finding.fixable]
    yield from (f"Would mend ({one.about}): {text.line(one.message)}" for one in fixable)
    yield from _left_lines([one for one in checkup.findings if not one.fixable], bool(fixable))


def _fix_lines(checkup: doctor.Checkup) -> Iterator[str]:
    for attempt in checkup.fixes:
        outcome = "Mended" if attempt.mended else "Could not mend"
        yield f"{outcome} ({attempt.about}): {text.line(attempt.message)}"
        yield from (f"  changed {text.line(relative(file))}" for file in attempt.files)
        if attempt.error:
            yield f"  {text.line(attempt.error)}"
    yield from _left_lines(checkup.findings, bool(checkup.fixes))


def _left_lines(findings: list[doctor.Diagnosis], any_fix: bool) -> Iterator[str]:
    if not (left := [finding for finding in findings if finding.level != "ok"]):
        yield "Nothing is left for you." if any_fix else "There is nothing to mend."
        return
    yield "Left for you:" if any_fix else "Nothing here has a safe fix. Left for you:"
    yield from _finding_lines(left)


def _finding_lines(findings: Iterable[doctor.Diagnosis]) -> Iterator[str]:
    for about, group in groupby(findings, lambda finding: finding.about):
        yield cli.Heading(about)
        for finding in group:
            yield cli.Line(f"  {finding.level:4}  {text.line(finding.message)}", state=slice(2, 6))
            if finding.fix:
                yield f"        fix: {text.line(finding.fix)}"
