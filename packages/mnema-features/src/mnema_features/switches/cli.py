"""`mnema switch`."""

import click

from mnema.sdk import cli
from mnema_features.switches import permissions, switches


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
@click.argument("channel", required=False)
@click.option("--reason", help="Why.")
@cli.scope("public")
@cli.writes
@cli.person_only(permissions.switch_command)
def switch(
    state: str | None,
    channel: str | None,
    reason: str | None,
    scope: str,
    which: str | None,
    as_json: bool,
) -> None:
    """List the channels, or switch one on or off."""
    if not state:
        cli.emit(switches.listing(cli.project()), as_json, _listing)
    elif not channel:
        raise click.UsageError("Name the channel; `mnema switch` lists them.")
    else:
        on = state == "on"
        result = switches.switch(cli.project(), cli.actor(which), channel, on, reason, scope)
        cli.emit(result, as_json, cli.written)


def _listing(found: switches.Channels) -> list[str]:
    rows = [(row.channel, "on" if row.on else "off", row.about) for row in found.channels]
    return cli.table(rows, headers=("Channel", "State", "What it is"))
