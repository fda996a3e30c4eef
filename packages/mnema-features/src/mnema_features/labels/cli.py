"""`mnema decision renumber`. Every `decision` command loads this, so keep it light."""

import click

from mnema.sdk import cli
from mnema_features.mending import named_agent


@click.command()
@click.argument("id")
@click.option("--to", metavar="NUMBER", help="A free number, instead of the next.")
@cli.writes
@cli.person_only(named_agent.required)
def renumber(id: str, to: str | None, which: str | None, as_json: bool) -> None:
    """Settle a label that two branches both used.

    Given the shared label, it moves the decision that came last to the default branch.
    """
    from mnema_features.labels import renumbering

    cli.emit(renumbering.renumber(cli.project(), cli.actor(which), id, to), as_json, cli.written)
