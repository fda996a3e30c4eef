"""`mnema review` and `mnema promote`."""

import click

from mnema.sdk import cli
from mnema_features.review import permissions, promotion
from mnema_features.review.review import waiting_items
from mnema_features.review.walk import Walk


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Only list what waits, as JSON.")
@cli.person_only(permissions.review_command)
def review(as_json: bool) -> None:
    """Go through proposals and what agents wrote, one key each."""
    if as_json:
        cli.emit(waiting_items(cli.project()), as_json, lambda _: ())
    else:
        Walk(cli.project(), cli.actor()).run()


@click.command()
@click.argument("id")
@cli.writes
@cli.person_only("Promoting")
def promote(id: str, which: str | None, as_json: bool) -> None:
    """Share a private note, correction, skill or decision with the team."""
    cli.emit(promotion.promote(cli.project(), cli.actor(which), id), as_json, cli.written)
