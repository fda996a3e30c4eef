"""Events that act on an entry which was pruned, as when one branch accepts what another prunes.

A `tail.pruned` event does not say what its tail held, so that is read from git's history.
"""

import os
import shlex
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from mnema.model.fold import TEXTS
from mnema.record import layout
from mnema.sdk import Entry, Project, git, places, queries, text, wording
from mnema_features.integrity.growth import Pruning
from mnema_features.integrity.reissue import PRUNED, REISSUED, entries_in

ACTS = (*(f"{kind}.transitioned" for kind in TEXTS.values()), "knowledge.linked")
TAILS = f"{places.FOLDER}/tails"
SHORT = 8


class Stranded(NamedTuple):
    """The `events` that stay of an entry whose tail was pruned, with the `mark` of that.

    `restore` is the git command that brings the tail back. Where git has no copy there is none,
    and it is only known that the events were written with that tail in view.
    """

    name: str
    mark: Entry
    events: list[Entry]
    restore: str | None

    @property
    def cause(self) -> str:
        pruning, tail = Pruning(self.mark, []), self.mark.payload["tail"][-SHORT:]
        if self.restore:
            return f"{self.name} was {pruning}"
        return f"{self.name} may have been in the tail {tail}, which was {pruning}"

    @property
    def fix(self) -> str:
        tails = " ".join(sorted({entry.tail[-SHORT:] for entry in self.events}))
        back = f"bring it back with `{self.restore}`"
        if not self.restore:
            back = "copy that tail back from a clone that has it in its history"
        return f"{back}, or prune what acts on it with `mnema tail prune {tails} --reason WHY`"


def in_project(project: Project, subjects: Iterable[str] | None = None) -> dict[str, Stranded]:
    """What is stranded in the public tree, of some subjects or else of all."""
    for tree in project.trees("public"):
        if subjects is None:
            subjects = {entry.subject for entry in tree.events.find(kind=ACTS)}
        missing = [id for id in sorted(subjects) if not project.item(id)]
        if events := [entry for id in missing for entry in tree.events.of(id)]:
            entries = events + tree.events.find(kind=PRUNED)
            return find(project.root, entries, queries.tail_ends(tree), missing)
    return {}


def find(
    root: str, entries: Sequence[Entry], present: Collection[str], subjects: Collection[str]
) -> dict[str, Stranded]:
    """Which subjects a prune has stranded. `entries` include theirs, and every `tail.pruned`."""
    marks = {
        mark.payload["tail"]: mark
        for mark in entries
        if mark.kind == PRUNED and mark.payload["tail"] not in present
        if not mark.payload["reason"].startswith(REISSUED)
    }
    wanted = {*subjects} - {entry.subject for entry in entries if entry.kind in TEXTS}
    events: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.subject in wanted:
            events.setdefault(entry.subject, []).append(entry)
    if not (marks and events):
        return {}
    found, unread = dict[str, Stranded](), dict(marks)
    for tail, restore, held in _from_history(root, marks):
        unread.pop(tail, None)
        for entry in held:
            if entry.kind in TEXTS and (id := entry.subject) in events:
                found[id] = Stranded(_name(entry), marks[tail], events[id], restore)
    by_end = {mark.payload["throughHash"]: mark for mark in unread.values()}
    for id in events.keys() - found.keys():
        if cited := [hash for entry in events[id] for hash in entry.after if hash in by_end]:
            name = f"the entry {text.line(id, 40)}"
            found[id] = Stranded(name, by_end[cited[0]], events[id], None)
    return dict(sorted(found.items()))


def _from_history(root: str, tails: Collection[str]) -> Iterator[tuple[str, str, list[Entry]]]:
    """Each file of entries that git has of some tails: its tail, how to restore it, its entries."""
    shape = "--all --reflog --full-history --raw --no-abbrev --no-renames --relative --root"
    options = "--no-show-signature", "--diff-filter=AM", "--format=%h", *shape.split()
    commit, commits, ids = "", dict[str, str](), dict[str, str]()
    with suppress(git.GitError):
        for line in os.fsdecode(git.run(root, "log", *options, "--", TAILS)).splitlines():
            about, _, path = line.partition("\t")
            tail, _, name = path.removeprefix(f"{TAILS}/").partition("/")
            if not path:
                commit = about or commit
            elif tail in tails and layout.is_segment(name):
                commits.setdefault(tail, commit)
                ids.setdefault(f"{tail}/{name}", about.split()[3])
        blobs = git.blobs(root, ids.values()) if ids else {}
        for path, id in ids.items():
            tail = path.partition("/")[0]
            folder = os.path.relpath(os.path.join(root, TAILS, tail))
            restore = shlex.join(["git", "checkout", commits[tail], "--", folder])
            yield tail, restore, entries_in(tail, blobs[id])


def _name(recorded: Entry) -> str:
    said = recorded.payload.get
    label = text.line(said("adr") or f"the {TEXTS[recorded.kind]}", 40)
    return f"{label} {wording.quote(said('title') or said('name') or '', 80)}"
