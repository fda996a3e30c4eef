"""Where a tree keeps its stamps, so that no two branches write different bytes to one path.

A stamp of a tail that git does not have yet goes in that tail, under the TypeScript mnema's name.
Any other goes in the tree's own `witness/` folder, named for its bytes, and never changes. It is
kept out of the tail so that no checkout or revert can leave a tail that holds only a stamp.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from mnema.sdk import MnemaError, files, git, places
from mnema.sdk.checkpoints import Checkpoint, SignedTree

FOLDER = "witness"
OTS, BLOCKS, TSR, SIGSTORE = ".ots", ".blocks", ".tsr", ".sigstore.json"
MAX_BYTES = 64 << 10
NAME = re.compile(r"([0-9a-f]{64})(?:\.[0-9a-f]{16})?(\.ots|\.tsr|\.sigstore\.json)")


class StampFile(NamedTuple):
    """A stamp on disk. `checkpoint` is None if the tree has none with the digest in its name."""

    path: str
    kind: str
    checkpoint: Checkpoint | None

    def read(self, kind: str = "") -> bytes:
        """Its bytes, or those of its companion of another kind. An absent file has none."""
        path = self.path.removesuffix(self.kind) + (kind or self.kind)
        if not os.path.lexists(path):
            return b""
        if os.path.islink(path) or not os.path.isfile(path):
            raise MnemaError("it is not a regular file")
        check_size(os.path.getsize(path))
        return files.read(path) or b""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise MnemaError(f"it is over the limit of {MAX_BYTES >> 10} KiB")


def stamps(tree: SignedTree, *kinds: str) -> Iterator[StampFile]:
    """A tree's stamps of some kinds, wherever they are kept."""
    by_digest = {each.digest: each for own in tree.checkpoints.values() for each in own}
    in_tails = (os.path.join(tree.path, "tails", tail, FOLDER) for tail in tree.checkpoints)
    for folder in (*in_tails, os.path.join(tree.path, FOLDER)):
        for name in () if os.path.islink(folder) else files.names(folder):
            if (parts := NAME.fullmatch(name)) and parts[2] in kinds:
                yield StampFile(os.path.join(folder, name), parts[2], by_digest.get(parts[1]))


class StampWriter:
    """Stores stamps in one tree. With `ts_names`, each goes in its tail whatever git has."""

    def __init__(self, tree: SignedTree, is_public: bool, ts_names: bool) -> None:
        self.tree, self.is_public, self.ts_names = tree, is_public, ts_names
        self.shared_folder = os.path.join(tree.path, FOLDER)
        if os.path.islink(self.shared_folder) or os.path.isfile(self.shared_folder):
            raise MnemaError(f"{self.shared_folder} must be a real folder; move it away")

    def heeds(self, stamp: StampFile) -> bool:
        """Whether a stamp is where this writer looks. With `ts_names`, that is in a tail."""
        return not self.ts_names or os.path.dirname(stamp.path) != self.shared_folder

    def store(
        self, checkpoint: Checkpoint, contents: Mapping[str, bytes], replaces: str = ""
    ) -> str:
        """Write a stamp's bytes, given by kind, and return the path of the last kind.

        It takes the place of the file `replaces` only where that is in a tail and may change.
        """
        kind = [*contents][-1]
        sum = hashlib.sha256(b"".join(contents.values())).hexdigest()[:16]
        stem = os.path.join(self.shared_folder, f"{checkpoint.digest}.{sum}")
        if self.ts_names or checkpoint.tail not in self._tails_in_git:
            folder = os.path.join(self.tree.path, "tails", checkpoint.tail, FOLDER)
            stem = os.path.join(folder, checkpoint.digest)
            if os.path.lexists(stem + kind) and replaces != stem + kind:
                is_own = os.path.dirname(replaces) == folder
                stem = replaces.removesuffix(kind) if is_own else f"{stem}.{sum}"
        for ending, data in contents.items():
            files.replace(stem + ending, data)
        return stem + kind

    @cached_property
    def _tails_in_git(self) -> set[str]:
        """The tails that are staged or on any branch, and so may be in another checkout."""
        if not self.is_public or not places.checkout(self.tree.path):
            return set()
        paths = git.fields(self.tree.path, "ls-files", "-z", "--", "tails")
        if self.tree.checkpoints.keys() - _tails_of(paths):
            shown = "--all", "--format=", "--name-only", "--relative", "--no-renames", "-z"
            paths += git.fields(self.tree.path, "log", "--no-show-signature", *shown, "--", "tails")
        return _tails_of(paths)


def _tails_of(paths: list[str]) -> set[str]:
    return {path.split("/")[1] for path in paths if "/" in path}
