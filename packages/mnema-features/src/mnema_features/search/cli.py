"""`mnema search`."""

from typing import Any

import click

from mnema.sdk import cli, text
from mnema_features.recall.options import ANY_TEXT, include_raw
from mnema_features.recall.permissions import check_raw
from mnema_features.search.search import KINDS, Query, SearchResult, SearchResults, search_record


@click.command(context_settings=ANY_TEXT)
@click.argument("term", nargs=-1)
@click.option("--kind", type=click.Choice(KINDS), help="Only this kind.")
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
    found = search_record(cli.project().as_of(as_of), Query(" ".join(term), **filters))
    cli.emit(found, as_json, _lines)


def _lines(found: SearchResults) -> list[str]:
    rows = [
        (match.label, match.kind, match.standing, text.line(_gist(match), 110))
        for match in found.results
    ]
    return cli.table(rows, headers=("Entry", "Kind", "Standing", "Text")) or ["Nothing matches."]


def _gist(match: SearchResult) -> str:
    item = match.item
    has_rule = item and item.rule not in (None, item.title)
    return f"{item.title} / {item.rule}" if item and has_rule else match.text.replace("\n", " / ")
