"""Starts a public record in a private project, with what the person chooses to put in it."""

import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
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
    files,
    git,
    installed_plugins,
    lookup,
    moved,
    places,
    text,
    wording,
)
from mnema_features.decisions import LIVE_STATES, SHARED_AS, selection, stand_ins
from mnema_features.hosts import installs
from mnema_features.notes import storing
from mnema_features.review import promotion
from mnema_features.setup import handover, init, private

# A label or a range of labels with no tree's name before it.
BARE = re.compile(r"(?:adr-?)?[0-9]{1,9}(?:[-.\u2013]+(?:adr-?)?[0-9]{1,9})?", re.IGNORECASE)
ELSEWHERE = (
    "On a branch without .mnema the project stays private, and the rules that you shared still "
    "bind. Their decisions are listed there as retired and left out of the opening, and shared "
    "notes are absent, until you merge this branch."
)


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
    is_marked, shared, notes = bool(private.unmark(root)), list[init.Shared](), list[str]()
    with _opened(root) as project:
        is_new = not files.names(os.path.join(project.paths["public"], "tails"))
        shared_before = project.tree("private").has_links(SHARED_AS)
        if is_new:
            notes += _about_a_second_record(project, choice, shared_before)
        is_first = is_marked and (is_new or not shared_before)
        states = installs.listing(project).hosts if is_first else []
        local = [host.name for host in states if "local" in host.installed]
        hosts = list(dict.fromkeys([*local, *hosts]))

        def move(transaction: Transaction) -> None:
            shared.extend(_move(transaction, choice, notes))

        started = init.init(root, actor, hosts, accepts, dry_run, first=move, leaving=local)
        if not dry_run:
            project.refresh()
            moved.claim(project.tree("private"), project.tree("public"))
            for one in shared:
                if (one.kind, one.state) == ("decision", "accepted"):
                    stand_ins.mark(project, one.private_id, one.id)
            for edit in private.hide_tree(project) if is_marked else ():
                edit.apply()
    if is_marked and is_new and project.git:
        notes.append(ELSEWHERE)
        notes += [
            f"There {host.title} keeps its hooks. For its tools too: mnema host install {host.name}"
            for host in states
            if host.name in local
        ]
    notes += [
        f"{host.title} stays in your user settings. To give teammates its hooks: mnema host "
        f"install {host.name}"
        for host in states
        if host.installed == ["user"] and host.name not in hosts
    ]
    return evolve(started, shared=shared, notes=notes + started.notes)


def _about_a_second_record(project: Project, choice: Choice, shared_before: bool) -> list[str]:
    """A note, if a record was started before. Raises if that one is at hand, or none is needed."""
    if command := _way_to_the_record(project.root):
        raise MnemaError(
            f"this project has a public record that is not checked out; to share more, first run "
            f"`{command}`. To start afresh, delete that branch or stash"
        )
    if shared_before and not (choice.names or choice.every):
        raise MnemaError(
            "you shared into a public record that is not checked out; go to the branch or worktree "
            "that has it. If it is lost, name what to share again, or give --all-decisions"
        )
    note = "This is a new public record. The one that you shared into before is not checked out."
    return [note] if shared_before else []


def _way_to_the_record(root: str) -> str | None:
    """The git command that brings back a record which a branch or the latest stash holds."""
    with suppress(git.GitError):
        listed = git.run(root, "for-each-ref", "--format=%(refname)", "refs/heads")
        ways = {
            ref: f"git switch {shlex.quote(text.line(ref.removeprefix('refs/heads/')))}"
            for ref in os.fsdecode(listed).splitlines()
        }
        ways |= dict.fromkeys(("refs/stash", "refs/stash^3"), "git stash pop")
        asked = os.fsencode("".join(f"{ref}:./{places.FOLDER}/tails\n" for ref in ways))
        found = git.run(root, "cat-file", "--batch-check=%(objecttype)", stdin=asked).splitlines()
        pairs = zip(ways.values(), found, strict=False)
        return next((way for way, kind in pairs if kind == b"tree"), None)
    return None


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
