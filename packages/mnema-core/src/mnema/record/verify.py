"""Checks one tree by every rule of the format that can refuse it."""

import io
from collections import Counter
from collections.abc import Iterator
from sys import intern
from typing import NamedTuple

from mnema import files
from mnema.progress import Progress
from mnema.record import canonical, kinds, layout, order
from mnema.record.entry import REPAIR, BreakError, Entry, Finding
from mnema.record.folder import TreeFolder
from mnema.record.gaps import Gaps, missing_keys
from mnema.record.naming import RELINK, TailEnd
from mnema.record.roster import Roster
from mnema.record.signatures import Workers
from mnema.record.tail import TailReader, body_of

# From the worst to the best.
LEVELS = (
    "unreadable",
    "broken",
    "hash-chain-only",
    "signed-through-last-checkpoint",
    "fully-signed",
)
# Kinds whose payload no rule reads. Dropping it is what keeps a large record in little memory.
UNREAD_PAYLOADS = {
    *("memory.captured", "observation.recorded", "skill.created", "task.created"),
    *("knowledge.linked", "link.retracted"),
}
NO_PAYLOAD: dict[str, str] = {}
# A diagnosis holds a whole tail in memory.
MAX_DIAGNOSED_BYTES = 64 << 20


class _Read(NamedTuple):
    """What one tail gave. One that breaks has no `end`."""

    entries: list[Entry]
    notes: list[Finding]
    breaks: list[Finding]
    end: TailEnd | None = None
    checkpoints: int = 0
    unsigned: int = 0
    checkpoint_bytes: int = 0


class Verification:
    """Verifies a tree when created. `breaks` are what refuse it, and `notes` only inform.

    If every tail is intact, `gaps` has those whose key, enrolment or record is missing.
    A `listing` limits the tree to the files in it. A caller with other work to do may bring its own
    `workers`; what is found then holds only if they go on to suspect no tail.
    """

    def __init__(
        self, path: str, listing: layout.Listing | None = None, workers: Workers | None = None
    ) -> None:
        self.listing = listing or layout.listing(path)
        self.folder = TreeFolder(path, self.listing)
        self.breaks, self.notes = self.folder.breaks, self.folder.notes
        self.tails: dict[str, list[Entry]] = {}
        self.ends: dict[str, TailEnd] = {}
        self.entries: list[Entry] = []
        self.names: dict[str, str] = {}
        self.gaps: dict[str, Finding] = {}
        self.roster = Roster(self.folder.keys)
        self.checkpoints = self.unsigned = 0
        self._read_all(workers)
        # With a tail unread, every finding about signers or names could be its mere echo.
        if self.breaks:
            self.breaks += missing_keys(self.folder, self.ends).values()
        else:
            self._check_across_tails()

    @property
    def events(self) -> int:
        return sum(map(len, self.tails.values()))

    @property
    def level(self) -> str:
        if self.breaks:
            unreadable = any(found.code in ("unreadable", "reformatted") for found in self.breaks)
            return "unreadable" if unreadable else "broken"
        if not self.unsigned:
            return "fully-signed"
        partly_signed = self.unsigned < self.events
        return "signed-through-last-checkpoint" if partly_signed else "hash-chain-only"

    def with_bodies(self) -> Iterator[tuple[Entry, bytes]]:
        """The `entries`, each with its event's bytes, which are read once more and not checked."""
        unread: dict[str, list[bytes]] = {}
        for entry in self.entries:
            if not entry.seq:
                folder = f"{self.folder.path}/tails/{entry.tail}"
                names = layout.segments(self.folder.tails[entry.tail])
                data = b"\n".join(files.read(f"{folder}/{name}") or b"" for name in names)
                unread[entry.tail] = [*filter(None, data.split(b"\n"))][::-1]
            yield entry, body_of(unread[entry.tail].pop())

    def _read_all(self, given: Workers | None) -> None:
        workers, tails = given or Workers(self.folder), self.folder.tails
        read: dict[str, _Read] = {}
        with Progress("Verifying", sum(map(layout.size, tails.values()))) as progress:
            for tail, inside in tails.items():
                read[tail] = self._read(tail, signatures=tail not in workers.sizes)
                progress.advance(layout.size(inside))
        suspects = set[str]() if given else workers.suspect_tails()
        for tail, found in read.items():
            # A tail may have grown since the workers were given their spans.
            grew = found.checkpoint_bytes > workers.sizes.get(tail, 0)
            if tail in workers.sizes and (found.breaks or grew or tail in suspects):
                found = self._read(tail, signatures=True)
            self.tails[tail] = found.entries
            self.breaks += found.breaks
            self.notes += found.notes
            self.checkpoints += found.checkpoints
            self.unsigned += found.unsigned
            if found.end:
                self.ends[tail] = found.end

    def _read(self, tail: str, signatures: bool) -> _Read:
        entries, notes, reader = list[Entry](), list[Finding](), None
        try:
            reader = self.folder.reader(tail, every=True)
            reader.key = reader.key if signatures else None
            notes += self.folder.strays(tail)
            for entry, _ in reader:
                entries.append(_slim(entry, entries[-1] if entries else entry))
        except BreakError as error:
            found = error.finding
            if reader and layout.size(self.folder.tails[tail]) < MAX_DIAGNOSED_BYTES:
                found = _diagnose(self.folder.path, reader, found)
            return _Read(entries, notes, [found])
        except OSError as error:
            found = Finding("unreadable", f"cannot be read: {error.strerror}", f"tails/{tail}")
            return _Read(entries, notes, [found])
        notes += reader.notes
        if unsigned := entries[reader.cursor.size :]:
            message = f"no signature covers the last {len(unsigned)} of its events"
            fix = f"{REPAIR}, with --set-aside if their author cannot sign them"
            notes.append(self.folder.at(unsigned[0], "unsigned", message, fix))
        if not entries:
            notes.append(Finding("empty", "the tail is empty", f"tails/{tail}"))
        end = TailEnd(reader.cursor.name, len(entries), entries[-1].hash if entries else None)
        read_to = reader.cursor.checkpoints.offset
        return _Read(entries, notes, [], end, reader.checkpoints, len(unsigned), read_to)

    def _check_across_tails(self) -> None:
        self.entries = list(order.merged(list(self.tails.values())))
        if not self.entries:
            fix = f"{REPAIR} to restore it from git, or `mnema init` to start one"
            self.breaks.append(Finding("empty", "the record holds no events", "tails", 0, fix))
        found = Gaps(self.folder, self.ends, self.entries)
        self.roster, self.names, self.gaps = found.roster, found.naming.names, found.tails
        self.breaks += found.breaks
        self.notes += found.naming.notes
        self._note_names_and_keys()
        self._note_events()

    def identities(self) -> list[Entry]:
        wanted = {*kinds.IDENTITY, RELINK}
        return [entry for entry in self.entries if entry.kind in wanted]

    def _note_names_and_keys(self) -> None:
        if unnamed := len(self.tails) - len(self.names):
            partly = f"{unnamed} of its tails name no record"
            self.notes.append(Finding("unnamed", partly if self.names else "the record is unnamed"))
        prunings = (entry for entry in self.entries if entry.kind == "tail.pruned")
        pruned = {entry.payload["tail"][:64] for entry in prunings}
        for key in sorted(self.folder.keys.keys() - {tail[:64] for tail in self.tails}):
            why = "it has not written yet, or its tail was removed"
            if key in self.roster.backups:
                why = "a declared backup"
            elif key in pruned:
                why = "pruned"
            self.notes.append(Finding("keyless", f"a key with no tail: {why}", f"keys/{key}.pub"))
        for key in sorted(self.roster.retired):
            self.notes.append(
                Finding("retired", "retired; what it signed before stands", f"keys/{key}.pub")
            )

    def _note_events(self) -> None:
        citing = [entry for entry in self.entries if entry.after]
        cited = {hash for entry in citing for hash in entry.after}
        times = {entry.hash: entry.at for entry in self.entries if entry.hash in cited}
        # A pruned tail's last entry is absent on purpose, and has no time to compare.
        times |= {e.payload["throughHash"]: "" for e in self.entries if e.kind == "tail.pruned"}
        for entry in citing:
            if any(hash not in times for hash in entry.after):
                message = "cites an entry that is not here, so a tail may have been removed"
                self.notes.append(self.folder.at(entry, "absent", message))
            elif any(times[hash] > entry.at for hash in entry.after):
                self.notes.append(
                    self.folder.at(entry, "clock", "dated before an entry that it cites")
                )
        for kind, number in Counter(entry.kind for entry in self.entries).items():
            if kind not in kinds.KINDS and not kind.startswith("ext."):
                self.notes.append(Finding("unknown-kind", f"{number} of the unknown kind {kind!r}"))
        if signers := [entry.signer for entry in self.entries if entry.which]:
            attested = sum(signer in self.roster.agents for signer in signers)
            message = f"agents' events: {len(signers) - attested} declared, {attested} attested"
            self.notes.append(Finding("agents", message))


def canonical_lines(raw: bytes) -> bytes:
    """A file's JSON values in canonical form, one to a line. Raises ValueError on other text."""
    return b"".join(canonical.dumps(value) + b"\n" for value in canonical.loose(raw))


def _slim(entry: Entry, last: Entry) -> Entry:
    """A smaller copy of an entry: no unread payload, and strings shared with the last one."""
    tail, seq, hash, covered, at, kind, who, subject, payload, which, _, after = entry
    at = last.at if at == last.at else at
    subject = last.subject if subject == last.subject else subject
    if kind == "decision.recorded":
        payload = {"adr": payload["adr"]}
    elif kind in UNREAD_PAYLOADS and payload.get("rel") != "amends-label":
        payload = NO_PAYLOAD
    kind, who, which = intern(kind), intern(who), which and intern(which)
    return Entry(tail, seq, hash, covered, at, kind, who, subject, payload, which, None, after)


def _diagnose(tree: str, reader: TailReader, finding: Finding) -> Finding:
    """Tell a formatter's rewrite from a changed value, where the signatures prove which."""
    if finding.code != "unreadable" or not reader.key:
        return finding
    try:
        texts = {
            name: canonical_lines(files.read(f"{tree}/tails/{reader.tail}/{name}") or b"")
            for name in reader.names
        }
        again = TailReader(
            reader.tail,
            reader.key,
            texts,
            lambda name: io.BytesIO(texts[name]),
            every_signature=True,
        )
        if sum(not entry.covered for entry, _ in again):
            return finding
    except ValueError:
        return finding
    except BreakError as error:
        if error.finding.code in ("hash", "root", "signature"):
            return finding._replace(message=f"{finding.message}, and a value was changed")
        return finding
    message = "reformatted, by a formatter or a change of line ends; no signed value changed"
    return finding._replace(code="reformatted", message=message)
