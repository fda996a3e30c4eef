"""`mnema link` and `mnema unlink`."""

import os

import click

from mnema.sdk import cli
from mnema_features.links import links


@click.command()
@click.argument("subject")
@click.argument("target")
@click.option("--rel", required=True, help=f"The relation, such as {', '.join(links.KNOWN)}.")
@cli.scope(None, "The tree to write to, if not the subject's.")
@cli.writes
def link(
    subject: str, target: str, rel: str, scope: str | None, which: str | None, as_json: bool
) -> None:
    """Give a rule an address, or relate two entries."""
    result = links.link(cli.project(), cli.actor(which), subject, target, rel, os.getcwd(), scope)
    cli.emit(result, as_json, cli.written)


@click.command()
@click.argument("subject")
@click.argument("target")
@click.option("--rel", required=True, help="The link's relation.")
@click.option("--reason", required=True, help="Why.")
@cli.writes
def unlink(
    subject: str, target: str, rel: str, reason: str, which: str | None, as_json: bool
) -> None:
    """Retract a link of your own."""
    result = links.unlink(
        cli.project(), cli.actor(which), subject, target, rel, reason, os.getcwd()
    )
    cli.emit(result, as_json, cli.written)
