"""`mnema verify`."""

import os
from collections.abc import Iterator
from typing import Any

import click

from mnema.sdk import cli, files, text
from mnema_features.integrity import verify, workspace
from mnema_features.integrity.outside import Evidence

MAX_NOTES_SHOWN = 20
VERBOSE_ONLY = ("agents", "keyless", "unnamed", "relink", "retired", "clock")


@click.command("verify")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--require",
    type=click.Choice(list(verify.REQUIRED)),
    default="signed",
    show_default=True,
    help="The least that passes.",
)
@click.option("--since", metavar="REV", help="Also check that nothing was cut since this commit.")
@click.option("--global", "with_global", is_flag=True, help="Include the global tree.")
@click.option(
    "--workspace",
    "is_workspace",
    is_flag=True,
    help="Verify the project at each PATH or, with none, each project under this folder.",
)
@click.option("--allow-no-record", is_flag=True, help="Pass where there is no record at all.")
@click.option("--tsa-roots", metavar="FILE", help="Trust RFC 3161 stamps under these PEM roots.")
@click.option("--allowed-signers", metavar="FILE", help="Check the signers against these SSH keys.")
@click.option("--against-github", is_flag=True, help="Ask GitHub whose the signing keys are.")
@click.option("--against-sigstore", is_flag=True, help="Check the Sigstore bundles, offline.")
@click.option("--sigstore-root", metavar="FILE", help="The trusted root of a Sigstore of your own.")
@click.option("--verbose", is_flag=True, help="Print every note.")
@cli.as_json
def verify_command(
    paths: tuple[str, ...],
    require: str,
    since: str | None,
    with_global: bool,
    is_workspace: bool,
    allow_no_record: bool,
    verbose: bool,
    as_json: bool,
    **evidence: Any,
) -> None:
    """Check every hash, signature and enrolment."""
    if paths and not is_workspace:
        raise click.UsageError("a PATH goes with --workspace")
    asked = require, since, with_global, allow_no_record, Evidence(**evidence)
    if is_workspace:
        reports = workspace.verify_workspace(cli.registry(), paths, *asked)
        cli.emit(reports, as_json, lambda _: _workspace(reports, verbose))
        cli.end(reports.ok)
    else:
        report = verify.verify(cli.project(), *asked)
        cli.emit(report, as_json, lambda _: [*_found(report, verbose), cli.Heading(report.outcome)])
        cli.end(report.ok)


def _workspace(reports: workspace.WorkspaceReport, verbose: bool) -> Iterator[str]:
    for project in reports.projects:
        yield f"{text.line(files.relative(project.path))}: {text.line(project.outcome)}"
        if project.report:
            yield from (f"  {line}" for line in _found(project.report, verbose))
    yield cli.Heading(reports.outcome)


def _found(report: verify.Report, verbose: bool) -> Iterator[str]:
    for tree in report.trees:
        sizes = f"{text.count(tree.events, 'event')} in {text.count(tree.tails, 'tail')}"
        yield f"{tree.scope}: {tree.level}" + ("" if tree.problems else f", {sizes}")
        yield from _dates(tree, verbose)
        notes = tree.notes
        if not verbose:
            notes = [note for note in notes if note.code not in VERBOSE_ONLY][:MAX_NOTES_SHOWN]
        for kind, findings in (("problem", tree.problems), ("note", notes)):
            for finding in findings:
                file = finding.file and files.relative(os.path.join(tree.path, finding.file))
                yield f"  {kind}: {text.line(str(finding._replace(file=file)))}"
    shown = [check for check in report.checks if verbose or check.level != "ok"]
    for check in (*report.signers, *shown):
        fix = f"; {check.fix}" if check.fix else ""
        yield text.line(f"{check.level}: {check.message}{fix}")


def _dates(tree: verify.TreeReport, verbose: bool) -> Iterator[str]:
    dates = tree.dates if verbose else tree.dates[:1] + tree.dates[1:][-1:]
    for date in dates:
        events = f"{date.events:,} of {text.count(tree.events, 'event')}"
        yield f"  witnessed: {events} existed by {date.at}, says {text.line(date.witness)}"
