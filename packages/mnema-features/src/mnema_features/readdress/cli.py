"""`mnema readdress`."""

import os
from collections.abc import Iterator

import click

from mnema.sdk import cli, text
from mnema_features.mending import named_agent
from mnema_features.readdress import readdressing, typed


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--dry-run", is_flag=True, help="Only show what would move.")
@cli.writes
@cli.person_only(named_agent.required)
def readdress(old: str, new: str, dry_run: bool, which: str | None, as_json: bool) -> None:
    """Move every rule and cue after a file or folder is renamed."""
    project = cli.project()
    rename = typed.read(project, old, new, os.getcwd())
    cli.emit(readdressing.readdress(project, cli.actor(which), *rename, dry_run), as_json, _lines)


def _lines(result: readdressing.Readdressed) -> Iterator[str]:
    yield result.summary
    for link in result.moved:
        private = " (private)" if link.scope == "private" else ""
        yield f"  {text.line(link.label)} {link.after}{private}"
    yield from map(text.line, result.notes)
