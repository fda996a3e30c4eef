"""A project as it stands at a revision, in git's index, on disk, or after a merge."""

import os
import tempfile
from collections.abc import Mapping
from functools import cached_property

from mnema.record import layout
from mnema.record.entry import Finding
from mnema.record.verify import Verification
from mnema.sdk import INHERIT, Project, Tree, errors, files, git, installed_plugins, places
from mnema_features.ci import changes
from mnema_features.ci.changes import Diff, Entries

MOST_STEPS_BACK = 50

# Path within the record to its bytes, or to None for a link or anything else that is no file.
Contents = Mapping[str, bytes | None]


class Snapshot(Project):
    """A copy of the public tree alone, indexed in memory. `prefix` is "" or ends with a slash."""

    def __init__(
        self, top: str, prefix: str, contents: Contents, revision: str | None = None
    ) -> None:
        super().__init__(os.path.normpath(os.path.join(top, prefix)), installed_plugins())
        self.top, self.prefix, self.contents, self.revision = top, prefix, contents, revision
        self._copy = tempfile.TemporaryDirectory(prefix="mnema-ci-")
        self.paths = {"public": self._copy.name}
        self._open["public"] = tree = Tree("public", self._copy.name)
        tree.keep_in_memory()
        for name, data in contents.items():
            if data is not None:
                files.write(os.path.join(self._copy.name, name), data, sync=False)

    def close(self) -> None:
        super().close()
        self._copy.cleanup()

    def located(self, name: str) -> str:
        """A file of the record, from the top of the repository."""
        return f"{self.prefix}{places.FOLDER}/{name}".rstrip("/")

    @cached_property
    def problems_found(self) -> list[Finding]:
        """Why the record is not fully signed. An absent record has no problem."""
        if links := [name for name, data in self.contents.items() if data is None]:
            fix = "put the real file in its place"
            return [Finding("symlink", "a link in the record", name, 0, fix) for name in links]
        if not self.contents.keys() - {INHERIT}:
            return []
        found = Verification(self._copy.name)
        return found.breaks + [note for note in found.notes if note.code == "unsigned"]


def at(top: str, prefix: str, revision: str | None) -> Snapshot:
    """Open the project at a commit. None is the time before the first."""
    entries = changes.entries(top, revision, prefix + places.FOLDER)
    return Snapshot(top, prefix, _stored(top, prefix, entries), revision)


def proposed(change: Diff, prefix: str) -> Snapshot:
    if change.on_disk:
        contents = _on_disk(os.path.join(change.top, prefix, places.FOLDER))
    else:
        contents = _stored(change.top, prefix, change.entries)
    return Snapshot(change.top, prefix, contents)


def last_sound(broken: Snapshot) -> Snapshot:
    """The newest ancestor whose record verifies, or else an empty project."""
    top, prefix = broken.top, broken.prefix
    walk = "rev-list", "--first-parent", f"-{MOST_STEPS_BACK}", str(broken.revision)
    for revision in git.run(top, *walk, "--", prefix + places.FOLDER).decode().split():
        found = at(top, prefix, revision)
        if not found.problems_found:
            return found
        found.close()
    return at(top, prefix, None)


def merged(tip: Snapshot, fork: Snapshot, head: Snapshot) -> Snapshot:
    contents = dict(tip.contents)
    for name, ours in head.contents.items():
        theirs = contents.get(name)
        if ours != fork.contents.get(name) and not (theirs and theirs.startswith(ours or b"")):
            contents[name] = ours
    return Snapshot(tip.top, tip.prefix, contents)


def _stored(top: str, prefix: str, entries: Entries) -> Contents:
    folder = prefix + places.FOLDER
    held = {
        name: entry
        for path, entry in entries.items()
        if f"{path}/".startswith(f"{folder}/") and _counts(name := path[len(folder) + 1 :])
    }
    for name in held:
        # Git can store a name that would lead out of the copy.
        if ".." in name.replace("\\", "/").split("/"):
            raise errors.BrokenRecordError(f"git holds the unsafe name {folder}/{name}; remove it")
    regular = {name: id for name, (mode, id) in held.items() if mode.startswith("100")}
    blobs = git.blobs(top, regular.values())
    return {name: blobs[regular[name]] if name in regular else None for name in held}


def _on_disk(folder: str, name: str = "") -> Contents:
    path = os.path.normpath(os.path.join(folder, name))
    if not os.path.lexists(path):
        return {}
    if os.path.islink(path):
        return {name: None}
    if not os.path.isdir(path):
        return {name: files.read(path) if name and os.path.isfile(path) else None}
    inside = filter(_counts, (f"{name}/{each}".lstrip("/") for each in files.names(path)))
    return {key: data for each in inside for key, data in _on_disk(folder, each).items()}


def _counts(name: str) -> bool:
    parts = name.split("/")
    if any(map(layout.ignored, parts)):
        return False
    if parts[0] == "keys":
        return name == "keys" or name.endswith(".pub")
    return parts[0] == "tails" or name in ("", INHERIT)
