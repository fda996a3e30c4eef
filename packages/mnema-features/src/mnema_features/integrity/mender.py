"""Mending one tree from git history. Whatever is replaced is first copied to a saved folder."""

import os
import shutil
import stat
from collections.abc import Collection, Iterable

from mnema.model.fold import TEXTS
from mnema.record import keys, layout
from mnema.record.tail import is_tail
from mnema.record.verify import Verification
from mnema.sdk import MnemaError, files, git, places
from mnema_features.integrity import SIGNED_FOLDERS
from mnema_features.integrity.salvage import Version, salvage

STUCK = (
    "nothing in git mends it; `mnema tail repair --set-aside` moves what cannot be vouched for "
    "out of the record, into a saved copy"
)
STUCK_WITHOUT_KEY = f"the key's owner can mend that with `mnema tail repair`. Here, {STUCK}"
ENROLLING_FIELDS = ("foundingFp", "newFp", "agentFp", "checkerFp")


class GitHistory:
    """Every version of the record's files that git holds, by path within the tree.

    `anywhere` has the blob ids of every branch and reflog, and `here` those of HEAD's history.
    `committed` are the tails in HEAD.
    """

    def __init__(self, root: str | None) -> None:
        self.anywhere, self.here = dict[str, list[str]](), dict[str, list[str]]()
        self.blobs: dict[str, bytes] = {}
        self.committed: set[str] = set()
        if root and git.run(root, "rev-list", "-1", "--all"):
            self.anywhere = self._versions(root, "--all", "--reflog")
            self.here = self._versions(root, "--ignore-missing", "HEAD")
            self.blobs = git.blobs(root, (id for ids in self.anywhere.values() for id in ids))
        if root and self.here:
            in_head = git.listing(root, "HEAD", *SIGNED_FOLDERS)
            self.committed = {path.split("/")[2] for path in in_head}

    def versions_in(self, folder: str) -> list[Version]:
        """Every version of every file of a folder."""
        paths = [path for path in self.anywhere if os.path.dirname(path) == folder]
        return [
            (os.path.basename(path), self.blobs[id]) for path in paths for id in self.anywhere[path]
        ]

    @staticmethod
    def _versions(root: str, *revisions: str) -> dict[str, list[str]]:
        shape = "--format= --raw -z -m --root --relative --full-history --no-abbrev --no-renames"
        options = ["--no-show-signature", *shape.split(), *revisions]
        rows = git.fields(root, "log", *options, "--", *SIGNED_FOLDERS)
        found: dict[str, list[str]] = {}
        for about, path in zip(rows[::2], rows[1::2], strict=True):
            _, mode, _, id, _ = about.split()
            if mode.startswith("100"):
                found.setdefault(path.removeprefix(f"{places.FOLDER}/"), []).append(id)
        return found


class Mender:
    """Mends a tree. `mended` lists the files that it has changed."""

    def __init__(self, tree: str, past: GitHistory, saved: str, set_aside: bool) -> None:
        self.tree, self.past, self.saved, self.set_aside = tree, past, saved, set_aside
        self.mended: list[str] = []

    def run(self, rule_rels: Collection[str]) -> list[str]:
        """Mend all that can be, and return what is still wrong."""
        for path in self.past.here:
            if path.startswith("keys/") and path.endswith(".pub"):
                self._mend_key(os.path.basename(path).removesuffix(".pub"))
        found = Verification(self.tree)
        noted = [note for note in found.notes if note.code in ("unsigned", "torn")]
        hurt = {_tail_of(fault.file) for fault in found.breaks + noted if fault.code != "enrolment"}
        pruned = {entry.payload["tail"] for entry in found.entries if entry.kind == "tail.pruned"}
        for fault in found.breaks:
            if fault.code == "key" and fault.file.startswith("keys/"):
                self._mend_key(os.path.basename(fault.file).removesuffix(".pub"))
        present, shrunk = found.tails.keys(), self._shrunk() - pruned
        if found.breaks and any(found.tails.values()):
            # What a commit took out whole may have been meant to go, so mending leaves it out.
            shrunk &= {*present, *self.past.committed}
        for tail in sorted(filter(is_tail, hurt | shrunk)):
            self._mend_tail(tail)
        if not found.breaks:
            for subject in _unborn(found, rule_rels):
                self._fetch([f'"kind":"{kind}"' for kind in TEXTS], f'"subject":"{subject}"')
        done = -1
        while done != len(self.mended):
            done, found = len(self.mended), Verification(self.tree)
            for tail in _unenrolled(found):
                self._enrol(tail)
        # A tail that nothing enrols was removed with good cause, so it stays in history alone.
        while unfit := _unenrolled(found) - present:
            for tail in unfit:
                shutil.rmtree(f"{self.tree}/tails/{tail}")
            self.mended = [file for file in self.mended if _tail_of(file) not in unfit]
            found = Verification(self.tree)
        return _still_wrong(found)

    def _shrunk(self) -> set[str]:
        """Tails with a file that is gone, or that this branch's history holds more of."""
        shrunk = set()
        for path, ids in self.past.here.items():
            file, longest = f"{self.tree}/{path}", max(len(self.past.blobs[id]) for id in ids)
            if not os.path.exists(file) or os.path.getsize(file) < longest:
                shrunk.add(_tail_of(path))
        return shrunk

    def _mend_key(self, fingerprint: str) -> bytes | None:
        """Put back a public key, from any copy that has its fingerprint, and return it."""
        path = f"keys/{fingerprint}.pub"
        in_git = [self.past.blobs[id] for id in self.past.anywhere.get(path, ())]
        on_disk, own = files.read(f"{self.tree}/{path}"), files.read(places.home("identity", path))
        for pem in filter(None, [on_disk, *in_git, own]):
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

    def _mend_tail(self, tail: str) -> None:
        folder, key = f"tails/{tail}", self._mend_key(tail[:64])
        current, past = self._current(folder), self.past.versions_in(folder)
        rebuilt = salvage(tail, key, current.items(), past, not self.set_aside) if key else None
        content = rebuilt.files if rebuilt else {}
        if self.set_aside:
            self._replace(folder, current, content if layout.CHECKPOINTS in content else {})
        elif rebuilt and content and not rebuilt.lost:
            self._replace(folder, current, content)

    def _enrol(self, tail: str) -> None:
        """Bring in, from any branch, the tails that enrol a key which signs here."""
        needles = [f'"{field}":"{tail[:64]}"' for field in ENROLLING_FIELDS]
        if not self._fetch(needles) and self.set_aside:
            self._replace(f"tails/{tail}", self._current(f"tails/{tail}"), {})

    def _fetch(self, needles: list[str], beside: str = "") -> bool:
        """Bring in the first tail with a line that holds one of the needles, and `beside` too."""
        done, wanted, also = len(self.mended), [*map(str.encode, needles)], beside.encode()
        for path, ids in self.past.anywhere.items():
            blobs = (self.past.blobs[id] for id in ids if also in self.past.blobs[id])
            lines = (line for blob in blobs for line in blob.splitlines() if also in line)
            if is_tail(_tail_of(path)) and any(part in line for line in lines for part in wanted):
                self._mend_tail(_tail_of(path))
            if len(self.mended) > done:
                return True
        return False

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


def _still_wrong(found: Verification) -> list[str]:
    faults = []
    for fault in found.breaks + [note for note in found.notes if note.code == "unsigned"]:
        stuck = STUCK_WITHOUT_KEY if fault.code == "key" else STUCK
        faults.append(str(fault._replace(fix=stuck) if "tail repair" in fault.fix else fault))
    return faults


def _unborn(found: Verification, rule_rels: Collection[str]) -> list[str]:
    """What is moved or linked here, and was recorded in a commit that this branch lacks."""
    acted = {
        entry.subject
        for entry in found.entries
        if entry.kind.endswith(".transitioned") or entry.payload.get("rel") in rule_rels
    }
    return sorted(acted - {entry.subject for entry in found.entries if entry.kind in TEXTS})


def _unenrolled(found: Verification) -> set[str]:
    return {_tail_of(fault.file) for fault in found.breaks if fault.code == "enrolment"}


def _tail_of(file: str) -> str:
    return file.split("/")[1] if file.startswith("tails/") else ""
