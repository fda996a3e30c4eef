"""Writes a note's events. The memory hook uses this too, so it imports no result class."""

from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import (
    NOTES,
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    lookup,
    new_id,
    queries,
    rels,
    seals,
    text_checks,
    wording,
)
from mnema_features.canaries import watching
from mnema_features.keys.people import person
from mnema_features.recall import CUES, TYPE
from mnema_features.recall.cues import NewLink

# Base64 makes sealed text a third longer, and it too must fit in a text field.
MAX_SEALED_BYTES = text_checks.MAX_TEXT * 5 // 8
# The links that pass from a note to a new version or a copy of it.
CARRIED = (*CUES, rels.TAG, TYPE)


class Stored(NamedTuple):
    """The note that holds a text, whether it is new, and the one that it replaced."""

    note: Item
    created: bool
    links: Sequence[NewLink] = ()
    replaced: Item | None = None


def new_note(kind: str, body: str, title: str = "", about: str | None = None) -> Item:
    """A note that is not yet in any tree."""
    return Item(new_id(), kind, "active", False, title, body, at="", who="", about=about)


def store(
    project: Project,
    actor: Actor,
    note: Item,
    links: Sequence[NewLink],
    scope: str | None,
    replaces: str | None = None,
    sealed: bool = False,
) -> Stored:
    """Write a note with its links. If the tree holds the same text, that note gains the links."""
    old = find_note(project, replaces) if replaces else None
    scope = scope or (old.scope if old else "private")
    if scope == "public":
        actor.must_be_person("Putting a note in the public tree", "mnema promote ID")
    if old and old.scope == "public":
        actor.must_be_person("Replacing a public note", f"mnema memory TEXT --replaces {old.label}")
    project.expect(scope)
    note = note._replace(scope=scope)
    with Transaction(project, actor) as transaction:
        if not old and (same := same_note(project, note, sealed)):
            held = [(link.rel, link.target) for link in project.links(same.id)]
            if _extend(transaction, same, [link for link in links if link not in held]):
                return Stored(same, created=False)
            carried = [(rel, target) for rel, target in held if rel in CARRIED]
            old, links = same, list(dict.fromkeys([*carried, *links]))
        draft(transaction, note, links, sealed or bool(old and "sealed" in old.flags))
        if old:
            replace(transaction, find_note(project, old.id), note)
    return Stored(note, True, links, old)


def draft(
    transaction: Transaction, note: Item, links: Sequence[NewLink], sealed: bool = False
) -> None:
    """Add a note and its links to a transaction. A sealed note's links are sealed with it."""
    text_checks.screen_note([note.title, note.body, note.about, *(target for _, target in links)])
    if sealed:
        if len((note.body + str(links)).encode()) > MAX_SEALED_BYTES:
            raise MnemaError("the note is over the limit of 40 KiB for a sealed one; shorten it")
        box = seals.seal(note.id, {"text": note.body, "links": links})
        transaction.add(note.scope, "memory.captured", note.id, {"content": box})
        return
    if note.kind == "memory":
        transaction.add(note.scope, "memory.captured", note.id, {"content": note.body})
    else:
        payload = {"about": note.about, "topic": note.title, "text": note.body}
        transaction.add(note.scope, "observation.recorded", note.id, payload)
    for rel, target in links:
        transaction.link(note.scope, note.id, rel, target)


def replace(transaction: Transaction, old: Item, new: Item) -> None:
    """Retract a note in favour of another."""
    # The pointer is kept in the narrower tree, so that the public one names nothing private.
    scope = new.scope if old.scope == "public" else old.scope
    withdraw(transaction, old, f"Replaced by {new.id}" if scope == old.scope else "Replaced")
    transaction.link(scope, new.id, rels.REPLACES, old.id)


def withdraw(transaction: Transaction, note: Item, reason: str) -> None:
    """Add a note's retraction to a transaction, if the actor may retract it."""
    if note.state == "retracted":
        raise MnemaError(f"{wording.named(note)} is already retracted")
    if not transaction.owns(note.scope, note.who):
        owner = person(note.who, transaction.project)
        raise MnemaError(
            f"{wording.named(note)} belongs to {owner}, who alone can retract or replace it"
        )
    if watching.watched(transaction.project, note):
        transaction.actor.must_be_person(
            "Withdrawing a note that has a canary", f"mnema retract {note.label} --reason WHY"
        )
    transaction.add(note.scope, "note.retracted", note.id, {"reason": reason})


def find_note(project: Project, name: str) -> Item:
    """The note that an id names."""
    item = lookup.find(project, name)
    if item.kind not in NOTES:
        raise MnemaError(f"{wording.named(item)} is a {item.kind}, not a note")
    return item


def same_note(project: Project, note: Item, sealed: bool = False) -> Item | None:
    """The note with the same text in a note's tree. With `sealed`, only a sealed one counts."""
    found = queries.same_notes(project.tree(note.scope), note)
    return next((same for same in found if not sealed or "sealed" in same.flags), None)


def _extend(transaction: Transaction, note: Item, links: Sequence[NewLink]) -> bool:
    """Give an existing note more links. False for sealed cues and dates, which need a new note."""
    dated = any(rel in (rels.VALID_FROM, rels.VALID_UNTIL) for rel, _ in links)
    if dated or (links and "sealed" in note.flags):
        return False
    text_checks.screen_note([target for _, target in links])
    for rel, target in links:
        transaction.link(note.scope, note.id, rel, target)
    return True
