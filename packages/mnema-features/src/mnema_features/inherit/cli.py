"""`mnema inherit`."""

import os
from collections.abc import Iterator

import click

from mnema.sdk import cli, text
from mnema_features.inherit import pinning

dry_run = click.option("--dry-run/--write", default=False, help="Only show what would change.")


@click.group(invoke_without_command=True)
@cli.as_json
def inherit(as_json: bool) -> None:
    """Take rules from another repository, or show which are taken."""
    if not click.get_current_context().invoked_subcommand:
        found = pinning.show(cli.project())
        cli.emit(found, as_json, _inherited)
        cli.end(not found.problem)


@inherit.command("set")
@click.argument("origin")
@click.option("--at", "revision", required=True, metavar="REV", help="The revision to pin.")
@dry_run
@cli.writes
@cli.person_only("Changing what is inherited")
def pin(origin: str, revision: str, dry_run: bool, which: str | None, as_json: bool) -> None:
    """Fetch a repository's record, verify it and pin it."""
    pinned = pinning.pin(cli.project(), origin, revision, os.getcwd(), write=not dry_run)
    cli.emit(pinned, as_json, _inherited)


@inherit.command()
@click.option("--to", "revision", metavar="REV", help="The origin's revision; its HEAD by default.")
@dry_run
@cli.writes
@cli.person_only("Changing what is inherited")
def update(revision: str | None, dry_run: bool, which: str | None, as_json: bool) -> None:
    """Move the pin to a newer revision."""
    cli.emit(pinning.update(cli.project(), revision, write=not dry_run), as_json, _inherited)


@inherit.command()
@cli.as_json
def fetch(as_json: bool) -> None:
    """Fetch the pinned commit, after a clone or a pull."""
    cli.emit(pinning.fetch(cli.project()), as_json, _inherited)


@inherit.command()
@cli.writes
@cli.person_only("Changing what is inherited")
def remove(which: str | None, as_json: bool) -> None:
    """Inherit nothing."""
    cli.emit(pinning.remove(cli.project()), as_json, _inherited)


def _inherited(found: pinning.Inherited) -> Iterator[str]:
    if found.origin and found.commit:
        counted = text.count(found.in_force, "decision")
        yield f"{text.line(found.origin)} at {found.commit[:12]}: {counted} in force"
    else:
        yield "Nothing is inherited."
    yield from (f"  + {decision}" for decision in found.added)
    yield from (f"  - {decision}" for decision in found.dropped)
    if found.problem:
        yield f"Problem: {found.problem}"
