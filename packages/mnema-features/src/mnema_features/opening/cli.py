"""`mnema brief`, and `mnema decision pin` and `unpin`."""

import click

from mnema.sdk import MnemaError, cli
from mnema_features.opening import budget, permissions, settings

decision_ids = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.command()
@click.option(
    "--set-budget",
    type=int,
    metavar="TOKENS",
    help=f"Keep every opening within this, from {budget.MIN_TOKENS} to {budget.MAX_TOKENS}.",
)
@cli.scope(None, "The tree to set the budget in, if not the public one.")
@cli.as_of
@cli.as_json
@cli.person_only(permissions.brief_command)
def brief(set_budget: int | None, scope: str | None, as_of: str | None, as_json: bool) -> None:
    """Print the opening that a session receives, or set its budget."""
    from mnema_features.opening.brief import brief

    if set_budget is not None:
        if as_of:
            raise MnemaError("a budget is set from now on; leave out --as-of")
        project = cli.project()
        result = settings.set_budget(project, cli.actor(), set_budget, scope or project.main_scope)
        cli.emit(result, as_json, cli.written)
    elif scope:
        raise MnemaError("an opening draws on every tree; give --scope only with --set-budget")
    else:
        found = brief(cli.project().as_of(as_of))
        cli.emit(found, as_json, lambda _: [found.text or "The opening is switched off."])


@click.command()
@decision_ids
@cli.writes
@cli.person_only("Pinning a decision")
def pin(ids: tuple[str, ...], which: str | None, as_json: bool) -> None:
    """Put decisions first in every opening."""
    cli.emit(settings.pin(cli.project(), cli.actor(which), ids), as_json, _lines)


@click.command()
@decision_ids
@cli.writes
@cli.person_only("Unpinning a decision")
def unpin(ids: tuple[str, ...], which: str | None, as_json: bool) -> None:
    """Take the pins off decisions, whoever put them there."""
    cli.emit(settings.unpin(cli.project(), cli.actor(which), ids), as_json, _lines)


def _lines(done: settings.Pinned) -> list[str]:
    return [line for result in done.decisions for line in cli.written(result)]
