"""`mnema search` and `mnema recall`."""

from typing import Any

import click

from mnema.sdk import cli, text
from mnema_features.recall.options import ANY_TEXT, include_raw
from mnema_features.recall.permissions import check_raw
from mnema_features.search import search as searching


@click.command(context_settings=ANY_TEXT)
@click.argument("term", nargs=-1)
@click.option("--kind", type=click.Choice(searching.KINDS), help="Only this kind.")
@click.option("--state", help="Only entries in this state.")
@click.option("--from", "since", metavar="DATE", help="Written on or after.")
@click.option("--to", "until", metavar="DATE", help="Written on or before.")
@click.option("--limit", type=int, default=20, show_default=True, help="How many, up to 200.")
@cli.scope(None, "Only this tree.")
@include_raw
@cli.as_of
@cli.as_json
@cli.person_only(check_raw)
def search(term: tuple[str, ...], as_of: str | None, as_json: bool, **filters: Any) -> None:
    """Search the record. Any text is a valid query."""
    found = searching.search(cli.project().as_of(as_of), searching.Query(" ".join(term), **filters))
    cli.emit(found, as_json, _results)


def _results(found: searching.Results) -> list[str]:
    rows = [
        (e.label, e.kind, e.standing, text.line(e.text.replace("\n", " / "), 110))
        for e in found.results
    ]
    return cli.table(rows) or ["Nothing matches."]
