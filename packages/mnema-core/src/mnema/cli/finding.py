"""`mnema search` and `mnema recall`."""

from collections.abc import Iterator
from typing import Any

import click

from mnema import text
from mnema.cli import door
from mnema.features import search as searching
from mnema.features.recall.preview import Preview, preview

ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def _persons_only(ctx: click.Context, option: click.Parameter, given: bool) -> bool:
    if given:
        door.actor().must_be_person("Reading quarantined text", "mnema review")
    return given


include_raw = click.option(
    "--include-raw", "raw", is_flag=True, callback=_persons_only, help="Include quarantined text."
)


@click.command(context_settings=ANY_TEXT)
@click.argument("term", nargs=-1)
@click.option("--kind", type=click.Choice(searching.KINDS), help="Only this kind.")
@click.option("--state", help="Only entries in this state.")
@click.option("--from", "since", metavar="DATE", help="Written on or after.")
@click.option("--to", "until", metavar="DATE", help="Written on or before.")
@click.option("--limit", type=int, default=20, show_default=True, help="How many, up to 200.")
@door.scope(None, "Only this tree.")
@include_raw
@door.as_of
@door.as_json
def search(term: tuple[str, ...], as_of: str | None, as_json: bool, **filters: Any) -> None:
    """Search the record. Any text is a valid query."""
    found = searching.search(
        door.project().as_of(as_of), searching.Query(" ".join(term), **filters)
    )
    door.emit(found, as_json, _results)


@click.command(context_settings=ANY_TEXT)
@click.argument("prompt")
@click.option("--explain", is_flag=True, help="Say why each item comes back.")
@include_raw
@door.as_json
def recall(prompt: str, explain: bool, raw: bool, as_json: bool) -> None:
    """Show what a prompt would bring back."""
    found = preview(door.project(), prompt, raw)
    door.emit(found, as_json, lambda _: _recalled(found, explain))


def _results(found: searching.Results) -> list[str]:
    rows = [
        (e.label, e.kind, e.standing, text.line(e.text.replace("\n", " / "), 110))
        for e in found.results
    ]
    return door.table(rows) or ["Nothing matches."]


def _recalled(found: Preview, explain: bool) -> Iterator[str]:
    for each in found.results:
        yield each.sent
        if explain:
            yield f"    because of {text.line('; '.join(each.reasons))} (score {each.score:.2f})"
    if not found.results:
        yield (
            "Nothing comes back."
            + " No cue matches, and nothing shares three rare words." * explain
        )
