"""Checks one tree by every rule of the format that can refuse it."""

import io
from collections import Counter, deque
from sys import intern

from mnema import files
from mnema.progress import Progress
from mnema.record import canonical, kinds, layout, order
from mnema.record.entry import REPAIR, BreakError, Entry, Finding
from mnema.record.folder import TreeFolder
from mnema.record.naming import RELINK, TailEnd, naming
from mnema.record.roster import Roster
from mnema.record.signatures import Workers
from mnema.record.tail import TailReader

LEVELS = (
    "unreadable",
    "broken",
    "hash-chain-only",
    "signed-through-last-checkpoint",
    "fully-signed",
)
# Kinds whose payload no rule reads. Dropping it is what keeps a large record in little memory.
PROSE = {
    *("memory.captured", "observation.recorded", "skill.created", "task.created"),
    *("knowledge.linked", "link.retracted"),
}
NOTHING: dict[str, str] = {}
# A diagnosis holds a whole tail in memory.
MOST_DIAGNOSED = 64 << 20


class Verification:
    def __init__(self, path: str) -> None:
        self.listing = layout.listing(path)
        self.folder = TreeFolder(path, self.listing)
        self.breaks, self.notes = self.folder.breaks, self.folder.notes
        self.tails: dict[str, list[Entry]] = {}
        self.ends: dict[str, TailEnd] = {}
        self.entries: list[Entry] = []
        self.names: dict[str, str] = {}
        self.roster = Roster(self.folder.keys)
        self.checkpoints = self.unsigned = 0
        self._read_all()
        # With a tail unread, every finding about signers or names could be its mere echo.
        if not self.breaks:
            self._whole()

    @property
    def events(self) -> int:
        return sum(map(len, self.tails.values()))

    @property
    def level(self) -> str:
        if self.breaks:
            return LEVELS[
                all(each.code not in ("unreadable", "reformatted") for each in self.breaks)
            ]
        if not self.unsigned:
            return LEVELS[4]
        return LEVELS[3 if self.unsigned < self.events else 2]

    def _read_all(self) -> None:
        workers, tails = Workers(self.folder), self.folder.tails
        with Progress("Verifying", sum(map(layout.size, tails.values()))) as progress:
            for tail, inside in tails.items():
                self._read(tail, every=not workers.busy)
                progress.advance(layout.size(inside))
        for tail in sorted(workers.doubted() & self.ends.keys()):
            try:
                deque(self.folder.reader(tail, every=True), maxlen=0)
            except BreakError as error:
                self.breaks.append(error.finding)

    def _read(self, tail: str, every: bool) -> None:
        entries = self.tails[tail] = []
        reader = None
        try:
            reader = self.folder.reader(tail, every=every)
            self.notes += self.folder.strays(tail)
            for entry, _ in reader:
                entries.append(_slim(entry, entries[-1] if entries else entry))
        except BreakError as error:
            found = error.finding
            if reader and layout.size(self.folder.tails[tail]) < MOST_DIAGNOSED:
                found = _diagnose(self.folder.path, reader, found)
            self.breaks.append(found)
            return
        except OSError as error:
            self.breaks.append(
                Finding("unreadable", f"cannot be read: {error.strerror}", f"tails/{tail}")
            )
            return
        self.notes += reader.notes
        self.ends[tail] = TailEnd(
            reader.cursor.name, len(entries), entries[-1].hash if entries else None
        )
        self.checkpoints += reader.checkpoints
        if unsigned := entries[reader.cursor.size :]:
            self.unsigned += len(unsigned)
            message = f"no signature covers the last {len(unsigned)} of its events"
            fix = f"{REPAIR}, with --set-aside if their author cannot sign them"
            self.notes.append(self.folder.at(unsigned[0], "unsigned", message, fix))
        if not entries:
            self.notes.append(Finding("empty", "the tail is empty", f"tails/{tail}"))

    def _whole(self) -> None:
        self.entries = list(order.merged(list(self.tails.values())))
        if not self.entries:
            fix = f"{REPAIR} to restore it from git, or `mnema init` to start one"
            self.breaks.append(Finding("empty", "the record holds no events", "tails", 0, fix))
        refused = set()
        for entry in self.entries:
            if (why := self.roster.admit(entry)) and entry.tail not in refused:
                refused.add(entry.tail)
                self.breaks.append(self.folder.at(entry, "enrolment", why, REPAIR))
        self.names, breaks, notes = naming(self.ends, self.identities())
        self.breaks += breaks
        self.notes += notes
        self._note_names_and_keys()
        self._note_events()

    def identities(self) -> list[Entry]:
        return [each for each in self.entries if each.kind in kinds.IDENTITY or each.kind == RELINK]

    def _note_names_and_keys(self) -> None:
        if unnamed := len(self.tails) - len(self.names):
            said = (
                f"{unnamed} of its tails name no record" if self.names else "the record is unnamed"
            )
            self.notes.append(Finding("unnamed", said))
        pruned = {each.payload["tail"][:64] for each in self.entries if each.kind == "tail.pruned"}
        for key in sorted(self.folder.keys.keys() - {tail[:64] for tail in self.tails}):
            why = "it has not written yet, or its tail was removed"
            why = (
                "a declared backup"
                if key in self.roster.backups
                else "pruned"
                if key in pruned
                else why
            )
            self.notes.append(Finding("keyless", f"a key with no tail: {why}", f"keys/{key}.pub"))
        for key in sorted(self.roster.retired):
            self.notes.append(
                Finding("retired", "retired; what it signed before stands", f"keys/{key}.pub")
            )

    def _note_events(self) -> None:
        citing = [each for each in self.entries if each.after]
        cited = {hash for each in citing for hash in each.after}
        times = {each.hash: each.at for each in self.entries if each.hash in cited}
        for entry in citing:
            if any(hash not in times for hash in entry.after):
                message = "cites an entry that is not here, so a tail may have been removed"
                self.notes.append(self.folder.at(entry, "absent", message))
            elif any(times[hash] > entry.at for hash in entry.after):
                self.notes.append(
                    self.folder.at(entry, "clock", "dated before an entry that it cites")
                )
        for kind, number in Counter(each.kind for each in self.entries).items():
            if kind not in kinds.KINDS and not kind.startswith("ext."):
                self.notes.append(Finding("unknown-kind", f"{number} of the unknown kind {kind!r}"))
        agents = Counter(each.signer in self.roster.agents for each in self.entries if each.which)
        if agents:
            said = f"agents' events: {agents[False]} declared, {agents[True]} attested"
            self.notes.append(Finding("agents", said))


def respelt(raw: bytes) -> bytes:
    """A file's JSON values in canonical form, one to a line. Raises ValueError if it has others."""
    return b"".join(canonical.dumps(value) + b"\n" for value in canonical.loose(raw))


def _slim(entry: Entry, last: Entry) -> Entry:
    """Without prose, and sharing the strings that it repeats from the entry before."""
    tail, seq, hash, covered, at, kind, who, subject, payload, which, _, after = entry
    at = last.at if at == last.at else at
    subject = last.subject if subject == last.subject else subject
    if kind == "decision.recorded":
        payload = {"adr": payload["adr"]}
    elif kind in PROSE:
        payload = NOTHING
    head = tail, seq, hash, covered, at, intern(kind), intern(who), subject
    return Entry(*head, payload, which and intern(which), None, after)


def _diagnose(tree: str, reader: TailReader, finding: Finding) -> Finding:
    """Tell a formatter's rewrite from a changed value, where the signatures prove which."""
    if finding.code != "unreadable":
        return finding
    try:
        held = {
            name: respelt(files.read(f"{tree}/tails/{reader.tail}/{name}") or b"")
            for name in reader.names
        }
        again = TailReader(
            reader.tail, reader.key, held, lambda name: io.BytesIO(held[name]), every_signature=True
        )
        if sum(not entry.covered for entry, _ in again):
            return finding
    except ValueError:
        return finding
    except BreakError as error:
        changed = error.finding.code in ("hash", "root", "signature")
        return (
            finding._replace(message=f"{finding.message}, and a value was changed")
            if changed
            else finding
        )
    message = "reformatted, by a formatter or a change of line ends; no signed value changed"
    return finding._replace(code="reformatted", message=message)
