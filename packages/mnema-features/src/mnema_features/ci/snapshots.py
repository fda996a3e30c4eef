"""A project as it stands at a revision, in git's index, on disk, or after a merge."""

import os
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from functools import cached_property

from mnema.record import layout
from mnema.record.entry import Finding
from mnema.sdk import (
    INHERIT,
    Item,
    Project,
    Registry,
    Terms,
    Tree,
    errors,
    files,
    git,
    places,
    queries,
    rules,
)
from mnema_features.ci.diff import Diff, Entries, entries_at

MAX_COMMITS_BACK = 50

# Path within the record to its bytes, or to None for a link or anything else that is no file.
Contents = Mapping[str, bytes | None]


class Snapshot(Project):
    """The public tree alone, in one state. `prefix` is "" or ends with a slash.

    `contents` has those of the record's files that are compared with another snapshot's.
    """

    def __init__(
        self, source: "Snapshots", contents: Contents, revision: str | None, tree: Tree
    ) -> None:
        super().__init__(os.path.normpath(os.path.join(source.top, source.prefix)), source.registry)
        self.prefix, self.contents, self.revision = source.prefix, contents, revision
        self.paths, self._open["public"] = {"public": tree.tree}, tree

    @property
    def folder(self) -> str:
        """The project's folder, from the top of the repository."""
        return self.prefix.rstrip("/") or "."

    def located(self, name: str) -> str:
        """A file of the record, from the top of the repository."""
        return f"{self.prefix}{places.FOLDER}/{name}".rstrip("/")

    @cached_property
    def faults(self) -> list[Finding]:
        """Why the record is not fully signed. An absent record has no fault."""
        if links := [name for name, data in self.contents.items() if data is None]:
            fix = "put the real file in its place"
            return [Finding("symlink", "a link in the record", name, fix=fix) for name in links]
        if not self.contents.keys() - {INHERIT}:
            return []
        from mnema.record.verify import Verification

        found = Verification(self.paths["public"])
        return found.breaks + [note for note in found.notes if note.code == "unsigned"]

    @cached_property
    def protected_rules(self) -> dict[tuple[str, str, Terms], rules.Rule]:
        """The rules in force that only a person may end, by item, relation and terms."""
        found = rules.every(self, self.registry.guard_rels()) + rules.protected(self)
        return {rule.key: rule for rule in found}

    def compared_items(self, kinds: Collection[str]) -> list[Item]:
        """The items of some kinds, or at least those that another snapshot may have otherwise."""
        return self.tree("public").items(kind=kinds)

    def tail_sizes(self) -> dict[str, int]:
        """The number of events in each tail, or at least in those that the merge base lacks."""
        return {tail: int(end[0]) for tail, end in queries.tail_ends(self.tree("public")).items()}


class Copy(Snapshot):
    """A snapshot with a copy of every file, indexed in memory."""

    def __init__(self, source: "Snapshots", contents: Contents, revision: str | None) -> None:
        import tempfile

        self._copy = tempfile.TemporaryDirectory(prefix="mnema-ci-")
        super().__init__(source, contents, revision, tree := Tree("public", self._copy.name))
        tree.keep_in_memory()
        for name, data in contents.items():
            if data is not None:
                files.write(os.path.join(self._copy.name, name), data, sync=False)

    def close(self) -> None:
        super().close()
        self._copy.cleanup()


class Snapshots(ExitStack):
    """Opens snapshots of the project at `prefix` in the repository `top`, and closes them all."""

    def __init__(self, registry: Registry, top: str, prefix: str) -> None:
        super().__init__()
        self.registry, self.top, self.prefix = registry, top, prefix

    def at(self, revision: str | None) -> Snapshot:
        """The project at a commit. None is the time before the first."""
        return self.enter_context(self._at(revision))

    def proposed(self, change: Diff) -> Snapshot:
        """The project as a change leaves it."""
        folder = self.prefix + places.FOLDER
        if change.on_disk:
            contents = on_disk(os.path.join(self.top, folder))
        else:
            contents = stored(self.top, folder, change.entries)
        return self.enter_context(Copy(self, contents, None))

    def last_sound(self, base: Snapshot) -> Snapshot:
        """A base if its record verifies, or its newest ancestor that does, or an empty project."""
        if not base.faults:
            return base
        walk = "rev-list", "--first-parent", f"-{MAX_COMMITS_BACK}", str(base.revision)
        for revision in git.run(self.top, *walk, "--", base.located("")).decode().split():
            ancestor = self._at(revision)
            if not ancestor.faults:
                return self.enter_context(ancestor)
            ancestor.close()
        return self.at(None)

    def merged(self, tip: Snapshot, fork: Snapshot, head: Snapshot) -> Snapshot:
        """The project as merging `head` into `tip` would leave it."""
        return self.enter_context(Copy(self, merged(tip, fork, head), None))

    def _at(self, revision: str | None) -> Snapshot:
        folder = self.prefix + places.FOLDER
        contents = stored(self.top, folder, entries_at(self.top, revision, folder))
        return Copy(self, contents, revision)


def merged(tip: Snapshot, fork: Snapshot, head: Snapshot) -> Contents:
    """The files that merging `head` into `tip` would leave."""
    removed = {name for name in fork.contents.keys() - head.contents.keys() if name != INHERIT}
    contents = {name: data for name, data in tip.contents.items() if name not in removed}
    for name, ours in head.contents.items():
        theirs = contents.get(name)
        if ours != fork.contents.get(name) and not (theirs and theirs.startswith(ours or b"")):
            contents[name] = ours
    return contents


def within(folder: str, entries: Entries) -> Entries:
    """The files that mnema reads of the record in `folder`, by their paths within it."""
    inside = f"{folder}/"
    return {
        name: entry
        for path, entry in entries.items()
        if (path.startswith(inside) or path == folder) and _is_read(name := path[len(inside) :])
    }


def stored(top: str, folder: str, entries: Entries) -> Contents:
    """The record in `folder`, as far as some of git's entries hold it."""
    held = within(folder, entries)
    for name in held:
        # Git can store a name that would lead out of the copy.
        if ".." in name.replace("\\", "/").split("/"):
            raise errors.BrokenRecordError(f"git holds the unsafe name {folder}/{name}; remove it")
    regular = {name: id for name, (mode, id) in held.items() if mode.startswith("100")}
    blobs = git.blobs(top, regular.values())
    return {name: blobs[regular[name]] if name in regular else None for name in held}


def on_disk(folder: str, name: str = "") -> Contents:
    """The record in `folder`, or one of its files or folders."""
    path = os.path.normpath(os.path.join(folder, name))
    if not os.path.lexists(path):
        return {}
    if os.path.islink(path):
        return {name: None}
    if not os.path.isdir(path):
        return {name: files.read(path) if name and os.path.isfile(path) else None}
    inside = filter(_is_read, (f"{name}/{child}".lstrip("/") for child in files.names(path)))
    return {key: data for child in inside for key, data in on_disk(folder, child).items()}


def _is_read(name: str) -> bool:
    """Whether mnema reads this file or folder of the record."""
    parts = name.split("/")
    if "/." in f"/{name}" and any(map(layout.ignored, parts)):
        return False
    if parts[0] == "keys":
        return name == "keys" or name.endswith(".pub")
    return parts[0] == "tails" or name in ("", INHERIT)
