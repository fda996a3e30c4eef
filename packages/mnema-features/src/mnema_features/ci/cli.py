"""`mnema ci`."""

import os
from collections.abc import Iterator

import click

from mnema.sdk import MnemaError, cli, files, text
from mnema_features.ci import formats, judging, permissions, summary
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
@click.option(
    "--sarif",
    metavar="[FILE]",
    is_flag=False,
    flag_value="-",
    help="Print the findings as SARIF, or write them to a file.",
)
@click.option(
    "--annotations",
    metavar="[FILE]",
    is_flag=False,
    flag_value="-",
    help="Print GitHub's annotations too, as is done in its Actions, or write them to a file.",
)
@click.option("--run-checks", is_flag=True, help="Run the base's checks, trusted or not.")
@cli.as_json
@cli.person_only(permissions.ci_command)
def ci(
    base: str | None,
    head: str | None,
    staged: bool,
    approved_by: tuple[str, ...],
    notes_need_approval: bool,
    markdown: str | None,
    sarif: str | None,
    annotations: str | None,
    run_checks: bool,
    as_json: bool,
) -> None:
    """Judge a change by the rules of its base."""
    if staged and (base is not None or head is not None or approved_by or run_checks):
        raise click.UsageError("--staged takes no --base, --head, --approved-by or --run-checks")
    forms = {summary.markdown: markdown, formats.sarif: sarif, formats.annotations: annotations}
    printed = [form for form, file in forms.items() if file == "-"]
    if len(printed) + as_json > 1:
        raise click.UsageError("only one form can be printed, so give the others a file")
    registry, cwd = cli.registry(), os.getcwd()
    if staged:
        report = judging.judge_staged(registry, cwd, notes_need_approval)
    elif base:
        report = judging.judge_branch(
            registry, cwd, base, head, approved_by, notes_need_approval, run_checks
        )
    else:
        raise click.UsageError("give --base REV, such as origin/main, or --staged")
    # Saving comes first, so that under --json its error is the only document printed.
    for form, file in forms.items():
        if file and file != "-":
            _save(form(report), file)
    if as_json or "-" in (markdown, sarif):
        cli.emit(report, as_json, printed[0] if printed else _report)
    else:
        in_actions = annotations is None and os.environ.get("GITHUB_ACTIONS") == "true"
        cli.say(*(formats.annotations(report) if printed or in_actions else ()), *_report(report))
    cli.end(report.ok)


def _report(report: Report) -> Iterator[str]:
    for effect in report.record:
        yield f"{effect.kind.replace('-', ' ')}: {summary.described(effect)}"
        if effect.field:
            yield from (f"  {said}" for said in summary.details(effect))
    for unpaged in report.unpaged:
        headings = (line for line in unpaged.markdown.split("\n") if line.startswith("## "))
        yield from (f"no page: {text.line(line.removeprefix('## '), 300)}" for line in headings)
    for finding in report.findings:
        yield f"{finding.level}: {text.line(finding.message)}"
    yield from (f"passed: the check `{text.line(command)}`" for command in report.checks_passed)
    yield cli.Heading(report.outcome)


def _save(lines: Iterator[str], path: str) -> None:
    try:
        data = "".join(f"{line}\n" for line in lines).encode(errors="replace")
        files.write(path, data, sync=False)
    except OSError as error:
        raise MnemaError(f"cannot write {path}: {error.strerror}; name another file") from None
