"""Reading one entry, and the events behind it."""

from typing import Any, NamedTuple

from mnema.model import lint
from mnema.model.items import WITHHELD, Item, Link
from mnema.project import wording
from mnema.project.project import Project
from mnema.record.entry import Entry
from mnema.sdk import lookup, people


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


class Shown(NamedTuple):
    item: Item
    standing: str
    links: list[Link]
    replaces: list[Relative]
    replaced_by: Relative | None
    history: list[Event]

    def _json(self) -> dict[str, Any]:
        whole = {**self.item._json(), **self._asdict()}
        del whole["item"]
        return whole | ({"rationale": self.item.body} if self.item.kind == "decision" else {})


def show(project: Project, name: str) -> Shown:
    item = lookup.find(project, name)
    successor = project.item(item.superseded_by, item.scope) if item.superseded_by else None
    replaced = project.tree(item.scope).items("superseded_by = ?", item.id)
    return Shown(
        item,
        wording.standing(item),
        project.links(item.id),
        [_relative(each) for each in replaced],
        _relative(successor) if successor else None,
        events(project, "subject = ?", item.id),
    )


def timeline(project: Project, name: str | None = None, limit: int = 50) -> Timeline:
    """An entry's events, or the project's newest, oldest first."""
    if name:
        return Timeline(events(project, "subject = ?", lookup.find(project, name).id))
    return Timeline(events(project.require(), "1", limit=limit)[-limit:])


def events(project: Project, where: str, *args: str, limit: int = -1) -> list[Event]:
    found, names = [], people.everyone(project)
    for position, tree in enumerate(project.trees()):
        newest = f"ORDER BY rank DESC LIMIT {limit}"
        for rank, entry in reversed(tree.events.ranked(f"covered AND {where}", *args, tail=newest)):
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
