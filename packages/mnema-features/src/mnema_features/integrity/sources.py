"""Where a repair finds earlier versions of a tree's files: git, the copies and the last index."""

import os
import shlex
from collections.abc import Iterator
from contextlib import suppress

from mnema.record import canonical, copies, layout
from mnema.record.tail import entry_line
from mnema.sdk import Project, Tree, git, places, text
from mnema_features.integrity import SIGNED_FOLDERS
from mnema_features.integrity.reissue import event_of
from mnema_features.integrity.salvage import Version

SHALLOW = (
    "this clone is shallow, and the rest of its history may hold what is missing; deepen it with "
    "`git fetch --unshallow {0} '+refs/heads/*:refs/remotes/{0}/*'`, then run `mnema tail repair`"
)
UNREADABLE = "git's history cannot be read ({}); mend that, then run `mnema tail repair`"


class Sources:
    """Every earlier version of one tree's files, by path within the tree.

    `anywhere` has those of every branch and reflog, and of the copies. `here` has those of HEAD's
    history, and `committed` names the keys and tails in HEAD.
    """

    def __init__(self, project: Project, scope: str) -> None:
        self.root = project.root if project.git and scope == "public" else None
        self.anywhere, self.here = dict[str, list[bytes]](), dict[str, list[bytes]]()
        self.committed: set[str] = set()
        self._index: Tree = project.tree(scope)
        # Why git may hold more than was found in it, and what to do about that.
        self.out_of_reach: str | None = None
        try:
            if self.root:
                self._read_git(self.root)
        except git.GitError as error:
            self.out_of_reach = UNREADABLE.format(text.line(str(error), 300))
        for copy in copies.read(project.paths[scope]).values():
            for path, data in copy.items():
                self.anywhere.setdefault(path, []).append(data)

    def versions_of(self, tail: str) -> list[Version]:
        """Every version of every file of a tail."""
        paths = [path for path in self.anywhere if os.path.dirname(path) == f"tails/{tail}"]
        found = [(os.path.basename(path), data) for path in paths for data in self.anywhere[path]]
        return [*found, (layout.FIRST_SEGMENT, b"\n".join(self._indexed_lines(tail)))]

    def restore_command(self, tail: str) -> str:
        """The git command that brings a tail back."""
        assert self.root
        folder = f"{places.FOLDER}/tails/{tail}"
        shape = "--all", "--reflog", "-1", "--diff-filter=AM", "--format=%h", "--no-show-signature"
        commit = git.run(self.root, "log", *shape, "--", folder).decode().strip()
        path = os.path.relpath(os.path.join(self.root, folder))
        return shlex.join(["git", "checkout", commit, "--", path])

    def stage(self, paths: list[str]) -> None:
        """Add files to git's index. git will not switch to a branch over an untracked twin."""
        if self.root and paths:
            named = b"\0".join(os.fsencode(f"{places.FOLDER}/{path}") for path in paths)
            with suppress(git.GitError):
                adding = "add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"
                git.run(self.root, *adding, stdin=named)

    def _indexed_lines(self, tail: str) -> Iterator[bytes]:
        """A tail's lines as they were when it last verified, which git may never have held."""
        prev = None
        for entry in self._index.events.find(tail=tail) if self._index.size() else ():
            yield entry_line(canonical.dumps(event_of(entry)), entry.hash, tail, entry.seq, prev)
            prev = entry.hash

    def _read_git(self, root: str) -> None:
        if git.run(root, "rev-parse", "--is-shallow-repository").strip() == b"true":
            remotes = os.fsdecode(git.run(root, "remote")).split()
            remote = "origin" if "origin" in remotes or not remotes else remotes[0]
            self.out_of_reach = SHALLOW.format(remote)
        if not git.run(root, "rev-list", "-1", "--all"):
            return
        anywhere = _blob_ids(root, "--all", "--reflog")
        here = _blob_ids(root, "--ignore-missing", "HEAD")
        blobs = git.blobs(root, (id for ids in anywhere.values() for id in ids))
        self.anywhere = {path: [blobs[id] for id in ids] for path, ids in anywhere.items()}
        self.here = {path: [blobs[id] for id in ids] for path, ids in here.items()}
        if here:
            in_head = git.listing(root, "HEAD", *SIGNED_FOLDERS)
            self.committed = {path.split("/")[2] for path in in_head}


def _blob_ids(root: str, *revisions: str) -> dict[str, list[str]]:
    shape = "--format= --raw -z -m --root --relative --full-history --no-abbrev --no-renames"
    options = ["--no-show-signature", *shape.split(), *revisions]
    rows = git.fields(root, "log", *options, "--", *SIGNED_FOLDERS)
    found: dict[str, list[str]] = {}
    for about, path in zip(rows[::2], rows[1::2], strict=True):
        _, mode, _, id, _ = about.split()
        if mode.startswith("100"):
            found.setdefault(path.removeprefix(f"{places.FOLDER}/"), []).append(id)
    return found
