"""Starts a public record in a private project, with what the person chooses to put in it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from mnema.sdk import (
    NOTES,
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    errors,
    installed_plugins,
    lookup,
    places,
    text,
    wording,
)
from mnema_features.decisions import LIVE_STATES, selection
from mnema_features.hosts import installs
from mnema_features.notes import storing
from mnema_features.review import promotion
from mnema_features.setup import handover, init, private

# A label or a range of labels with no tree's name before it.
BARE = re.compile(r"(?:adr-?)?[0-9]{1,9}(?:[-.\u2013]+(?:adr-?)?[0-9]{1,9})?", re.IGNORECASE)


class Choice(NamedTuple):
    """What to share: some labels, ranges and ids, and with `every` each decision."""

    names: Sequence[str] = ()
    every: bool = False


def candidates(root: str) -> list[Item]:
    """The private decisions and notes that could be shared."""
    with _opened(root) as project:
        return handover.unshared(project) + _notes(project)


def share(
    choice: Choice,
    root: str,
    actor: Actor,
    hosts: Sequence[str] = (),
    accepts: bool | None = None,
    dry_run: bool = False,
) -> init.Started:
    """Do what `init` does, move what was chosen, and move local hosts to project settings."""
    actor.must_be_person("Sharing a private record", "mnema init --share")
    unmarking, shared, notes = private.unmark(root), list[init.Shared](), list[str]()
    with _opened(root) as project:
        states = installs.listing(project).hosts if unmarking else []
        local = [host.name for host in states if "local" in host.installed]
        hosts = list(dict.fromkeys([*local, *hosts]))

        def move(transaction: Transaction) -> None:
            shared.extend(_move(transaction, choice, notes))

        started = init.init(root, actor, hosts, accepts, dry_run, first=move, leaving=local)
    for edit in () if dry_run else unmarking:
        edit.apply()
    notes += [
        f"{host.title} stays in your user settings. To give teammates its hooks: mnema host "
        f"install {host.name}"
        for host in states
        if host.installed == ["user"] and host.name not in hosts
    ]
    return evolve(started, shared=shared, notes=notes + started.notes)


def _opened(root: str) -> Project:
    if not places.is_root(root, places.private_roots(places.checkout(root))):
        raise errors.NoProjectError(root)
    return private.AsShared(root, installed_plugins(), raw=True).require()


def _move(transaction: Transaction, choice: Choice, notes: list[str]) -> list[init.Shared]:
    project, moving = transaction.project, handover.Handover(transaction)
    waiting = handover.unshared(project)
    ids = _ids(project, choice.names) | {item.id for item in waiting if choice.every}
    chosen = [item for item in waiting + _notes(project) if item.id in ids]
    for item in [item for item in chosen if "quarantined" in item.flags]:
        notes.append(f"{item.label} stays private while it is in quarantine; see `mnema review`.")
        chosen.remove(item)
    moving.move([item for item in chosen if item.kind == "decision"])
    for note in (item for item in chosen if item.kind in NOTES):
        about = moving.copies.get(note.about or "")
        with handover.naming(note):
            moving.copies[note.id] = _move_note(transaction, note, about)
        if "sealed" in note.flags:
            notes.append(f"{note.label} is sealed, and its copy is in plain text for good.")
    notes += moving.notes
    if left := sum(item.state in LIVE_STATES for item in waiting if item.id not in moving.copies):
        notes.append(f"Still private: {text.count(left, 'decision')}. See `mnema init --share`.")
    pairs = [(item, moving.copies[item.id]) for item in chosen if item.id in moving.copies]
    return [
        init.Shared(item.id, item.label, copy.id, copy.label, item.kind, item.state, item.headline)
        for item, copy in pairs
    ]


def _move_note(transaction: Transaction, note: Item, about: Item | None) -> Item:
    public = note._replace(scope="public", about=about.id if about else note.about)
    copy = storing.same_note(transaction.project, public)
    if not copy:
        copy = promotion.public_copy(transaction, public)
        if note.which:
            transaction.credit(copy.id, note.which)
    storing.replace(transaction, note, copy)
    return copy


def _notes(project: Project) -> list[Item]:
    return project.tree("private").items(kind=NOTES, state="active")


def _ids(project: Project, names: Sequence[str]) -> set[str]:
    """The private entries that some names choose. A bare label is taken for a private one."""
    found = []
    for name in (part for word in names for part in word.replace(",", " ").split() or [word]):
        # A note's short id may be all digits.
        is_id = name.isdigit() and len(name) == 8
        name = f"private:{name}" if BARE.fullmatch(name) and not is_id else name
        if selection.RANGE.fullmatch(name):
            found += selection.select(project, [name]).chosen
        else:
            found.append(lookup.find(project, name))
    for item in found:
        if item.scope != "private" or item.kind not in ("decision", *NOTES):
            raise MnemaError(
                f"{wording.named(item)} is a {item.scope} {item.kind}; name a private decision or "
                "note, or see `mnema promote`"
            )
    return {item.id for item in found}
