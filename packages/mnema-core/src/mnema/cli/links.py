"""`mnema link` and `mnema unlink`."""

import os

import click

from mnema.cli import door
from mnema.features import links


@click.command()
@click.argument("subject")
@click.argument("target")
@click.option("--rel", required=True, help=f"The relation, such as {', '.join(links.KNOWN)}.")
@door.scope(None, "The tree to write to, if not the subject's.")
@door.writes
def link(
    subject: str, target: str, rel: str, scope: str | None, which: str | None, as_json: bool
) -> None:
    """Give a rule an address, or relate two entries."""
    result = links.link(door.project(), door.actor(which), subject, target, rel, os.getcwd(), scope)
    door.emit(result, as_json, door.written)


@click.command()
@click.argument("subject")
@click.argument("target")
@click.option("--rel", required=True, help="The link's relation.")
@click.option("--reason", required=True, help="Why.")
@door.writes
def unlink(
    subject: str, target: str, rel: str, reason: str, which: str | None, as_json: bool
) -> None:
    """Retract a link of your own."""
    result = links.unlink(
        door.project(), door.actor(which), subject, target, rel, reason, os.getcwd()
    )
    door.emit(result, as_json, door.written)
