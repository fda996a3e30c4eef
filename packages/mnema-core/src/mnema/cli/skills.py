"""`mnema skill`, `dream`, `canary` and `suppress`."""

import os
from collections.abc import Iterator
from typing import Any

import click

from mnema import text
from mnema.cli import door
from mnema.cli.notes import cued
from mnema.features.learning import canaries, exporting, skills
from mnema.features.learning import dream as dreaming
from mnema.features.notes.cues import Cues
from mnema.model import moves
from mnema.model.items import short
from mnema.model.moves import MOVES
from mnema.project import citing


@click.group()
def skill() -> None:
    """Create, adopt, list and export skills."""


@skill.command()
@click.argument("name")
@click.option("--body", metavar="TEXT", help="The way of working.")
@click.option("--revises", metavar="ID", help="The skill that this is a new version of.")
@cued
@door.long_text
@door.scope(None, "The tree to write to; public for a person, private for an agent.")
@door.writes
def create(
    name: str,
    body: str | None,
    revises: str | None,
    stdin: bool,
    body_file: str | None,
    scope: str | None,
    which: str | None,
    as_json: bool,
    **cues: Any,
) -> None:
    """Propose a skill."""
    said = door.body(body, stdin, body_file)
    result = skills.create(
        door.project(),
        door.actor(which),
        name,
        said,
        Cues(**cues),
        revises=revises,
        scope=scope,
        cwd=os.getcwd(),
    )
    door.emit(result, as_json, door.written)


@skill.command()
@click.argument("action", type=click.Choice(list(MOVES["skill"])))
@click.argument("id")
@click.option("--note", help="Why; to review, adopt or reject.")
@click.option("--reason", help="Why; to deprecate.")
@door.writes
def move(
    action: str, id: str, note: str | None, reason: str | None, which: str | None, as_json: bool
) -> None:
    """Move a skill. Adopting runs the evaluation gate."""
    door.emit(
        skills.move(door.project(), door.actor(which), action, id, note, reason),
        as_json,
        door.written,
    )


@skill.command("list")
@click.option("--state", type=click.Choice(moves.states("skill")), help="Only this state.")
@door.as_json
def listing(state: str | None, as_json: bool) -> None:
    """List the skills."""
    found = skills.listing(door.project(), state)
    rows = [(each.label, each.standing, each.name) for each in found.skills]
    door.emit(found, as_json, lambda _: door.table(rows) or ["No skills."])


@skill.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--out", metavar="DIR", help=f"Where to write; {exporting.FOLDER} by default.")
@door.as_json
def export(ids: tuple[str, ...], out: str | None, as_json: bool) -> None:
    """Write adopted skills as Agent Skills folders."""
    found = exporting.export(door.project(), ids, out)
    lines = [f"wrote {each}" for each in found.files] + [
        f"removed {each}" for each in found.removed
    ]
    door.emit(found, as_json, lambda _: lines or ["No skill is adopted."])


@skill.command()
@click.argument("id")
@door.as_json
def provenance(id: str, as_json: bool) -> None:
    """Show a skill's sources, earlier versions and evaluation."""
    door.emit(exporting.provenance(door.project(), id), as_json, _provenance)


@click.command()
@click.option("--dry-run", is_flag=True, help="Only show what would be proposed.")
@door.writes
def dream(dry_run: bool, which: str | None, as_json: bool) -> None:
    """Turn corrections that repeat into proposed skills."""
    door.emit(dreaming.dream(door.project(), door.actor(which), dry_run), as_json, _dreamt)


@click.command()
@click.argument("id")
@click.option("--reason", required=True, help="Why.")
@door.writes
def suppress(id: str, reason: str, which: str | None, as_json: bool) -> None:
    """Take a note out of recall, if the evaluation gate agrees."""
    door.emit(skills.suppress(door.project(), door.actor(which), id, reason), as_json, door.written)


@click.group()
def canary() -> None:
    """Say what must keep coming back, whatever is learnt."""


@canary.command()
@click.argument("id")
@click.option("--prompt", help="This prompt must bring it back.")
@click.option("--path", help="A write to this path must.")
@click.option("--command", help="This command must.")
@door.scope(None, "The tree to write to, if not the item's.")
@door.writes
def add(
    id: str, scope: str | None, which: str | None, as_json: bool, **triggers: str | None
) -> None:
    """Add a canary for an item."""
    door.emit(
        canaries.add(door.project(), door.actor(which), id, triggers, os.getcwd(), scope),
        as_json,
        door.written,
    )


@canary.command()
@click.argument("id")
@click.option("--reason", required=True, help="Why.")
@door.writes
def remove(id: str, reason: str, which: str | None, as_json: bool) -> None:
    """Remove your canaries for an item."""
    door.emit(canaries.remove(door.project(), door.actor(which), id, reason), as_json, door.written)


@canary.command("list")
@door.as_json
def watched(as_json: bool) -> None:
    """List the canaries, and whether each passes."""
    found = canaries.listing(door.project())
    states = {True: "passes", False: "FAILS", None: "dormant"}
    rows = [(states[each.passes], each.label, each.kind, each.trigger) for each in found.canaries]
    door.emit(found, as_json, lambda _: door.table(rows) or ["No canaries, beyond the guards."])


def _provenance(found: exporting.Provenance) -> Iterator[str]:
    yield door.Heading(
        text.line(f"{found.skill.label} {found.skill.name} ({found.skill.standing})")
    )
    yield from (f"  from {citing.cite(each)}" for each in found.sources)
    yield from (
        f"  revises {text.line(f'{each.label} {each.name}')} ({each.state})"
        for each in found.revises
    )
    yield from (f"  evaluated: {text.line(text.to_json(each))}" for each in found.reports)


def _dreamt(found: dreaming.Dream) -> Iterator[str]:
    for each in found.proposals:
        done = f"Proposed {short(each.id)}" if each.id else "Would propose"
        yield door.Heading(
            f'{done} "{text.line(each.name)}" ({each.scope}), from {len(each.sources)} corrections'
        )
        yield from door.block(each.body)
    yield from (f'Held back "{text.line(each.name)}": {each.held}' for each in found.held)
    yield "Next: mnema review" if any(each.id for each in found.proposals) else "Nothing was added."
