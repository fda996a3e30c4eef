"""Puts a tree's files back from their earlier versions. What is replaced is first saved."""

import os
import shutil
import stat
from collections.abc import Collection, Iterable, Iterator

from mnema.model.fold import TEXTS
from mnema.record import keys, kinds, layout
from mnema.record.entry import SET_ASIDE
from mnema.record.tail import is_tail
from mnema.record.verify import Verification
from mnema.sdk import Entry, MnemaError, files, places
from mnema_features.integrity.reissue import PRUNED, entries_in
from mnema_features.integrity.salvage import salvage
from mnema_features.integrity.sources import Sources

ENROLLING_FIELDS = ("foundingFp", "newFp", "agentFp", "checkerFp")


class Mender:
    """Mends a tree. `mended` lists the files that it has changed, and `made` the new ones.

    `withheld` are the tails that record something acted on here, but that hold other things too.
    """

    def __init__(self, tree: str, past: Sources, saved: str, set_aside: bool) -> None:
        self.tree, self.past, self.saved, self.set_aside = tree, past, saved, set_aside
        self.mended: list[str] = []
        self.made: list[str] = []
        self.withheld: list[str] = []
        self._pruned: set[str] = set()

    def run(
        self, linked: Collection[str], dismissed: Collection[str], lost: Collection[str]
    ) -> Verification:
        """Mend all that earlier versions can, and verify the result.

        `linked` are the missing subjects of guards. A `dismissed` tail comes back only if the
        others cannot verify without it. One that is `lost` went after any prune of it was undone.
        """
        found = Verification(self.tree)
        entries = (entry for tail in found.tails.values() for entry in tail)
        self._pruned = {entry.payload["tail"] for entry in entries if entry.kind == PRUNED}
        self._pruned -= {*found.tails, *lost}
        noted = [note for note in found.notes if note.code in ("unsigned", "torn")]
        hurt = {tail_of(fault.file) for fault in found.breaks + noted if fault.code != "enrolment"}
        present, shrunk = found.tails.keys(), self._shrunk() - self._pruned
        shrunk -= {*dismissed} - present
        lost_keys = {os.path.basename(path) for path in self.past.here if path.startswith("keys/")}
        if found.breaks and any(found.tails.values()):
            # What a commit took out whole may have been meant to go, so mending leaves it out.
            shrunk &= {*present, *self.past.committed}
            lost_keys &= self.past.committed
        elif dismissed:
            lost_keys &= self.past.committed | {f"{tail[:64]}.pub" for tail in shrunk}
        unfit = (fault.file for fault in found.breaks if fault.file.startswith("keys/"))
        for name in sorted({*lost_keys, *map(os.path.basename, unfit)}):
            if name.endswith(".pub"):
                self._mend_key(name.removesuffix(".pub"))
        for tail in sorted(filter(is_tail, hurt | shrunk)):
            self._mend_tail(tail)
        if not found.breaks:
            self._fetch_texts(_unborn(found, linked), dismissed)
        found = self._enrol_all()
        # A tail that nothing enrols was removed with good cause, so it stays in history alone.
        while unenrolled := _unenrolled(found) - present:
            for tail in unenrolled:
                files.remove_folder(f"{self.tree}/tails/{tail}")
            self.mended = [file for file in self.mended if tail_of(file) not in unenrolled]
            self.made = [file for file in self.made if file in self.mended]
            found = Verification(self.tree)
        return found

    def drop(self, tails: Iterable[str]) -> None:
        """Move whole tails to the saved folder."""
        for tail in tails:
            self._replace(f"tails/{tail}", self._current(f"tails/{tail}"), {})

    def _shrunk(self) -> set[str]:
        """Tails with a file that is gone, or that this branch's history holds more of."""
        shrunk = set()
        for path, versions in self.past.here.items():
            file, longest = f"{self.tree}/{path}", max(map(len, versions))
            if not os.path.exists(file) or os.path.getsize(file) < longest:
                shrunk.add(tail_of(path))
        return shrunk

    def _mend_key(self, fingerprint: str) -> bytes | None:
        """Put back a public key, from any copy that has its fingerprint, and return it."""
        path = f"keys/{fingerprint}.pub"
        own = (places.home("identity", name, f"{fingerprint}.pub") for name in ("keys", "spare"))
        on_disk, earlier = files.read(f"{self.tree}/{path}"), self.past.anywhere.get(path, [])
        for pem in filter(None, [on_disk, *earlier, *map(files.read, own)]):
            try:
                key = keys.public_key(pem)
            except ValueError:
                continue
            if keys.fingerprint(key) == fingerprint:
                self._put(path, pem)
                return key
        if self.set_aside:
            self._put(path, None)
        return None

    def _mend_tail(self, tail: str, name: str | None = None) -> None:
        """Rebuild a tail. One that was signed for two records is taken as signed for `name`."""
        folder, key = f"tails/{tail}", self._mend_key(tail[:64])
        current, past = self._current(folder), self.past.versions_of(tail)
        past.sort(key=lambda version: (name or "").encode() not in version[1])
        rebuilt = salvage(tail, key, current.items(), past, not self.set_aside) if key else None
        content = rebuilt.files if rebuilt else {}
        if self.set_aside:
            self._replace(folder, current, content if layout.CHECKPOINTS in content else {})
        elif rebuilt and content and not rebuilt.lost:
            self._replace(folder, current, content)

    def _enrol_all(self) -> Verification:
        done = -1
        while done != len(self.mended):
            done, found = len(self.mended), Verification(self.tree)
            # The key that an enrolment names may be missing too.
            for key in {key for entry in found.identities() for key in _enrolled(entry)}:
                if key not in found.folder.keys and kinds.is_hash(key) and found.gaps:
                    self._mend_key(key)
            mendable = (tail for tail in _unenrolled(found) if found.gaps[tail].fix != SET_ASIDE)
            for key, name in {(tail[:64], found.names.get(tail)) for tail in mendable}:
                self._fetch_first((tail for _, tail in sorted(self._enrolments(key, name))), name)
        return found

    def _enrolments(self, key: str, name: str | None) -> Iterator[tuple[str, str]]:
        """The time and id of each tail of a record that enrols a key, and holds nothing else."""
        for tail, entries in self._holding(f'Fp":"{key}"'):
            proofs = self.past.anywhere.get(f"tails/{tail}/{layout.PROOF}", [])
            same_record = not name or any(name.encode() in proof for proof in proofs)
            alone = all(entry.kind in kinds.IDENTITY for entry in entries)
            if same_record and alone and any(key in _enrolled(entry) for entry in entries):
                yield entries[0].at, tail

    def _fetch_texts(self, subjects: list[str], dismissed: Collection[str]) -> None:
        """Bring in the tails that record these subjects, where they hold nothing else."""
        for subject in subjects:
            for tail, entries in self._holding(f'"subject":"{subject}"'):
                if tail in self.withheld or os.path.isdir(f"{self.tree}/tails/{tail}"):
                    continue
                if any(entry.kind in TEXTS and entry.subject == subject for entry in entries):
                    own = (e.subject in subjects or e.kind in kinds.IDENTITY for e in entries)
                    if all(own) and tail not in dismissed:
                        self._mend_tail(tail)
                    else:
                        self.withheld.append(tail)

    def _holding(self, words: str) -> Iterator[tuple[str, list[Entry]]]:
        """Each tail with a version that holds some words, and the entries of all its versions."""
        held = (path for path, versions in self.past.anywhere.items() if _has(versions, words))
        for tail in dict.fromkeys(filter(is_tail, map(tail_of, held))):
            segments = (
                data for name, data in self.past.versions_of(tail) if layout.is_segment(name)
            )
            if tail not in self._pruned:
                yield tail, entries_in(tail, b"\n".join(segments))

    def _fetch_first(self, tails: Iterable[str], name: str | None = None) -> None:
        """Bring in the first of these tails that is not all here."""
        done = len(self.mended)
        for tail in tails:
            self._mend_tail(tail, name)
            if len(self.mended) > done:
                return

    def _current(self, folder: str) -> dict[str, bytes]:
        return {
            name: files.read(f"{self.tree}/{folder}/{name}") or b""
            for name, mark in layout.folder(f"{self.tree}/{folder}").items()
            if mark[layout.TYPE] != stat.S_IFDIR
            and (layout.is_segment(name) or name in (layout.CHECKPOINTS, layout.PROOF))
        }

    def _replace(self, folder: str, old: Iterable[str], new: dict[str, bytes]) -> None:
        for name in sorted({*old, *new}):
            self._put(f"{folder}/{name}", new.get(name))
        if not new and os.path.isdir(path := f"{self.tree}/{folder}"):
            shutil.move(path, f"{self.saved}/{folder}.rest")

    def _put(self, file: str, data: bytes | None) -> None:
        path = f"{self.tree}/{file}"
        if (held := files.read(path)) == data:
            return
        folder, inside = os.path.dirname(path), os.path.dirname(file).split("/")
        if os.path.realpath(folder) != os.path.join(os.path.realpath(self.tree), *inside):
            raise MnemaError(f"{folder} is a symbolic link; put the real folder in its place")
        if held is not None:
            files.write(f"{self.saved}/{file}", held, mode=0o600)
        if data is None:
            files.remove(path)
        else:
            files.replace(path, data)
        self.mended.append(file)
        if held is None:
            self.made.append(file)


def _unborn(found: Verification, linked: Collection[str]) -> list[str]:
    """What is moved or linked here, and was recorded in a commit that this branch lacks."""
    moved = (entry.subject for entry in found.entries if entry.kind.endswith(".transitioned"))
    return sorted(
        {*moved, *linked} - {entry.subject for entry in found.entries if entry.kind in TEXTS}
    )


def _unenrolled(found: Verification) -> set[str]:
    return {tail_of(fault.file) for fault in found.breaks if fault.code == "enrolment"}


def _enrolled(entry: Entry) -> list[str]:
    """The keys that an identity event brings in."""
    ending = entry.kind.endswith(".retired")
    return [] if ending else [entry.payload[f] for f in ENROLLING_FIELDS if f in entry.payload]


def _has(versions: list[bytes], words: str) -> bool:
    return any(words.encode() in data for data in versions)


def tail_of(file: str) -> str:
    """The tail that a path within a tree lies in, or else an empty string."""
    return file.split("/")[1] if file.startswith("tails/") else ""
