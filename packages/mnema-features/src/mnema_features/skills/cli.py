"""`mnema skill`, `dream` and `suppress`."""

import os
from collections.abc import Iterator
from typing import Any

import click

from mnema.sdk import cli, moves, short, text, wording
from mnema_features.recall.cues import Cues
from mnema_features.recall.options import cued
from mnema_features.skills import MIN_CORRECTIONS, exporting, permissions, skills
from mnema_features.skills.dream import Dream, consolidate
from mnema_features.skills.provenance import Provenance, provenance_of
from mnema_features.work.options import as_needed


@click.group()
def skill() -> None:
    """Create, adopt, list and export skills."""


@skill.command()
@click.argument("name")
@click.option("--body", metavar="TEXT", help="The way of working.")
@click.option("--revises", metavar="ID", help="The skill that this is a new version of.")
@cued
@cli.long_text
@cli.scope(None, "The tree to write to; public for a person, private for an agent.")
@cli.writes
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
    said = cli.body(body, stdin, body_file)
    project, actor, cwd = cli.project(), cli.actor(which), os.getcwd()
    result = skills.create(project, actor, name, said, Cues(**cues), cwd, scope, revises)
    cli.emit(result, as_json, cli.written)


@skill.command()
@click.argument("action", type=click.Choice(list(moves.MOVES["skill"])))
@click.argument("id")
@click.option("--note", help="Why; to review, adopt or reject.")
@click.option("--reason", help="Why; to deprecate.")
@cli.writes
@cli.person_only(permissions.move_command)
def move(
    action: str, id: str, note: str | None, reason: str | None, which: str | None, as_json: bool
) -> None:
    """Move a skill. Adopting runs the evaluation gate."""
    proofs = as_needed("skill", action, {"note": note, "reason": reason})
    result = skills.move(cli.project(), cli.actor(which), action, id, **proofs)
    cli.emit(result, as_json, cli.written)


@skill.command("list")
@click.option("--state", type=click.Choice(moves.states("skill")), help="Only this state.")
@cli.as_json
def list_skills(state: str | None, as_json: bool) -> None:
    """List the skills."""
    found = skills.list_skills(cli.project(), state)
    rows = [(row.label, row.standing, row.name) for row in found.skills]
    lines = cli.table(rows, headers=("Skill", "Standing", "Name"))
    cli.emit(found, as_json, lambda _: lines or ["No skills."])


@skill.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--out", metavar="DIR", help=f"Where to write; {exporting.FOLDER} by default.")
@cli.as_json
def export(ids: tuple[str, ...], out: str | None, as_json: bool) -> None:
    """Write adopted skills as Agent Skills folders."""
    found = exporting.export(cli.project(), ids, out)
    lines = [f"wrote {file}" for file in found.files]
    lines += [f"removed {file}" for file in found.removed]
    cli.emit(found, as_json, lambda _: lines or ["No skill is adopted."])


@skill.command()
@click.argument("id")
@cli.as_json
def provenance(id: str, as_json: bool) -> None:
    """Show a skill's sources, earlier versions and evaluation."""
    cli.emit(provenance_of(cli.project(), id), as_json, _provenance_lines)


@click.command()
@click.option("--dry-run", is_flag=True, help="Only show what would be proposed.")
@cli.writes
def dream(dry_run: bool, which: str | None, as_json: bool) -> None:
    """Turn corrections that repeat into proposed skills."""
    cli.emit(consolidate(cli.project(), cli.actor(which), dry_run), as_json, _dream_lines)


@click.command()
@click.argument("id")
@click.option("--reason", required=True, help="Why.")
@cli.writes
def suppress(id: str, reason: str, which: str | None, as_json: bool) -> None:
    """Take a note out of recall, if the evaluation gate agrees."""
    cli.emit(skills.suppress(cli.project(), cli.actor(which), id, reason), as_json, cli.written)


def _provenance_lines(found: Provenance) -> Iterator[str]:
    yield cli.Heading(text.line(f"{found.skill.label} {found.skill.name} ({found.skill.standing})"))
    yield from (f"  from {wording.cite(source)}" for source in found.sources)
    for old in found.revises:
        yield f"  revises {text.line(f'{old.label} {old.name}')} ({old.state})"
    yield from (f"  evaluated: {text.line(text.to_json(report))}" for report in found.reports)


def _dream_lines(found: Dream) -> Iterator[str]:
    for new in found.proposals:
        done = f"Proposed {short(new.id)}" if new.id else "Would propose"
        named = f'"{text.line(new.name)}" ({new.scope})'
        yield cli.Heading(f"{done} {named}, from {len(new.sources)} corrections")
        yield from cli.block(new.body, markdown=True)
    yield from (f'Held back "{text.line(new.name)}": {new.held}' for new in found.held)
    if not found.proposals and not found.held:
        yield f"A skill takes {MIN_CORRECTIONS} corrections that are alike and in no skill yet."
    yield "Next: mnema review" if any(new.id for new in found.proposals) else "Nothing was added."
