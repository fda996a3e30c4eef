"""Credentials that reached the record through another writer. None is ever repeated here."""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import Entry, Project, credentials
from mnema_features.audit.timeline import MOST

WITHHELD = "(withheld)"
ADVICE = "The record is permanent: revoke each credential where it was issued."


class Exposed(NamedTuple):
    """`credential` is its class, such as "a GitHub token". `id` is the event's subject."""

    credential: str
    id: str
    kind: str
    field: str
    scope: str
    at: str
    hash: str


class Exposure(NamedTuple):
    scanned: int
    findings: list[Exposed]
    omitted: int
    advice: str | None


def exposure(project: Project) -> Exposure:
    """Retracted and unsigned events are read too, since their text is still in the files."""
    scanned, found = 0, list[Exposed]()
    for tree in project.require().trees():
        for entry in tree.events.find(unsigned=True):
            scanned += 1
            for field, credential in dict.fromkeys(_held(entry)):
                names = map(_safe, (entry.subject, entry.kind, field))
                found.append(Exposed._make((credential, *names, tree.scope, entry.at, entry.hash)))
    return Exposure(scanned, found[:MOST], len(found[MOST:]), ADVICE if found else None)


def _held(entry: Entry) -> Iterator[tuple[str, str]]:
    envelope = {name: getattr(entry, name) for name in ("kind", "subject", "which", "run")}
    texts = [*envelope.items(), *_texts("payload", entry.payload)]
    for field, words in texts:
        if words and (credential := credentials.find(words)):
            yield field, credential


def _texts(field: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield field, value
    elif isinstance(value, list):
        for each in value:
            yield from _texts(field, each)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield field, key
            yield from _texts(key, each)


def _safe(name: str) -> str:
    return WITHHELD if credentials.find(name) else name
