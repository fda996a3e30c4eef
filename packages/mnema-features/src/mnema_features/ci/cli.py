"""`mnema ci`."""

import os
from collections.abc import Iterator

import click

from mnema.sdk import cli, text
from mnema_features.ci import judging, summary
from mnema_features.ci.report import Report


@click.command()
@click.option("--base", metavar="REV", help="What the change will be merged into.")
@click.option("--head", metavar="REV", help="Judge this commit instead of the checkout.")
@click.option("--staged", is_flag=True, help="Judge git's index against HEAD; guards only warn.")
@click.option("--approved-by", metavar="NAME", multiple=True, help="Who approved the change.")
@click.option("--notes-need-approval", is_flag=True, help="New public notes need an approval too.")
@click.option(
    "--markdown",
    metavar="[FILE]",
    is_flag=False,
    flag_value="-",
    help="Print a Markdown summary, or write it to a file.",
)
@cli.as_json
def ci(
    base: str | None,
    head: str | None,
    staged: bool,
    approved_by: tuple[str, ...],
    notes_need_approval: bool,
    markdown: str | None,
    as_json: bool,
) -> None:
    """Judge a change by the rules of its base."""
    if staged and (base is not None or head is not None or approved_by):
        raise click.UsageError("--staged takes no --base, --head or --approved-by")
    if as_json and markdown == "-":
        raise click.UsageError("with --json, give --markdown a file")
    registry, cwd = cli.registry(), os.getcwd()
    if staged:
        report = judging.judge_staged(registry, cwd, notes_need_approval)
    elif base:
        report = judging.judge_branch(registry, cwd, base, head, approved_by, notes_need_approval)
    else:
        raise click.UsageError("give --base REV, such as origin/main, or --staged")
    # Saving comes first, so that under --json its error is the only document printed.
    if markdown and markdown != "-":
        summary.save(report, markdown)
    cli.emit(report, as_json, summary.markdown if markdown == "-" else _report)
    cli.end(report.ok)


def _report(report: Report) -> Iterator[str]:
    for effect in report.record:
        yield f"{effect.kind.replace('-', ' ')}: {summary.described(effect)}"
    for finding in report.findings:
        yield f"{finding.level}: {text.line(finding.message)}"
    yield cli.Heading(report.outcome)
