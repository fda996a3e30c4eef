"""`mnema decision show`. Every `decision` command loads this, so keep it light."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from mnema.sdk import cli
from mnema_features.decisions.options import selecting
from mnema_features.decisions.selection import select

if TYPE_CHECKING:
    from mnema_features.history.history import ShownDecisions


@click.command()
@selecting("Every decision of this project.")
@cli.as_of
@cli.as_json
def show(ids: tuple[str, ...], every: bool, as_of: str | None, as_json: bool) -> None:
    """Show decisions in full, with their links and history."""
    from mnema_features.history import history

    project, actor = cli.project().as_of(as_of), cli.actor()
    chosen = select(project, ids, every).chosen
    found = history.ShownDecisions([history.open_entry(project, actor, item.id) for item in chosen])
    cli.emit(found, as_json, _lines)


def _lines(found: "ShownDecisions") -> Iterator[str]:
    from mnema_features.history.cli import shown_lines

    for number, shown in enumerate(found.decisions):
        if number:
            yield from ("", "")
        yield from shown_lines(shown)
    if not found.decisions:
        yield "No decisions."
