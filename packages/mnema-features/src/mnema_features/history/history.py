"""Reads one entry in full, and the events behind it."""

from collections.abc import Callable
from typing import Any

from attrs import evolve, field, frozen

from mnema.sdk import WITHHELD, Actor, Entry, Item, Link, Project, Tree, lint, lookup, moves
from mnema.sdk.results import INLINE, AboutItem
from mnema_features.history import amendments
from mnema_features.history.opened import note_opened
from mnema_features.keys import people

# An event's rank opens with its time, in this many bytes.
RANK_TIME_BYTES = 9


@frozen
class Event(AboutItem):
    """A signed event. In one entry's own history, it does not repeat the entry's description."""

    at: str
    kind: str
    subject: str
    label: str | None
    who: str
    who_name: str | None
    which: str | None
    payload: dict[str, Any]
    scope: str
    hash: str


@frozen
class Timeline(AboutItem):
    """Events, oldest first: those of one entry, or of the whole project."""

    events: list[Event]


@frozen
class Relative(AboutItem):
    """A decision that replaces the one shown, or that it replaces."""

    id: str
    label: str
    title: str
    state: str


@frozen
class Shown:
    """An entry in full. Its JSON has the entry's own fields at the top."""

    item: Item = field(metadata=INLINE)
    links: list[Link]
    replaces: list[Relative]
    replaced_by: Relative | None
    history: list[Event]
    amendments: list[amendments.Amendment]


@frozen
class ShownDecisions:
    """Decisions in full, in the order in which they were named."""

    decisions: list[Shown]


def show(project: Project, name: str) -> Shown:
    """An entry with its links, its successor and predecessors, and its history."""
    item = lookup.find(project, name)
    successor = project.item(item.superseded_by, item.scope) if item.superseded_by else None
    return Shown(
        item=item,
        links=project.links(item.id),
        replaces=[_relative(old) for old in project.tree(item.scope).items(superseded_by=item.id)],
        replaced_by=_relative(successor) if successor else None,
        history=events_of(project, item),
        amendments=amendments.of(project, item),
    )


def open_entry(project: Project, actor: Actor, name: str) -> Shown:
    """`show`, which also counts an agent's read for `mnema stats`."""
    shown = show(project, name)
    note_opened(project, actor, shown.item)
    return shown


def timeline(project: Project, name: str | None = None, limit: int = 50) -> Timeline:
    """An entry's events, or the project's newest."""
    if name:
        item = lookup.find(project, name)
        return Timeline(events_of(project, item), item=item)
    newest = events(project.require(), lambda tree: tree.events.timeline(limit=limit))
    own = [event for event in newest if event.item or not moves.is_stand_in(event.subject)]
    return Timeline(own[-limit:])


def events_of(project: Project, item: Item) -> list[Event]:
    """One entry's history, oldest first."""
    own = events(project, lambda tree: tree.events.timeline(item.id))
    return [evolve(event, item=None) for event in own]


def events(project: Project, ranked: Callable[[Tree], list[tuple[bytes, Entry]]]) -> list[Event]:
    """The events that `ranked` picks from each tree, merged by time."""
    found, names = [], people.everyone(project)
    for position, tree in enumerate(project.trees()):
        for rank, entry in ranked(tree):
            event = _event(project, entry, tree.scope, names.get(entry.who))
            found.append(((rank[:RANK_TIME_BYTES], position, rank), event))
    return [event for _, event in sorted(found, key=lambda pair: pair[0])]


def _event(project: Project, entry: Entry, scope: str, who_name: str | None) -> Event:
    rule = entry.payload.get("rule") if entry.kind.startswith("channel.") else None
    item = project.item(rule or entry.subject, scope)
    flags = item.flags if item else ""
    # An imported text may have left quarantine by an amendment, and its events still hold it.
    unread = (entry.which or "imported" in flags) and "reviewed" not in flags
    suspect = "quarantined" in flags or unread
    return Event(
        item=item,
        at=entry.at,
        kind=entry.kind,
        subject=entry.subject,
        label=item.label if item else None,
        who=entry.who,
        who_name=who_name,
        which=entry.which,
        payload=_screened(entry.payload) if suspect and not project.raw else entry.payload,
        scope=scope,
        hash=entry.hash,
    )


def _screened(value: Any) -> Any:
    """A payload with every text that reads as an injection withheld."""
    if isinstance(value, dict):
        return {key: _screened(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_screened(inner) for inner in value]
    return WITHHELD if isinstance(value, str) and lint.injection_reason(value) else value


def _relative(item: Item) -> Relative:
    return Relative(item=item, id=item.id, label=item.label, title=item.title, state=item.state)
