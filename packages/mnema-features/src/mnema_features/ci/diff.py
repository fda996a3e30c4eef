"""What git says of a change: where it forked, which paths it touches, and in which projects."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from sys import intern

from mnema.plugin import Change
from mnema.sdk import git, places
from mnema_features.content import revisions
from mnema_features.pages import attributes

SHALLOW = (
    "this clone is shallow, so it cannot tell what changed since {!r}; run "
    "`git fetch --unshallow` and fetch the base, or give actions/checkout `fetch-depth: 0`"
)
TAILS = f"/{places.FOLDER}/tails/"
LOG_FOLDERS = tuple(f"{places.FOLDER}/{name}/" for name in ("keys", "tails", "pages", "witness"))
UPGRADED = tuple(f"{places.FOLDER}/{name}" for name in attributes.UPGRADES)
# With these, a rename gives both names, and no git setting can hide a path.
RAW = "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"
ABSENT_MODE, FOLDER_MODE = "000000", "040000"
MAX_PATHSPECS = 100

# Path to mode and object id.
Entries = dict[str, tuple[str, str]]


class Diff:
    """A change to the repository at `top`, which touches `paths`.

    `tip` is the base and `fork` the merge base; both are None before the first commit. `old` and
    `new` are those paths in the merge base, and as proposed. With `on_disk`, the proposed bytes are
    read from the checkout. `end` is the commit that holds them, if one does.
    """

    def __init__(
        self,
        top: str,
        cwd: str,
        bases: tuple[str | None, str | None],
        sides: tuple[Entries, Entries],
        on_disk: bool = False,
        end: str | None = None,
    ) -> None:
        self.top, self.cwd, self.on_disk, self.end = top, os.path.realpath(cwd), on_disk, end
        (self.tip, self.fork), (self.old, self.new) = bases, sides
        self.paths = sorted({*self.old, *self.new})

    @cached_property
    def earlier(self) -> Entries:
        """Every file of the merge base. Listing them takes longer as the record grows."""
        return entries_at(self.top, self.fork)

    @cached_property
    def entries(self) -> Entries:
        """Every file that is proposed."""
        kept = {path: entry for path, entry in self.earlier.items() if path not in self.old}
        return dict(sorted((kept | self.new).items()))

    def files(self, prefix: str) -> list[str]:
        """The paths of a project's proposed files, less those of the log itself."""
        log = tuple(prefix + folder for folder in LOG_FOLDERS)
        held = self.entries if self.on_disk else self._outside(prefix, log) | self.new
        own = (path for path in held if path.startswith(prefix) and not path.startswith(log))
        return sorted(own)

    def within(self, prefix: str) -> list[str]:
        """The changed paths of a project, as it spells them."""
        return [path.removeprefix(prefix) for path in self.paths if path.startswith(prefix)]

    def changes(self, prefix: str, with_text: bool) -> list[Change]:
        """The changes within a project, as the judge takes them, less those to the log itself."""
        paths = [path for path in self.within(prefix) if not path.startswith(LOG_FOLDERS)]
        for path in UPGRADED:
            if path in paths and self._only_marks(prefix + path):
                paths.remove(path)
        found = [Change(path, is_new=prefix + path not in self.old) for path in paths]
        if not with_text:
            return found
        whole = [prefix + path for path in paths]
        olds = _stored_texts(self.top, self.old, whole)
        texts = zip(found, olds, self._new_texts(whole), strict=True)
        return revisions.with_moves([one._replace(old=old, new=new) for one, old, new in texts])

    def unread(self, prefix: str, changes: list[Change]) -> list[str]:
        """The regular files among some changes with text that were, or are, too large to read."""
        found = []
        for change in changes:
            whole = prefix + change.path
            is_file = self.new.get(whole, ("",))[0].startswith("100")
            is_there = not self.on_disk or os.path.isfile(os.path.join(self.top, whole))
            is_unknown = change.new is None or (change.old is None and not change.is_new)
            if is_file and is_there and is_unknown:
                found.append(change.path)
        return found

    def projects(self) -> list[str]:
        """The prefixes of the projects around `cwd`, and of those below it that are touched.

        The base's count too, so that deleting or moving a record does not hide it.
        """
        here = self._prefix(self.cwd)
        known = {*map(self._prefix, places.roots(self.cwd)), *_roots(self.new)}
        touched = (path for path in self.paths if path.startswith(here))
        likely = {prefix for path in (here, *touched) for prefix in _prefixes(path)}
        for prefixes in (likely, None) if len(likely) <= MAX_PATHSPECS else (None,):
            for base in {self.tip, self.fork}:
                known |= self._roots_at(base, prefixes)
            around = {root for root in known if here.startswith(root)}
            below = {root for root in known if root.startswith(here) and not root.startswith("../")}
            if found := around | set(filter(self.within, below)):
                return sorted(found)
        return sorted(below)

    def _outside(self, prefix: str, log: tuple[str, ...]) -> Entries:
        """A project's unchanged files, listed without entering the folders of its log."""
        levels = prefix or ".", f"{prefix}{places.FOLDER}/"
        asked = "ls-tree", "-z", "--name-only", self.fork or "", "--", *levels
        names = git.fields(self.top, *asked) if self.fork else []
        names = [name for name in names if f"{name}/" not in (*log, *levels)]
        found: Entries = {}
        for at in range(0, len(names), MAX_PATHSPECS):
            found |= entries_at(self.top, self.fork, *names[at : at + MAX_PATHSPECS])
        return {path: entry for path, entry in found.items() if path not in self.old}

    def _roots_at(self, base: str | None, prefixes: set[str] | None) -> set[str]:
        """The projects of a commit: all, or those among some prefixes."""
        if prefixes is None or base is None:
            return _roots(entries_at(self.top, base))
        folders = (f"{prefix}{TAILS.strip('/')}" for prefix in prefixes)
        found = _parse(git.fields(self.top, "ls-tree", "-z", base, "--", *folders), id_column=2)
        return _roots(f"{path}/" for path, (mode, _) in found.items() if mode == FOLDER_MODE)

    def _new_texts(self, paths: list[str]) -> list[str | None]:
        if self.on_disk:
            return [revisions.text_on_disk(os.path.join(self.top, path)) for path in paths]
        return _stored_texts(self.top, self.new, paths)

    def _only_marks(self, path: str) -> bool:
        """Whether an attributes or ignore file gains only the lines that mnema itself adds."""
        (old,), (new,) = _stored_texts(self.top, self.old, [path]), self._new_texts([path])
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
    if head is not None:
        return Diff(top, cwd, (tip, fork), between(top, fork, end), end=end)
    earlier, proposed = entries_at(top, fork), _index(top)
    found = Diff(top, cwd, (tip, fork), _differing(earlier, proposed, _unstaged(top)), on_disk=True)
    found.earlier, found.entries = earlier, proposed
    return found


def staged(cwd: str) -> Diff:
    """What git's index changes. `git add --intent-to-add` leaves an entry that is no change."""
    top = _top(cwd)
    try:
        head = git.commit(top, "HEAD")
    except git.GitError:
        head = None
    if head:
        rows = git.fields(
            top, "diff-index", "--cached", "--ita-invisible-in-index", *RAW, head, "--"
        )
        if not any(about.endswith("U") for about in rows[::2]):
            return Diff(top, cwd, (head, head), _sides(rows))
    unstaged = _unstaged(top)
    proposed = {path: entry for path, entry in _index(top).items() if unstaged.get(path) != "A"}
    return Diff(top, cwd, (head, head), _differing(entries_at(top, head), proposed))


def between(top: str, old: str, new: str, *paths: str) -> tuple[Entries, Entries]:
    """The files that differ between two commits, as each has them: all, or those under `paths`."""
    return _sides(git.fields(top, "diff-tree", "-r", *RAW, old, new, "--", *paths))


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
    split = (row.partition("\t") for row in rows)
    return {path: (intern(about[:6]), about.split()[id_column]) for about, _, path in split}


def _sides(rows: list[str]) -> tuple[Entries, Entries]:
    """The old and the new side of a raw diff."""
    old, new = {}, {}
    for about, path in zip(rows[::2], rows[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, _ = about.removeprefix(":").split()
        if old_mode != ABSENT_MODE:
            old[path] = old_mode, old_id
        if new_mode != ABSENT_MODE:
            new[path] = new_mode, new_id
    return old, new


def _differing(old: Entries, new: Entries, also: Iterable[str] = ()) -> tuple[Entries, Entries]:
    """Both listings, cut down to the paths that differ and some others."""
    paths = {*also, *(old.keys() - new.keys()), *(p for p in new if new[p] != old.get(p))}
    return {p: old[p] for p in paths if p in old}, {p: new[p] for p in paths if p in new}


def _roots(paths: Iterable[str]) -> set[str]:
    """The prefixes of the projects whose tails are among some paths."""
    return {path[: f"/{path}".index(TAILS)] for path in paths if TAILS in f"/{path}"}


def _prefixes(path: str) -> Iterator[str]:
    """The prefix of each folder above a path that could be a project's."""
    outside = f"/{path}".partition(TAILS)[0] + "/" if TAILS in f"/{path}" else f"/{path}"
    return (outside[1 : at + 1] for at, char in enumerate(outside) if char == "/")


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
