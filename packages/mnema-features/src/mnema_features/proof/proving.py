"""Writes the proof of a project's decision, and checks a proof in a file."""

import os
import unicodedata
from functools import cache, partial

from attrs import evolve

from mnema.record import keys, layout
from mnema.record.entry import REPAIR, BreakError
from mnema.record.naming import RELINK
from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Tree,
    errors,
    files,
    lookup,
    moves,
    places,
    text,
)
from mnema_features.proof import checking, file, permissions, ranges, reading, report, selection
from mnema_features.proof.file import BadProofError
from mnema_features.proof.ranges import SignedTail
from mnema_features.proof.report import Proof

WHOLE_RECORD = "hand over the whole record instead, for `mnema verify`"
NOT_FOR_TYPESCRIPT = (
    "The TypeScript mnema reads no amendment, restore or relink in a proof, so check this one "
    "with the Python mnema."
)


def prove(project: Project, actor: Actor, name: str, out: str | None, private: bool) -> Proof:
    """Prove a decision, into the new file `out` or else as the result's `content`."""
    permissions.prove_command(project, actor, {"private": private})
    if out is not None:
        _require_a_place(project, out)
    project.refresh(thorough=True)
    item = lookup.find(project, name, "decision")
    if item.scope in ("private", "global") and not private:
        raise MnemaError(
            f"{item.label} is in the {item.scope} tree, and its proof would disclose the events "
            "written beside it there; add --private to write it all the same"
        )
    if gaps := project.gaps(item.scope):
        raise errors.BrokenRecordError(gaps[0])
    try:
        checked = checking.check(data := _assemble(project.tree(item.scope), item))
    except (BadProofError, errors.LimitError) as error:
        raise type(error)(f"{item.label} can have no proof: {error}; {WHOLE_RECORD}") from None
    proof = report.describe(checked, raw=not actor.which)
    proof = evolve(proof, notes=proof.notes + _notes(project, item, checked))
    if out is None:
        return evolve(proof, content=data.decode())
    _write_new(out, data)
    return evolve(proof, file=out)


def check(data: bytes, name: str, actor: Actor) -> Proof:
    """Check the proof that was read from `name`. It needs no project, home or network."""
    try:
        checked = checking.check(data)
    except (BadProofError, errors.LimitError) as error:
        raise type(error)(f"{text.line(name)} proves nothing: {error}") from None
    return evolve(report.describe(checked, raw=not actor.which), file=name)


def _assemble(tree: Tree, item: Item) -> bytes:
    own = tree.events.of(item.id, unsigned=True)
    if not all(entry.covered for entry in own):
        raise errors.BrokenRecordError(f"an event of {item.label} is not signed; {REPAIR}")
    if not (whole := reading.read(item.id, own, tree.events)):
        raise errors.BrokenRecordError(f"this branch lacks the text of {item.label}; {REPAIR}")
    successors = {entry.payload["by"] for entry in own if "by" in entry.payload}
    known = own + tree.events.find(kind=(*selection.ROSTER, RELINK))
    known += (entry for id in successors - {item.id} for entry in tree.events.of(id))
    tails = selection.select(whole, known, cache(partial(_read_tail, tree.tree)))
    if tails is None:
        raise BadProofError("the order of its events rests on events that have no bearing on it")
    lines = (line.decode() for tail in tails for one in tail.ranges for line in one.lines)
    if not all(unicodedata.is_normalized("NFC", line) for line in lines):
        raise BadProofError(
            "an event that it would carry has a combining mark just after a line break or a "
            f"control character, which {file.SCHEME} cannot hold"
        )
    public = {key: _read_key(tree.tree, key) for key in selection.keys_needed(tails)}
    record = checking.record_name(tails, reading.merged(tails))
    return file.dumps(file.Contents(public, tails, reading.manifest(whole, record)))


def _read_tail(tree: str, tail: str) -> SignedTail:
    folder = os.path.join(tree, "tails", tail)
    # An append under way then shows as unsigned entries, which no proof carries.
    names = layout.PROOF, layout.CHECKPOINTS, *layout.segments(layout.folder(folder))
    held = {name: files.read(os.path.join(folder, name)) or b"" for name in names}
    try:
        return ranges.verified(tail, _read_key(tree, tail[:64]), held)
    except BreakError as error:
        raise errors.BrokenRecordError(f"{tree}/{error.finding}") from None


def _read_key(tree: str, fingerprint: str) -> bytes:
    return keys.public_key(files.read(os.path.join(tree, "keys", f"{fingerprint}.pub")) or b"")


def _notes(project: Project, item: Item, checked: checking.Checked) -> list[str]:
    """What only the writer knows, or needs to know."""
    notes = []
    if item.origin and project.inheritance:
        origin, commit = text.line(item.origin, 200), project.inheritance.commit[:12]
        notes.append(
            f"It is inherited. The proof is of the record at {origin}, as of commit {commit}, and "
            "does not show that this project inherits it."
        )
    elif item.scope != "public":
        notes.append(f"The file holds lines of your {item.scope} tree. Read what it discloses.")
    _, applied, amendments = checked.reading
    is_undone = any(move.payload["action"] in moves.UNDOING for move in applied)
    names = {entry.payload["tail"] for entry in checked.entries if entry.kind == RELINK}
    if amendments or is_undone or any(entry.tail in names for entry in checked.entries):
        notes.append(NOT_FOR_TYPESCRIPT)
    return notes


def _require_a_place(project: Project, out: str) -> None:
    if not os.path.basename(out):
        raise MnemaError(f"--out takes a file's name, and {out!r} is none")
    trees = (os.path.realpath(tree) for tree in (*project.paths.values(), places.home()))
    if any(files.inside(os.path.realpath(out), tree) for tree in trees):
        raise MnemaError(f"{text.line(out)} is among mnema's own files; write the proof elsewhere")


def _write_new(path: str, data: bytes) -> None:
    if not os.path.lexists(path):
        files.replace(os.path.abspath(path), data)
    elif not (os.path.isfile(path) and files.read(path) == data):
        raise MnemaError(
            f"{text.line(path)} exists, and a proof replaces nothing; delete it, or name another "
            "file with --out"
        )
