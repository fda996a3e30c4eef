"""`mnema verify` and `mnema tail`."""

import os
from collections.abc import Iterator

import click

from mnema.sdk import cli, text
from mnema_features.integrity import permissions, relink, repair, verify

MAX_NOTES_SHOWN = 20
VERBOSE_ONLY = ("agents", "keyless", "unnamed", "relink", "retired", "clock")


@click.command("verify")
@click.option(
    "--require",
    type=click.Choice(list(verify.REQUIRED)),
    default="signed",
    show_default=True,
    help="The least that passes.",
)
@click.option("--since", metavar="REV", help="Also check that nothing was cut since this commit.")
@click.option("--global", "with_global", is_flag=True, help="Include the global tree.")
@click.option("--verbose", is_flag=True, help="Print every note.")
@cli.as_json
def verify_command(
    require: str, since: str | None, with_global: bool, verbose: bool, as_json: bool
) -> None:
    """Check every hash, signature and enrolment."""
    report = verify.verify(cli.project(), require, since, with_global)
    cli.emit(report, as_json, lambda _: _report(report, verbose))
    cli.end(report.ok)


@click.group()
def tail() -> None:
    """Mend a record that git or an editor broke."""


@tail.command("repair")
@click.option(
    "--set-aside", is_flag=True, help="Move lines that nothing vouches for to the saved copy."
)
@cli.writes
@cli.person_only(permissions.repair_command)
def repair_command(set_aside: bool, which: str | None, as_json: bool) -> None:
    """Restore damaged or missing lines from git history."""
    result = repair.repair(cli.project(), cli.actor(which), set_aside)
    cli.emit(result, as_json, _repaired)
    cli.end(result.ok)


@tail.command("relink")
@click.option("--reason", default="two branches each ran init", help="Why.")
@cli.writes
@cli.person_only("Joining two records")
def relink_command(reason: str, which: str | None, as_json: bool) -> None:
    """Join two records, after two branches each ran init."""
    result = relink.relink(cli.project(), reason)
    cli.emit(result, as_json, _relinked)
    cli.end(result.ok)


def _report(report: verify.Report, verbose: bool) -> Iterator[str]:
    for tree in report.trees:
        sizes = f"{text.count(tree.events, 'event')} in {text.count(tree.tails, 'tail')}"
        yield f"{tree.scope}: {tree.level}" + ("" if tree.problems else f", {sizes}")
        notes = tree.notes
        if not verbose:
            notes = [note for note in notes if note.code not in VERBOSE_ONLY][:MAX_NOTES_SHOWN]
        for kind, findings in (("problem", tree.problems), ("note", notes)):
            for finding in findings:
                file = finding.file and os.path.relpath(os.path.join(tree.path, finding.file))
                yield f"  {kind}: {text.line(str(finding._replace(file=file)))}"
    for check in report.checks:
        if verbose or check.level != "ok":
            fix = f"; {check.fix}" if check.fix else ""
            yield text.line(f"{check.level}: {check.message}{fix}")
    yield cli.Heading(report.outcome)


def _repaired(result: repair.Repaired) -> Iterator[str]:
    yield from (f"mended {text.line(os.path.relpath(file))}" for file in result.mended)
    yield from (f"Back in the record: {decision}" for decision in result.returned)
    if result.saved:
        yield f"The files as they were are kept in {result.saved}"
    yield from (f"Still wrong: {text.line(problem)}" for problem in result.problems)
    if result.ok:
        yield "The record verifies. Commit .mnema." if result.mended else "Nothing to repair."


def _relinked(result: relink.Relinked) -> Iterator[str]:
    if result.relinked:
        yield f"Relinked {text.count(len(result.relinked), 'tail')}. Commit .mnema."
    if result.signed_again:
        tails = text.count(len(result.signed_again), "tail")
        yield f"Signed {tails} again for the other record, with no event changed. Commit .mnema."
    for key in result.waiting:
        yield f"The owner of key {key[:12]} must run `mnema tail relink` too."
    if result.ok and not result.relinked and not result.signed_again:
        yield "Every tail already belongs to one record."
