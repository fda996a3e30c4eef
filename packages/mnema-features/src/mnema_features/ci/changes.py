"""What git says of a change: where it forked, which paths it touches, and in which projects."""

import os
from typing import NamedTuple

from mnema.plugin import Change
from mnema.sdk import MAX_KNOWN_TEXT, files, git, places

SHALLOW = (
    "this clone is shallow, so it cannot tell what changed since {!r}; run "
    "`git fetch --unshallow` and fetch the base, or give actions/checkout `fetch-depth: 0`"
)
TAILS = f"/{places.FOLDER}/tails/"
LOG_FOLDERS = (f"{places.FOLDER}/keys/", f"{places.FOLDER}/tails/")

# Path to mode and object id.
Entries = dict[str, tuple[str, str]]


class Diff(NamedTuple):
    """`tip` is the base and `fork` the merge base; both are None before the first commit.

    `entries` are the files proposed. With `on_disk`, the record is read from the checkout instead.
    """

    top: str
    cwd: str
    tip: str | None
    fork: str | None
    entries: Entries
    paths: list[str]
    on_disk: bool = False

    def within(self, prefix: str) -> list[str]:
        return [path.removeprefix(prefix) for path in self.paths if path.startswith(prefix)]

    def changes(self, prefix: str, with_text: bool) -> list[Change]:
        """The changes within a project, as the judge takes them, less those to the log itself."""
        paths = [path for path in self.within(prefix) if not path.startswith(LOG_FOLDERS)]
        if not with_text:
            return [Change(path) for path in paths]
        whole = [prefix + path for path in paths]
        old = _texts(self.top, entries(self.top, self.fork), whole)
        if self.on_disk:
            new = [files.read_text(os.path.join(self.top, path), MAX_KNOWN_TEXT) for path in whole]
        else:
            new = _texts(self.top, self.entries, whole)
        return list(map(Change, paths, old, new))

    def projects(self) -> list[str]:
        """The prefixes of the projects around `cwd`, and of those below it that are touched.

        The base's count too, so that deleting or moving a record does not hide it.
        """
        here = self._prefix(self.cwd)
        held = [self.entries, *(entries(self.top, each) for each in {self.tip, self.fork})]
        paths = (f"/{path}" for each in held for path in each)
        known = {path[1 : path.index(TAILS) + 1] for path in paths if TAILS in path}
        known |= {self._prefix(root) for root in places.roots(self.cwd)}
        around = {each for each in known if here.startswith(each)}
        below = {each for each in known if each.startswith(here) and not each.startswith("../")}
        return sorted(around | set(filter(self.within, below)) or below)

    def _prefix(self, folder: str) -> str:
        return f"{os.path.relpath(folder, self.top)}/".replace(os.sep, "/").removeprefix("./")


def since(cwd: str, base: str, head: str | None) -> Diff:
    top = _top(cwd)
    try:
        tip, end = git.commit(top, base), git.commit(top, "HEAD" if head is None else head)
        fork = _merge_base(top, base, tip, end)
    except git.GitError:
        if git.run(top, "rev-parse", "--is-shallow-repository").strip() == b"true":
            raise git.GitError(SHALLOW.format(base)) from None
        raise
    proposed = _index(top) if head is None else entries(top, end)
    paths = _differing(entries(top, fork), proposed)
    if head is None:
        paths |= _unstaged(top).keys()
    return Diff(top, os.path.realpath(cwd), tip, fork, proposed, sorted(paths), head is None)


def staged(cwd: str) -> Diff:
    top = _top(cwd)
    try:
        head = git.commit(top, "HEAD")
    except git.GitError:
        head = None
    # `git add --intent-to-add` leaves an empty entry that is never committed.
    unstaged = _unstaged(top)
    proposed = {path: entry for path, entry in _index(top).items() if unstaged.get(path) != "A"}
    paths = sorted(_differing(entries(top, head), proposed))
    return Diff(top, os.path.realpath(cwd), head, head, proposed, paths)


def entries(top: str, revision: str | None, *paths: str) -> Entries:
    rows = git.fields(top, "ls-tree", "-rz", revision, "--", *paths) if revision else []
    return _parse(rows, 2)


def _texts(top: str, held: Entries, paths: list[str]) -> list[str | None]:
    """Each regular file's text. None for one that is absent, too large, or anything else."""
    ids = {
        path: held[path][1] for path in paths if path in held and held[path][0].startswith("100")
    }
    asked = "".join(f"{id}\n" for id in ids.values()).encode()
    sizes = git.run(top, "cat-file", "--batch-check=%(objectname) %(objectsize)", stdin=asked)
    rows = map(str.split, sizes.decode().splitlines())
    blobs = git.blobs(
        top, (id for id, size in rows if size.isdigit() and int(size) <= MAX_KNOWN_TEXT)
    )
    found = (blobs.get(ids.get(path, "")) for path in paths)
    return [None if data is None else data.decode("utf-8", "replace") for data in found]


def _index(top: str) -> Entries:
    return _parse(git.fields(top, "ls-files", "--stage", "-z"), 1)


def _parse(rows: list[str], id_at: int) -> Entries:
    split = (row.split("\t", 1) for row in rows)
    return {path: (about.split()[0], about.split()[id_at]) for about, path in split}


def _differing(old: Entries, new: Entries) -> set[str]:
    """Comparing listings gives both names of a rename, and no git setting can hide a path."""
    return {path for path, _ in old.items() ^ new.items()}


def _unstaged(top: str) -> dict[str, str]:
    # Unlike `git diff`, `git status` can be told not to rewrite the index.
    options = "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules=dirty"
    return {row[3:]: row[1] for row in git.fields(top, "status", *options) if row[1] != " "}


def _merge_base(top: str, base: str, tip: str, end: str) -> str:
    try:
        return git.run(top, "merge-base", tip, end).decode().strip()
    except git.GitError:
        raise git.GitError(
            f"the change shares no history with {base!r}; name the branch that it will merge into"
        ) from None


def _top(cwd: str) -> str:
    found = git.run(cwd, "rev-parse", "--show-toplevel")
    return os.path.realpath(os.fsdecode(found).removesuffix("\n"))
