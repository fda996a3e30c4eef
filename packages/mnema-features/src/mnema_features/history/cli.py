"""`mnema show`, `timeline` and `brief`."""

from collections.abc import Iterator

import click

from mnema.sdk import cli, text
from mnema_features.history import history
from mnema_features.keys import people


@click.command()
@click.argument("id")
@cli.as_of
@cli.as_json
def show(id: str, as_of: str | None, as_json: bool) -> None:
    """Show an entry, its links and its history."""
    cli.emit(history.show(cli.project().as_of(as_of), id), as_json, _shown)


@click.command()
@click.argument("id", required=False)
@click.option(
    "--limit", type=click.IntRange(1, 10**9), default=50, show_default=True, help="How many."
)
@cli.as_json
def timeline(id: str | None, limit: int, as_json: bool) -> None:
    """List an entry's events, or the project's newest."""
    cli.emit(
        history.timeline(cli.project(), id, limit), as_json, lambda found: events(found.events)
    )


def _shown(shown: history.Shown) -> Iterator[str]:
    item = shown.item
    yield cli.Heading(text.line(f"{item.label} {item.title}"))
    yield text.line(f"{item.kind}, {shown.standing}; id {item.id}")
    if item.valid_from or item.valid_until:
        yield f"valid from {item.valid_from or 'the start'} until {item.valid_until or 'retired'}"
    for heading, said in (
        ("Why" if item.adr else "Text", item.body),
        ("Turned down", item.alternatives),
        ("When" if item.kind == "correction" else "About", item.about),
    ):
        if said:
            yield from ("", cli.Heading(heading), *cli.block(said))
    related = [f"replaces {each.label} {each.title}" for each in shown.replaces]
    if shown.replaced_by:
        related.append(f"replaced by {shown.replaced_by.label} {shown.replaced_by.title}")
    related += dict.fromkeys(
        cli.registry().effect(link.rel, link.target)
        + " (not in force)" * (link.rel in cli.registry().rule_rels() and not item.in_force)
        for link in shown.links
    )
    if related:
        yield from ("", cli.Heading("Links"), *(f"    {text.line(each)}" for each in related))
    yield from ("", cli.Heading("History"), *events(shown.history, "    "))


def events(listed: list[history.Event], indent: str = "") -> list[str]:
    rows = [
        (
            e.at[:16].replace("T", " "),
            e.which or people.label(e.who, e.who_name),
            e.label or "",
            _what(e),
        )
        for e in listed
    ]
    return cli.table(rows, indent)


def _what(event: history.Event) -> str:
    get, noun, verb = event.payload.get, *event.kind.partition(".")[::2]
    if verb == "transitioned" and isinstance(fields := get("fields", {}), dict):
        said = "; ".join(str(each) for each in fields.values())
        return f"{get('to')}: {text.line(said, 200)}" if said else str(get("to"))
    if event.kind == "knowledge.linked":
        return cli.registry().effect(event.payload["rel"], event.payload["target"])
    if event.kind == "channel.switched":
        return f"switched {event.subject} {'on' if get('on') else 'off'}"
    about = (
        get(key) for key in ("rel", "target", "path", "title", "name", "content", "text", "reason")
    )
    detail = " ".join(str(each) for each in about if each)
    return f"{noun} {verb}: {text.line(detail, 100)}" if detail else f"{noun} {verb}"
