"""`mnema decision show`."""

from collections.abc import Iterator

import click
from attrs import frozen

from mnema.sdk import cli
from mnema_features.decisions.options import selecting
from mnema_features.decisions.selection import select
from mnema_features.history import history
from mnema_features.history.cli import shown_lines


@frozen
class ShownDecisions:
    """Decisions in full, in the order in which they were named."""

    decisions: list[history.Shown]


@click.command()
@selecting("Every decision of this project.")
@cli.as_of
@cli.as_json
def show(ids: tuple[str, ...], every: bool, as_of: str | None, as_json: bool) -> None:
    """Show decisions in full, with their links and history."""
    project, actor = cli.project().as_of(as_of), cli.actor()
    chosen = select(project, ids, every).chosen
    found = ShownDecisions([history.open_entry(project, actor, item.id) for item in chosen])
    cli.emit(found, as_json, _lines)


def _lines(found: ShownDecisions) -> Iterator[str]:
    for number, shown in enumerate(found.decisions):
        if number:
            yield from ("", "")
        yield from shown_lines(shown)
    if not found.decisions:
        yield "No decisions."
