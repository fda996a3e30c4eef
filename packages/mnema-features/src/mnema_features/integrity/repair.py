"""Mending a tree from git history. Whatever is replaced is first copied to the mnema home."""

import os
import shutil
import stat
import time
from collections.abc import Iterable
from typing import NamedTuple

from mnema.model.fold import TEXTS
from mnema.record import keyring, keys, layout
from mnema.record.append import TailWriter
from mnema.record.tail import is_tail
from mnema.record.verify import Verification
from mnema.sdk import (
    Actor,
    MnemaError,
    Project,
    errors,
    files,
    git,
    installed_plugins,
    places,
    wording,
    writers_lock,
)
from mnema_features.integrity.salvage import Version, salvage
from mnema_features.integrity.verify import SIGNED

STUCK = (
    "nothing in git mends it; `mnema tail repair --set-aside` moves what cannot be vouched for "
    "out of the record, into a saved copy"
)
OWNER = "the key's owner can mend that with `mnema tail repair`. Here, "
ENROLS = ("foundingFp", "newFp", "agentFp", "checkerFp")


class Repaired(NamedTuple):
    """`saved` is the folder that holds the files as they were.

    `returned` are the decisions that a tail which had been removed bears on, as they now stand.
    """

    ok: bool
    mended: list[str]
    saved: str | None
    problems: list[str]
    returned: list[str]


def repair(project: Project, actor: Actor, set_aside: bool = False) -> Repaired:
    """With `set_aside`, lines that nothing can vouch for leave the record for the saved copy."""
    if not project.exists:
        raise errors.NoProjectError(project.root)
    if not project.problems():
        actor.must_be_person("Changing a record that verifies", "mnema tail repair")
    saved = places.home("repairs", time.strftime("%Y%m%d-%H%M%S-") + os.urandom(2).hex())
    mended, problems, before = [], [], _tails(project)
    try:
        signer = keyring.agent() or keyring.held()
    except keyring.LockedKeyError:
        signer = None  # Mending signs nothing; the next write undoes a half-written act.
    with writers_lock():
        for scope in dict.fromkeys(["public", *project.scopes()]):
            tree = project.paths[scope]
            if signer:
                position = places.head(project.git) if project.git and scope == "public" else ""
                TailWriter(tree, signer, position).recover()
            past = GitHistory(project.root if project.git and scope == "public" else None)
            mender = Mender(tree, past, os.path.join(saved, scope), set_aside)
            problems += [f"{tree}/{each}" for each in mender.run()]
            mended += [os.path.join(tree, each) for each in mender.mended]
    returned = _decisions(project, _tails(project) - before)
    return Repaired(
        not problems, mended, saved if os.path.isdir(saved) else None, problems, returned
    )


def _tails(project: Project) -> set[str]:
    return set(layout.names(os.path.join(project.paths["public"], "tails")))


def _decisions(project: Project, tails: set[str]) -> list[str]:
    project.refresh()
    return [
        wording.cite(item)
        for tree in project.trees("public")
        for tail in sorted(tails)
        for id in dict.fromkeys(each.subject for each in tree.events.find(tail=tail, unsigned=True))
        for item in tree.items(id=id, kind="decision")
    ]


class GitHistory:
    """Every version of the record's files that git holds, by path within the tree."""

    def __init__(self, root: str | None) -> None:
        self.anywhere, self.here = dict[str, list[str]](), dict[str, list[str]]()
        self.blobs: dict[str, bytes] = {}
        self.committed: set[str] = set()
        if root and git.run(root, "rev-list", "-1", "--all"):
            self.anywhere = self._versions(root, "--all", "--reflog")
            self.here = self._versions(root, "--ignore-missing", "HEAD")
            self.blobs = git.blobs(root, (id for ids in self.anywhere.values() for id in ids))
        if root and self.here:
            self.committed = {path.split("/")[2] for path in git.listing(root, "HEAD", *SIGNED)}

    def of(self, folder: str) -> list[Version]:
        paths = [path for path in self.anywhere if os.path.dirname(path) == folder]
        return [
            (os.path.basename(path), self.blobs[id]) for path in paths for id in self.anywhere[path]
        ]

    @staticmethod
    def _versions(root: str, *revisions: str) -> dict[str, list[str]]:
        shape = "--format= --raw -z -m --root --relative --full-history --no-abbrev --no-renames"
        rows = git.fields(
            root, "log", "--no-show-signature", *shape.split(), *revisions, "--", *SIGNED
        )
        found: dict[str, list[str]] = {}
        for about, path in zip(rows[::2], rows[1::2], strict=True):
            _, mode, _, id, _ = about.split()
            if mode.startswith("100"):
                found.setdefault(path.removeprefix(f"{places.FOLDER}/"), []).append(id)
        return found


class Mender:
    def __init__(self, tree: str, past: GitHistory, saved: str, set_aside: bool) -> None:
        self.tree, self.past, self.saved, self.set_aside = tree, past, saved, set_aside
        self.mended: list[str] = []

    def run(self) -> list[str]:
        """Returns what is still wrong."""
        for path in self.past.here:
            if path.startswith("keys/") and path.endswith(".pub"):
                self._key(os.path.basename(path)[:-4])
        found = Verification(self.tree)
        noted = [each for each in found.notes if each.code in ("unsigned", "torn")]
        hurt = {_tail(each.file) for each in found.breaks + noted if each.code != "enrolment"}
        pruned = {each.payload["tail"] for each in found.entries if each.kind == "tail.pruned"}
        for each in found.breaks:
            if each.code == "key" and each.file.startswith("keys/"):
                self._key(os.path.basename(each.file)[:-4])
        present, shrunk = found.tails.keys(), self._shrunk() - pruned
        if found.breaks and any(found.tails.values()):
            # What a commit took out whole may have been meant to go, so mending leaves it out.
            shrunk &= {*present, *self.past.committed}
        for tail in sorted(filter(is_tail, hurt | shrunk)):
            self._tail(tail)
        for subject in () if found.breaks else _unborn(found):
            self._fetch([f'"kind":"{kind}"' for kind in TEXTS], f'"subject":"{subject}"')
        done = -1
        while done != len(self.mended):
            done, found = len(self.mended), Verification(self.tree)
            for tail in {_tail(each.file) for each in found.breaks if each.code == "enrolment"}:
                self._enrol(tail)
        # A tail that nothing enrols was removed with good cause, so it stays in history alone.
        while unfit := {_tail(e.file) for e in found.breaks if e.code == "enrolment"} - present:
            for tail in unfit:
                shutil.rmtree(f"{self.tree}/tails/{tail}")
            self.mended = [file for file in self.mended if _tail(file) not in unfit]
            found = Verification(self.tree)
        unsigned = [each for each in found.notes if each.code == "unsigned"]
        return [
            str(each._replace(fix=OWNER * (each.code == "key") + STUCK))
            if "tail repair" in each.fix
            else str(each)
            for each in found.breaks + unsigned
        ]

    def _shrunk(self) -> set[str]:
        """Tails with a file that this branch's history holds a longer version of."""
        return {
            _tail(path)
            for path, ids in self.past.here.items()
            if max(len(self.past.blobs[id]) for id in ids)
            > (files.stamp(f"{self.tree}/{path}") or (-1,))[0]
        }

    def _key(self, fingerprint: str) -> bytes | None:
        path = f"keys/{fingerprint}.pub"
        versions = [
            files.read(f"{self.tree}/{path}"),
            *(self.past.blobs[id] for id in self.past.anywhere.get(path, ())),
        ]
        for pem in filter(None, [*versions, files.read(places.home("identity", path))]):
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

    def _tail(self, tail: str) -> None:
        folder, key = f"tails/{tail}", self._key(tail[:64])
        current = self._current(folder)
        content, lost = (
            salvage(tail, key, current.items(), self.past.of(folder), not self.set_aside)
            if key
            else ({}, 1)
        )
        if (lost or not content) and not self.set_aside:
            return
        self._replace(
            folder, current, content if layout.CHECKPOINTS in content or not self.set_aside else {}
        )

    def _enrol(self, tail: str) -> None:
        """Bring in, from any branch, the tails that enrol a key which signs here."""
        if not self._fetch([f'"{field}":"{tail[:64]}"' for field in ENROLS]) and self.set_aside:
            self._replace(f"tails/{tail}", self._current(f"tails/{tail}"), {})

    def _fetch(self, marks: list[str], beside: str = "") -> bool:
        """Bring in the first tail with a line that holds one of the marks, and `beside` too."""
        done, wanted, also = len(self.mended), [*map(str.encode, marks)], beside.encode()
        for path, ids in self.past.anywhere.items():
            blobs = (self.past.blobs[id] for id in ids if also in self.past.blobs[id])
            lines = (line for blob in blobs for line in blob.splitlines() if also in line)
            if is_tail(_tail(path)) and any(mark in line for line in lines for mark in wanted):
                self._tail(_tail(path))
            if len(self.mended) > done:
                return True
        return False

    def _current(self, folder: str) -> dict[str, bytes]:
        inside = layout.folder(f"{self.tree}/{folder}")
        names = [name for name, mark in inside.items() if mark[0] != stat.S_IFDIR]
        ours = [n for n in names if layout.is_segment(n) or n in (layout.CHECKPOINTS, layout.PROOF)]
        return {name: files.read(f"{self.tree}/{folder}/{name}") or b"" for name in ours}

    def _replace(self, folder: str, old: Iterable[str], new: dict[str, bytes]) -> None:
        for name in sorted({*old, *new}):
            self._put(f"{folder}/{name}", new.get(name))
        if not new and os.path.isdir(path := f"{self.tree}/{folder}"):
            shutil.move(path, f"{self.saved}/{folder}.rest")

    def _put(self, file: str, data: bytes | None) -> None:
        path = f"{self.tree}/{file}"
        if (held := files.read(path)) == data:
            return
        if os.path.realpath(os.path.dirname(path)) != os.path.join(
            os.path.realpath(self.tree), *file.split("/")[:-1]
        ):
            raise MnemaError(
                f"{os.path.dirname(path)} is a symbolic link; put the real folder in its place"
            )
        if held is not None:
            files.write(f"{self.saved}/{file}", held, mode=0o600)
        files.remove(path) if data is None else files.replace(path, data)
        self.mended.append(file)


def _unborn(found: Verification) -> list[str]:
    """What is moved or linked here, and was recorded in a commit that this branch lacks."""
    rule_rels = installed_plugins().rule_rels()
    acted = {
        each.subject
        for each in found.entries
        if each.kind.endswith(".transitioned") or each.payload.get("rel") in rule_rels
    }
    return sorted(acted - {each.subject for each in found.entries if each.kind in TEXTS})


def _tail(file: str) -> str:
    return file.split("/")[1] if file.startswith("tails/") else ""
