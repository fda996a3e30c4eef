"""Reading one entry, and the events behind it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from attrs import field, frozen

from mnema.sdk import WITHHELD, Entry, Item, Link, Project, Tree, lint, lookup, wording
from mnema.sdk.results import INLINE
from mnema_features.keys import people


class Event(NamedTuple):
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


class Timeline(NamedTuple):
    events: list[Event]


class Relative(NamedTuple):
    id: str
    label: str
    title: str
    state: str


@frozen
class Shown:
    """An entry in full. Its JSON has the entry's own fields at the top."""

    item: Item = field(metadata=INLINE)
    standing: str
    links: list[Link]
    replaces: list[Relative]
    replaced_by: Relative | None
    history: list[Event]


def show(project: Project, name: str) -> Shown:
    item = lookup.find(project, name)
    successor = project.item(item.superseded_by, item.scope) if item.superseded_by else None
    replaced = project.tree(item.scope).items(superseded_by=item.id)
    return Shown(
        item,
        wording.standing(item),
        project.links(item.id),
        [_relative(each) for each in replaced],
        _relative(successor) if successor else None,
        events(project, lambda tree: tree.events.timeline(item.id)),
    )


def timeline(project: Project, name: str | None = None, limit: int = 50) -> Timeline:
    """An entry's events, or the project's newest, oldest first."""
    if name:
        id = lookup.find(project, name).id
        return Timeline(events(project, lambda tree: tree.events.timeline(id)))
    return Timeline(
        events(project.require(), lambda tree: tree.events.timeline(limit=limit))[-limit:]
    )


def events(project: Project, ranked: Callable[[Tree], list[tuple[bytes, Entry]]]) -> list[Event]:
    """Some events of each tree, merged by time."""
    found, names = [], people.everyone(project)
    for position, tree in enumerate(project.trees()):
        for rank, entry in ranked(tree):
            # A rank opens with its time, in nine bytes.
            event = _event(project, entry, tree.scope, names.get(entry.who))
            found.append(((rank[:9], position, rank), event))
    return [event for _, event in sorted(found, key=lambda pair: pair[0])]


def _event(project: Project, entry: Entry, scope: str, name: str | None) -> Event:
    item = project.item(
        entry.payload.get("rule", entry.subject)
        if entry.kind.startswith("channel.")
        else entry.subject,
        scope,
    )
    about = entry.at, entry.kind, entry.subject, item.label if item else None
    suspect = (entry.which and not (item and "reviewed" in item.flags)) or (
        item and "quarantined" in item.flags
    )
    payload = _screened(entry.payload) if suspect and not project.raw else entry.payload
    return Event(*about, entry.who, name, entry.which, payload, scope, entry.hash)


def _screened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _screened(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(_screened, value)]
    return WITHHELD if isinstance(value, str) and lint.injection_reason(value) else value


def _relative(item: Item) -> Relative:
    return Relative(item.id, item.label, item.title, item.state)
