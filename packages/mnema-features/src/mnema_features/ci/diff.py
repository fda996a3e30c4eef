"""What git says of a change: where it forked, which paths it touches, and in which projects."""

import os
from typing import NamedTuple

from mnema.plugin import Change
from mnema.sdk import git, places
from mnema_features.content import revisions
from mnema_features.pages import attributes

SHALLOW = (
    "this clone is shallow, so it cannot tell what changed since {!r}; run "
    "`git fetch --unshallow` and fetch the base, or give actions/checkout `fetch-depth: 0`"
)
TAILS = f"/{places.FOLDER}/tails/"
LOG_FOLDERS = tuple(f"{places.FOLDER}/{name}/" for name in ("keys", "tails", "pages"))
UPGRADED = tuple(f"{places.FOLDER}/{name}" for name in attributes.UPGRADES)

# Path to mode and object id.
Entries = dict[str, tuple[str, str]]


class Diff(NamedTuple):
    """A change to the repository at `top`, which touches `paths`.

    `tip` is the base and `fork` the merge base; both are None before the first commit.
    `entries` are the files proposed. With `on_disk`, their bytes are read from the checkout.
    `end` is the commit that holds them, if one does.
    """

    top: str
    cwd: str
    tip: str | None
    fork: str | None
    entries: Entries
    paths: list[str]
    on_disk: bool = False
    end: str | None = None

    def within(self, prefix: str) -> list[str]:
        """The changed paths of a project, as it spells them."""
        return [path.removeprefix(prefix) for path in self.paths if path.startswith(prefix)]

    def changes(self, prefix: str, with_text: bool) -> list[Change]:
        """The changes within a project, as the judge takes them, less those to the log itself."""
        paths = [path for path in self.within(prefix) if not path.startswith(LOG_FOLDERS)]
        earlier = entries_at(self.top, self.fork)
        for path in UPGRADED:
            if path in paths and self._only_marks(prefix + path, earlier):
                paths.remove(path)
        found = [Change(path, is_new=prefix + path not in earlier) for path in paths]
        if not with_text:
            return found
        whole = [prefix + path for path in paths]
        olds = _stored_texts(self.top, earlier, whole)
        texts = zip(found, olds, self._new_texts(whole), strict=True)
        return revisions.with_moves([one._replace(old=old, new=new) for one, old, new in texts])

    def unread(self, prefix: str, changes: list[Change]) -> list[str]:
        """The regular files among some changes with text that were, or are, too large to read."""
        found = []
        for change in changes:
            whole = prefix + change.path
            is_file = self.entries.get(whole, ("",))[0].startswith("100")
            is_there = not self.on_disk or os.path.isfile(os.path.join(self.top, whole))
            is_unknown = change.new is None or (change.old is None and not change.is_new)
            if is_file and is_there and is_unknown:
                found.append(change.path)
        return found

    def projects(self) -> list[str]:
        """The prefixes of the projects around `cwd`, and of those below it that are touched.

        The base's count too, so that deleting or moving a record does not hide it.
        """
        here, known = self._prefix(self.cwd), set(map(self._prefix, places.roots(self.cwd)))
        for held in (self.entries, *(entries_at(self.top, base) for base in {self.tip, self.fork})):
            known |= {path[: f"/{path}".index(TAILS)] for path in held if TAILS in f"/{path}"}
        around = {root for root in known if here.startswith(root)}
        below = {root for root in known if root.startswith(here) and not root.startswith("../")}
        return sorted(around | set(filter(self.within, below)) or below)

    def _new_texts(self, paths: list[str]) -> list[str | None]:
        if self.on_disk:
            return [revisions.text_on_disk(os.path.join(self.top, path)) for path in paths]
        return _stored_texts(self.top, self.entries, paths)

    def _only_marks(self, path: str, earlier: Entries) -> bool:
        """Whether an attributes or ignore file gains only the lines that mnema itself adds."""
        (old,), (new,) = _stored_texts(self.top, earlier, [path]), self._new_texts([path])
        upgraded = attributes.UPGRADES[os.path.basename(path)]
        return bool(old and new and upgraded(old.encode()) == new.encode())

    def _prefix(self, folder: str) -> str:
        return f"{os.path.relpath(folder, self.top)}/".replace(os.sep, "/").removeprefix("./")


def since(cwd: str, base: str, head: str | None) -> Diff:
    """What `head`, or else the checkout, has changed since it forked from `base`."""
    top = _top(cwd)
    try:
        tip, end = git.commit(top, base), git.commit(top, "HEAD" if head is None else head)
        fork = _merge_base(top, base, tip, end)
    except git.GitError:
        if git.run(top, "rev-parse", "--is-shallow-repository").strip() == b"true":
            raise git.GitError(SHALLOW.format(base)) from None
        raise
    proposed = _index(top) if head is None else entries_at(top, end)
    paths = _differing(entries_at(top, fork), proposed)
    if head is None:
        paths |= _unstaged(top).keys()
    found = Diff(top, os.path.realpath(cwd), tip, fork, proposed, sorted(paths), head is None)
    return found if head is None else found._replace(end=end)


def staged(cwd: str) -> Diff:
    """What git's index changes."""
    top = _top(cwd)
    try:
        head = git.commit(top, "HEAD")
    except git.GitError:
        head = None
    # `git add --intent-to-add` leaves an empty entry that is never committed.
    unstaged = _unstaged(top)
    proposed = {path: entry for path, entry in _index(top).items() if unstaged.get(path) != "A"}
    paths = sorted(_differing(entries_at(top, head), proposed))
    return Diff(top, os.path.realpath(cwd), head, head, proposed, paths)


def entries_at(top: str, revision: str | None, *paths: str) -> Entries:
    """The files of a commit: all, or those under `paths`."""
    rows = git.fields(top, "ls-tree", "-rz", revision, "--", *paths) if revision else []
    return _parse(rows, id_column=2)


def _stored_texts(top: str, held: Entries, paths: list[str]) -> list[str | None]:
    """Each regular file's text. None for one that is absent, too large, or anything else."""
    ids = {path: id for path, (mode, id) in held.items() if mode.startswith("100")}
    texts = revisions.stored_texts(top, (ids[path] for path in paths if path in ids))
    return [texts.get(ids.get(path, "")) for path in paths]


def _index(top: str) -> Entries:
    return _parse(git.fields(top, "ls-files", "--stage", "-z"), id_column=1)


def _parse(rows: list[str], id_column: int) -> Entries:
    split = (row.split("\t", 1) for row in rows)
    return {path: (about.split()[0], about.split()[id_column]) for about, path in split}


def _differing(old: Entries, new: Entries) -> set[str]:
    """The paths that differ. A rename gives both names, and no git setting can hide one."""
    return {path for path, _ in old.items() ^ new.items()}


def _unstaged(top: str) -> dict[str, str]:
    """Each path with unstaged changes, and the Y of its `XY PATH` row in `git status`."""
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
