"""`mnema canary`."""

import os

import click

from mnema.sdk import cli
from mnema_features.canaries import canaries


@click.group()
def canary() -> None:
    """Say what must keep coming back, whatever is learnt."""


@canary.command()
@click.argument("id")
@click.option("--prompt", help="This prompt must bring it back.")
@click.option("--path", help="A write to this path must.")
@click.option("--command", help="This command must.")
@cli.scope(None, "The tree to write to, if not the item's.")
@cli.writes
def add(
    id: str, scope: str | None, which: str | None, as_json: bool, **triggers: str | None
) -> None:
    """Add a canary for an item."""
    result = canaries.add(cli.project(), cli.actor(which), id, triggers, os.getcwd(), scope)
    cli.emit(result, as_json, cli.written)


@canary.command()
@click.argument("id")
@click.option("--reason", required=True, help="Why.")
@cli.writes
@cli.person_only("Removing a canary")
def remove(id: str, reason: str, which: str | None, as_json: bool) -> None:
    """Remove your canaries for an item."""
    cli.emit(canaries.remove(cli.project(), cli.actor(which), id, reason), as_json, cli.written)


@canary.command("list")
@cli.as_json
def list_canaries(as_json: bool) -> None:
    """List the canaries, and whether each passes."""
    found = canaries.list_canaries(cli.project())
    states = {True: "passes", False: "FAILS", None: "dormant"}
    rows = [(states[row.passes], row.label, row.kind, row.trigger) for row in found.canaries]
    lines = cli.table(rows, headers=("Result", "Entry", "Kind", "Trigger"))
    cli.emit(found, as_json, lambda _: lines or ["No canaries, beyond the guards."])
