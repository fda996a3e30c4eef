"""Where things live: the mnema home, a project's root, git's folders and the three trees."""

import os
from collections.abc import Container, Iterator
from contextlib import suppress
from typing import NamedTuple

from mnema import files
from mnema.environment import environment, variable
from mnema.errors import MnemaError

FOLDER = ".mnema"
# Lists the projects that `init --private` started. It is in git's folder, or the private tree.
PRIVATE_LIST = ".private-projects"
# In the private tree: a mark for each decision that was shared while in force.
SHARED = ".shared"
# How far `below` looks for projects.
MAX_DEPTH, MAX_FOLDERS = 3, 300
MERGING = "MERGE_HEAD MERGE_MSG SQUASH_MSG CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply"
URI_SAFE = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.!~*'()"


class Checkout(NamedTuple):
    """A git work tree. `own` and `common` differ only in a linked worktree."""

    top: str
    own: str
    common: str

    @property
    def is_submodule(self) -> bool:
        return self.own == self.common and os.path.isfile(os.path.join(self.top, ".git"))

    @property
    def is_merging(self) -> bool:
        """Whether a merge, rebase, cherry-pick or revert is under way."""
        return any(os.path.exists(os.path.join(self.own, name)) for name in MERGING.split())

    @property
    def is_interrupted(self) -> bool:
        """Whether git waits for a merge, rebase, cherry-pick or revert to be finished."""
        # Unlike `is_merging`, this overlooks the message that a revert of nothing leaves behind.
        names = set(MERGING.split()) - {"MERGE_MSG"}
        return any(os.path.exists(os.path.join(self.own, name)) for name in names)


def home(*parts: str) -> str:
    """A path in the mnema home, which holds a person's keys and global tree."""
    chosen = variable("MNEMA_HOME") or os.path.join(environment().expand_home("~"), FOLDER)
    if not os.path.isabs(chosen):
        raise MnemaError(f"MNEMA_HOME is {chosen!r}; set it to an absolute path")
    return os.path.join(chosen, *parts)


def cache(*parts: str) -> str:
    """A place for what can be rebuilt from the record."""
    chosen = variable("MNEMA_CACHE_DIR")
    return os.path.join(chosen if os.path.isabs(chosen) else state("cache"), *parts)


def state(*parts: str) -> str:
    """A place for what is disposable: in the home or, if that is read-only, a temporary folder."""
    folder = home()
    if not is_writable(folder) and hasattr(os, "getuid"):
        temporary = variable("TMPDIR") if os.path.isabs(variable("TMPDIR")) else "/tmp"
        spare = os.path.join(temporary, f"mnema-{os.getuid()}-{files.checksum(folder)}")
        with suppress(OSError):
            os.makedirs(spare, 0o700, exist_ok=True)
            # What is cached there decides which code runs, so nobody else may have made it.
            if ((made := os.lstat(spare)).st_uid, made.st_mode & 0o77) == (os.getuid(), 0):
                folder = spare
    return os.path.join(folder, *parts)


def is_writable(folder: str) -> bool:
    """Whether a folder can be written to, or else be made."""
    if os.access(folder, os.W_OK):
        return True
    nearest = next(filter(os.path.exists, upward(folder)), folder)
    return os.path.isdir(nearest) and os.access(nearest, os.W_OK)


def upward(path: str) -> Iterator[str]:
    """A path and each folder above it."""
    while True:
        yield path
        path, name = os.path.split(path)
        if not name:
            return


def roots(start: str) -> Iterator[str]:
    """The project roots at and above `start`, nearest first."""
    user = environment().expand_home("~")
    private = private_roots(git := checkout(start))
    for folder in upward(start):
        if folder == user:
            return
        if git and not files.inside(folder, git.top):
            private = private_roots(git := checkout(folder))
        if is_root(folder, private):
            if files.same(folder, user):
                return
            yield folder


def private_roots(git: Checkout | None) -> list[str]:
    """The folders of a checkout in which `init --private` started a project."""
    if not git:
        return []
    listed = os.fsdecode(files.read(os.path.join(git.common, "mnema", PRIVATE_LIST)) or b"")
    own = [os.path.normpath(os.path.join(git.top, path)) for path in listed.split("\0") if path]
    return own + [root for root in private_roots(around(git)) if files.inside(root, git.top)]


def around(git: Checkout) -> Checkout | None:
    """The work tree that holds another. It keeps the private projects that it had in there."""
    return checkout(parent) if (parent := os.path.dirname(git.top)) != git.top else None


def below(folder: str) -> list[str]:
    """The project roots a few levels under a folder, within its checkout."""
    private = private_roots(git := checkout(folder))
    found, level = list[str](), [folder] if git else []
    for _ in range(MAX_DEPTH):
        level = [inner for parent in level for inner in _folders(parent)][:MAX_FOLDERS]
        found += (inner for inner in level if is_root(inner, private))
    return found


def _folders(parent: str) -> list[str]:
    try:
        with os.scandir(parent) as listing:
            inner = [entry for entry in listing if entry.is_dir(follow_symlinks=False)]
    except (OSError, ValueError):
        return []
    wanted = (
        entry.path for entry in inner if entry.name[0] != "." and entry.name != "node_modules"
    )
    return [path for path in wanted if not os.path.lexists(os.path.join(path, ".git"))]


def is_root(folder: str, private: Container[str] = ()) -> bool:
    """Whether a folder holds a record, or is one of the `private` roots."""
    if folder in private:
        return True
    record = os.path.join(folder, FOLDER)
    if not may_be_record(record):
        return False
    # A checkout from before `init` leaves the ignored folders behind.
    held = ["tails"] if os.path.isdir(os.path.join(record, "tails")) else files.names(record)
    return not held or not {*held} <= {"locks", "site"}


def may_be_record(record: str) -> bool:
    """Whether a `.mnema` folder could be a record, and is no mnema home."""
    return (
        os.path.isdir(record)
        and not os.path.isdir(os.path.join(record, "identity"))
        and not files.same(record, home())
    )


def checkout(start: str) -> Checkout | None:
    """The work tree holding `start`, read from git's files: a hook cannot afford to run git."""
    for top in upward(start):
        # Most folders have none, and this is the quickest way to find that out.
        if not _exists(own := os.path.join(top, ".git")):
            continue
        if os.path.isfile(own):
            own = os.path.normpath(os.path.join(top, _line(own).removeprefix("gitdir: ")))
        if os.path.isfile(os.path.join(own, "HEAD")):
            common = os.path.normpath(os.path.join(own, _line(os.path.join(own, "commondir"))))
            return Checkout(top, own, common)
    return None


def head(git: Checkout) -> str:
    """A token that changes whenever HEAD moves: a commit, switch, pull, reset or rebase."""
    ref = _line(os.path.join(git.own, "HEAD"))
    watched = [
        os.path.join(git.own, "logs", "HEAD"),
        os.path.join(git.own, "reftable", "tables.list"),
        os.path.join(git.common, ref.removeprefix("ref: ")),
        os.path.join(git.common, "packed-refs"),
    ]
    return f"{ref} {[files.stamp(path) for path in watched]}"


def staged(git: Checkout, tail: str) -> bool:
    """Whether git's index names a tail. It may abridge a path's start, so the end is sought."""
    return f"{tail[-20:]}/".encode() in (files.read(os.path.join(git.own, "index")) or b"")


def private_tree(root: str, git: Checkout | None) -> str:
    """The folder of a project's private tree, which its worktrees share."""
    inside = os.path.join(root, FOLDER, "private")
    if git is None:
        return inside
    if root in private_roots(outer := around(git)):
        return private_tree(root, outer)
    path = os.fsencode(os.path.relpath(root, git.top).replace(os.sep, "/"))
    quoted = "".join(chr(byte) if byte in URI_SAFE else f"%{byte:02X}" for byte in path)
    shared = os.path.join(git.common, "mnema", "%2E" if path == b"." else quoted, "private")
    # A project that began before `git init` keeps the private tree it already has.
    return inside if os.path.isdir(inside) and not os.path.isdir(shared) else shared


def _exists(path: str) -> bool:
    try:
        return os.access(path, os.F_OK)
    except ValueError:
        return False


def _line(path: str) -> str:
    return os.fsdecode(files.read(path) or b"").strip()
