"""Credentials that reached the record through another writer. None is ever repeated here."""

from collections.abc import Iterator

from attrs import frozen

from mnema.sdk import Entry, Project, credentials
from mnema_features.audit import MAX_RESULTS

ADVICE = "The record is permanent: revoke each credential where it was issued."


@frozen
class Exposed:
    """Where a credential is, and its class, such as "a GitHub token". `id` is the event's subject.

    It quotes nothing of a decision, whose rationale could be what holds the credential.
    """

    credential: str
    id: str
    kind: str
    field: str
    scope: str
    at: str
    hash: str


@frozen
class Exposure:
    """The credentials that were found in `scanned` events."""

    scanned: int
    findings: list[Exposed]
    omitted: int
    advice: str | None


def exposure(project: Project) -> Exposure:
    """Scan every event. Retracted and unsigned ones count, as their text is still in the files."""
    scanned, found = 0, list[Exposed]()
    for tree in project.require().trees():
        for entry in tree.events.find(unsigned=True):
            scanned += 1
            found += dict.fromkeys(_exposed_in(entry, tree.scope))
    shown, omitted = found[:MAX_RESULTS], len(found[MAX_RESULTS:])
    return Exposure(scanned, findings=shown, omitted=omitted, advice=ADVICE if found else None)


def _exposed_in(entry: Entry, scope: str) -> Iterator[Exposed]:
    envelope = [(name, getattr(entry, name)) for name in ("kind", "subject", "which", "run")]
    for field, words in [*envelope, *_texts("payload", entry.payload)]:
        if words and (credential := credentials.find(words)):
            id, kind, field = map(_masked, (entry.subject, entry.kind, field))
            yield Exposed(credential, id, kind, field, scope=scope, at=entry.at, hash=entry.hash)


def _texts(field: str, value: object) -> Iterator[tuple[str, str]]:
    """Every text in a JSON value, keys included, each with the field that holds it."""
    if isinstance(value, str):
        yield field, value
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(field, inner)
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield field, key
            yield from _texts(key, inner)


def _masked(name: str) -> str:
    return "(withheld)" if credentials.find(name) else name
