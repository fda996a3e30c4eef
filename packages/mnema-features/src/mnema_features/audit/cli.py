"""`mnema refs` and `audit`."""

import click

from mnema.sdk import cli, text
from mnema_features.audit import refs as graph
from mnema_features.audit.accountability import Accountability, accountability
from mnema_features.audit.antipatterns import Antipatterns, antipatterns
from mnema_features.audit.exposure import Exposure, exposure
from mnema_features.keys import people


@click.command()
@click.argument("id")
@click.option(
    "--direction",
    type=click.Choice(graph.DIRECTIONS),
    default="both",
    show_default=True,
    help="Follow what it points at (out), or what points at it (in).",
)
@click.option("--depth", type=int, default=1, show_default=True, help="How many steps.")
@cli.as_json
def refs(id: str, direction: str, depth: int, as_json: bool) -> None:
    """Show what an entry points at, and what points at it."""
    cli.emit(graph.refs(cli.project(), id, direction, depth), as_json, _refs)


@click.group()
def audit() -> None:
    """Report on authorship, worrying patterns and credentials."""


@audit.command("accountability")
@click.option("--from", "since", metavar="ISO", help="From this date or time.")
@click.option("--to", "until", metavar="ISO", help="Up to and including this date or time.")
@click.option("--who", metavar="IDENTITY", help="Only this person; the start of the id will do.")
@click.option("--which", metavar="AGENT", help="Only this agent.")
@cli.as_json
def authors(
    since: str | None, until: str | None, who: str | None, which: str | None, as_json: bool
) -> None:
    """Count what each person and agent wrote."""
    cli.emit(accountability(cli.project(), since, until, who, which), as_json, _authors)


@audit.command("antipatterns")
@cli.as_json
def patterns(as_json: bool) -> None:
    """List what deserves a second look, such as reopened tasks."""
    cli.emit(antipatterns(cli.project(), cli.actor()), as_json, _patterns)


@audit.command("exposure")
@cli.as_json
def exposed(as_json: bool) -> None:
    """Name the entries that hold a credential, without printing it."""
    cli.emit(exposure(cli.project()), as_json, _exposed)


def _refs(found: graph.Refs) -> list[str]:
    names = {node.id: f'{node.label} "{text.line(node.title, 40)}"' for node in found.nodes}
    rows = [
        [text.line(each, 100) for each in (names.get(subject, subject), rel, names.get(to, to))]
        for subject, rel, to, _ in found.edges
    ]
    more = [f"Stopped at {graph.MOST} references."] if found.truncated else []
    return cli.table(rows) + more or ["No references."]


def _authors(found: Accountability) -> list[str]:
    lines: list[str] = []
    for each in found.writers:
        agent = f"agent {text.line(each.which, 40)}" if each.which else "in person"
        span = f"{text.count(each.events, 'event')}, {each.first[:10]} to {each.last[:10]}"
        lines.append(cli.Heading(f"{people.label(each.who, each.who_name)}, {agent}: {span}"))
        lines += cli.table(((kind, f"{n:,}") for kind, n in each.kinds.items()), "    ")
    return lines + _more(found.omitted) or ["No event matches."]


def _patterns(found: Antipatterns) -> list[str]:
    rows = [(e.pattern, e.label, text.line(e.title, 50), e.detail) for e in found.findings]
    return cli.table(rows) + _more(found.omitted) or ["Nothing stands out."]


def _exposed(found: Exposure) -> list[str]:
    if not found.advice:
        return [f"No credential of a known class in {text.count(found.scanned, 'event')}."]
    rows = [(e.scope, e.id, e.kind, e.field, e.credential) for e in found.findings]
    return [*cli.table(rows), *_more(found.omitted), found.advice]


def _more(omitted: int) -> list[str]:
    return [f"and {omitted:,} more"] if omitted else []
