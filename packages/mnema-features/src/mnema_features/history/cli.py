"""`mnema show` and `mnema timeline`."""

from collections.abc import Iterator

import click

from mnema.sdk import Item, Link, cli, moves, rels, text, wording
from mnema_features.history import history, proposed
from mnema_features.history.amendments import differences
from mnema_features.keys import linked, people
from mnema_features.links.stored import without_twins

# The fields of a payload that say what an event was about.
DETAILS = ("rel", "target", "path", "title", "name", "content", "text", "reason")
UNDONE = {"restore": "restored", "reopen": "proposed again"}


@click.command()
@click.argument("id")
@cli.as_of
@cli.as_json
def show(id: str, as_of: str | None, as_json: bool) -> None:
    """Show an entry, its links and its history."""
    shown = history.open_entry(cli.project().as_of(as_of), cli.actor(), id)
    cli.emit(shown, as_json, shown_lines)


@click.command()
@click.argument("id", required=False)
@click.option(
    "--limit", type=click.IntRange(1, 10**9), default=50, show_default=True, help="How many."
)
@cli.as_json
def timeline(id: str | None, limit: int, as_json: bool) -> None:
    """List an entry's events, or the project's newest."""
    found = history.timeline(cli.project(), id, limit)
    cli.emit(found, as_json, lambda _: events(found.events))


def shown_lines(shown: history.Shown) -> Iterator[str]:
    """An entry in full."""
    item = shown.item
    yield cli.Heading(text.line(f"{item.label} {item.title}"))
    state = slice(start := len(item.kind) + 2, start + len(item.state))
    yield cli.Line(text.line(f"{item.kind}, {wording.standing(item)}; id {item.id}"), state=state)
    if item.valid_from or item.valid_until:
        yield f"valid from {item.valid_from or 'the start'} until {item.valid_until or 'retired'}"
    for heading, said in (
        ("Rule", item.rule if item.rule != item.title else None),
        ("Why" if item.adr else "Text", item.body),
        ("Turned down", item.alternatives),
        ("When" if item.kind == "correction" else "About", item.about),
    ):
        if said:
            is_prose = item.kind != "correction" and heading not in ("Rule", "About")
            yield from ("", cli.Heading(heading), *cli.block(said, markdown=is_prose))
    related = [f"replaces {old.label} {old.title}" for old in shown.replaces]
    if shown.replaced_by:
        related.append(f"replaced by {shown.replaced_by.label} {shown.replaced_by.title}")
    related += dict.fromkeys(_effect(link, item) for link in without_twins(shown.links))
    if related:
        yield from ("", cli.Heading("Links"), *(f"    {text.line(line)}" for line in related))
    yield from ("", cli.Heading("History"), *events(shown.history, "    "))
    for amendment in shown.amendments:
        unseen = "" if amendment.counts else " (not applied: no person had it in view)"
        yield from ("", cli.Heading(f"Amended {amendment.field}, {amendment.at[:10]}{unseen}"))
        yield from (f"    {line}" for line in differences(amendment.before, amendment.after))


def _effect(link: Link, item: Item) -> str:
    if link.rel == rels.PROPOSES:
        return f"an agent proposes to {proposed.in_words(link.target)}; see `mnema review`"
    effect = cli.registry().effect(link.rel, link.target)
    is_rule = cli.registry().relation(link.rel).verdict != "none"
    return f"{effect} (not in force)" if is_rule and not item.in_force else effect


def events(listed: list[history.Event], indent: str = "") -> list[str]:
    """Events as a table: when, who, which entry, and what happened."""
    rows = []
    for event in listed:
        writer = event.which or people.label(event.who, event.who_name)
        rows.append((event.at[:16].replace("T", " "), writer, event.label or "", _what(event)))
    return cli.table(rows, indent, ("When", "Who", "Entry", "What"))


def _what(event: history.Event) -> str:
    get = event.payload.get
    noun, _, verb = event.kind.partition(".")
    if verb == "transitioned" and isinstance(fields := get("fields", {}), dict):
        why = "; ".join(map(str, fields.values()))
        reached = UNDONE.get(str(get("action")), get("to"))
        if moves.is_stand_in(get("by", "")):
            reached = moves.RETIRED
        return f"{reached}: {text.line(why, 200)}" if why else str(reached)
    if get("rel") == rels.PROPOSES:
        verb = "proposed" if event.kind == "knowledge.linked" else "settled the proposal"
        return f"{verb} to {proposed.in_words(event.payload['target'])}"
    if event.kind == "knowledge.linked":
        return cli.registry().effect(event.payload["rel"], event.payload["target"])
    if event.kind == "channel.switched":
        return f"switched {event.subject} {'on' if get('on') else 'off'}"
    if event.kind == linked.KIND:
        return linked.in_words(event.payload)
    if noun == "stack":
        return text.line(f"{verb} the stack {event.subject} {get('version')}", 200)
    detail = " ".join(str(get(key)) for key in DETAILS if get(key))
    return f"{noun} {verb}: {text.line(detail, 100)}" if detail else f"{noun} {verb}"
