"""`mnema refs` and `mnema audit`."""

import click

from mnema.sdk import cli, text
from mnema_features.audit import refs
from mnema_features.audit.accountability import Accountability, accountability
from mnema_features.audit.antipatterns import Antipatterns, antipatterns
from mnema_features.audit.exposure import Exposure, exposure
from mnema_features.keys import people


@click.command("refs")
@click.argument("id")
@click.option(
    "--direction",
    type=click.Choice(refs.DIRECTIONS),
    default="both",
    show_default=True,
    help="Follow what it points at (out), or what points at it (in).",
)
@click.option("--depth", type=int, default=1, show_default=True, help="How many steps.")
@cli.as_json
def show_refs(id: str, direction: str, depth: int, as_json: bool) -> None:
    """Show what an entry points at, and what points at it."""
    cli.emit(refs.refs(cli.project(), id, direction, depth), as_json, _refs)


@click.group()
def audit() -> None:
    """Report on authorship, worrying patterns and credentials."""


@audit.command("accountability")
@click.option("--from", "since", metavar="ISO", help="From this date or time.")
@click.option("--to", "until", metavar="ISO", help="Up to and including this date or time.")
@click.option("--who", metavar="IDENTITY", help="Only this person; the start of the id will do.")
@click.option("--which", metavar="AGENT", help="Only this agent.")
@cli.as_json
def audit_accountability(
    since: str | None, until: str | None, who: str | None, which: str | None, as_json: bool
) -> None:
    """Count what each person and agent wrote."""
    cli.emit(accountability(cli.project(), since, until, who, which), as_json, _accountability)


@audit.command("antipatterns")
@cli.as_json
def audit_antipatterns(as_json: bool) -> None:
    """List what deserves a second look, such as reopened tasks."""
    cli.emit(antipatterns(cli.project(), cli.actor()), as_json, _antipatterns)


@audit.command("exposure")
@cli.as_json
def audit_exposure(as_json: bool) -> None:
    """Name the entries that hold a credential, without printing it."""
    cli.emit(exposure(cli.project()), as_json, _exposure)


def _refs(found: refs.Refs) -> list[str]:
    names = {node.id: f'{node.label} "{text.line(node.title, 40)}"' for node in found.nodes}
    rows = []
    for edge in found.edges:
        cells = names.get(edge.subject, edge.subject), edge.rel, names.get(edge.target, edge.target)
        rows.append([text.line(cell, 100) for cell in cells])
    more = [f"Stopped at {refs.MAX_EDGES} references."] if found.truncated else []
    return cli.table(rows, headers=("From", "Relation", "To")) + more or ["No references."]


def _accountability(found: Accountability) -> list[str]:
    lines: list[str] = []
    for writer in found.writers:
        agent = f"agent {text.line(writer.which, 40)}" if writer.which else "in person"
        span = f"{text.count(writer.events, 'event')}, {writer.first[:10]} to {writer.last[:10]}"
        lines.append(cli.Heading(f"{people.label(writer.who, writer.who_name)}, {agent}: {span}"))
        lines += cli.table(((kind, f"{count:,}") for kind, count in writer.kinds.items()), "    ")
    return lines + _more(found.omitted) or ["No event matches."]


def _antipatterns(found: Antipatterns) -> list[str]:
    rows = [
        (hit.pattern, hit.label, text.line(hit.title, 50), hit.detail) for hit in found.findings
    ]
    return cli.table(rows, headers=("Pattern", "Entry", "Title", "Detail")) + _more(
        found.omitted
    ) or ["Nothing stands out."]


def _exposure(found: Exposure) -> list[str]:
    if not found.advice:
        return [f"No credential of a known class in {text.count(found.scanned, 'event')}."]
    rows = [
        (leak.scope, leak.id, leak.kind, leak.field, leak.credential) for leak in found.findings
    ]
    return [
        *cli.table(rows, headers=("Tree", "Id", "Event", "Field", "Credential")),
        *_more(found.omitted),
        found.advice,
    ]


def _more(omitted: int) -> list[str]:
    return [f"and {omitted:,} more"] if omitted else []
