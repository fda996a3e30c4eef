"""`mnema inherit`, `trailer` and `commits`."""

import os
from collections.abc import Iterator

import click

from mnema import text
from mnema.cli import door
from mnema.features import commits as tying
from mnema.features import inherit as inheriting

dry_run = click.option("--dry-run/--write", default=False, help="Only show what would change.")


@click.group(invoke_without_command=True)
@door.as_json
def inherit(as_json: bool) -> None:
    """Take rules from another repository, or show which are taken."""
    if not click.get_current_context().invoked_subcommand:
        found = inheriting.show(door.project())
        door.emit(found, as_json, _inherited)
        door.end(not found.problem)


@inherit.command("set")
@click.argument("origin")
@click.option("--at", "revision", required=True, metavar="REV", help="The revision to pin.")
@dry_run
@door.writes
def pin(origin: str, revision: str, dry_run: bool, which: str | None, as_json: bool) -> None:
    """Fetch a repository's record, verify it and pin it."""
    door.emit(
        inheriting.pin(
            door.project(), door.actor(which), origin, revision, os.getcwd(), not dry_run
        ),
        as_json,
        _inherited,
    )


@inherit.command()
@click.option("--to", "revision", metavar="REV", help="The origin's revision; its HEAD by default.")
@dry_run
@door.writes
def update(revision: str | None, dry_run: bool, which: str | None, as_json: bool) -> None:
    """Move the pin to a newer revision."""
    door.emit(
        inheriting.update(door.project(), door.actor(which), revision, not dry_run),
        as_json,
        _inherited,
    )


@inherit.command()
@door.as_json
def fetch(as_json: bool) -> None:
    """Fetch the pinned commit, after a clone or a pull."""
    door.emit(inheriting.fetch(door.project()), as_json, _inherited)


@inherit.command()
@door.writes
def remove(which: str | None, as_json: bool) -> None:
    """Inherit nothing."""
    door.emit(inheriting.remove(door.project(), door.actor(which)), as_json, _inherited)


@click.command()
@click.argument("id")
@click.option("--id", "by_id", is_flag=True, help="Cite the id rather than the label.")
@door.as_json
def trailer(id: str, by_id: bool, as_json: bool) -> None:
    """Print the commit trailer that cites a decision."""
    door.emit(
        tying.trailer(door.project(), id, by_id), as_json, lambda found: [text.line(found.trailer)]
    )


@click.command()
@click.argument("id")
@door.as_json
def commits(id: str, as_json: bool) -> None:
    """List the commits that cite a decision."""
    found = tying.commits(door.project(), id)
    rows = [(each.commit[:12], each.date, each.subject) for each in found.commits]
    door.emit(found, as_json, lambda _: door.table(rows) or ["No commit cites it."])


def _inherited(found: inheriting.Inherited) -> Iterator[str]:
    if found.origin and found.commit:
        counted = text.count(found.in_force, "decision")
        yield f"{text.line(found.origin)} at {found.commit[:12]}: {counted} in force"
    else:
        yield "Nothing is inherited."
    yield from (f"  + {each}" for each in found.added)
    yield from (f"  - {each}" for each in found.dropped)
    if found.problem:
        yield f"Problem: {found.problem}"
