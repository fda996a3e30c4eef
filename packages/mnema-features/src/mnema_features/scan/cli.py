"""`mnema scan`."""

import os
from collections.abc import Iterator

import click

from mnema.sdk import cli, lookup, text
from mnema_features.scan import history, lines, today

MAX_COMMITS = 100_000


@click.command()
@click.argument("paths", metavar="[PATH...]", nargs=-1)
@click.option(
    "--history",
    "count",
    type=click.IntRange(1, MAX_COMMITS),
    metavar="N",
    help="Say which of the last N commits each rule would have stopped.",
)
@click.option("--rule", "names", metavar="ID", multiple=True, help="Only this decision's rules.")
@cli.as_json
def scan(paths: tuple[str, ...], count: int | None, names: tuple[str, ...], as_json: bool) -> None:
    """List what breaks the rules today, proposed ones included."""
    project = cli.project()
    only = [lookup.find(project, name).id for name in names]
    if count:
        cli.emit(history.replay(project, count, paths, os.getcwd(), only), as_json, _replay)
    else:
        cli.emit(today.scan(project, paths, os.getcwd(), only), as_json, _scan)


def _scan(done: today.Scan) -> Iterator[str]:
    yield from map(lines.finding, done.findings)
    no_rules = "There is no rule about content to scan for; --history tries the other kinds."
    yield cli.Heading(lines.total(done)) if done.rules else no_rules


def _replay(done: history.Replay) -> Iterator[str]:
    for rule in done.rules:
        name = f'{rule.rule} "{text.line(rule.title, 80)}"{" (proposed)" if rule.proposed else ""}'
        yield cli.Heading(f"{text.line(name)} {lines.share(rule, done)}")
        yield from (f"  {line}" for line in lines.stopped(rule, done))
    if not done.rules:
        yield "There is no guard or companion to replay."
