"""`mnema switch`."""

import click

from mnema.cli import door
from mnema.features import switches


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
@click.argument("channel", required=False)
@click.option("--reason", help="Why.")
@door.scope("public")
@door.writes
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
        door.emit(switches.listing(door.project()), as_json, _listing)
    elif not channel:
        raise click.UsageError("Name the channel; `mnema switch` lists them.")
    else:
        result = switches.switch(
            door.project(), door.actor(which), channel, state == "on", reason, scope
        )
        door.emit(result, as_json, door.written)


def _listing(found: switches.Channels) -> list[str]:
    return door.table(
        (each.channel, "on" if each.on else "off", each.about) for each in found.channels
    )
