"""What the files that a command changed held before it."""

import os
from collections.abc import Sequence

from mnema.plugin import Change
from mnema.sdk import MAX_KNOWN_TEXT, Project, files, paths
from mnema_features.content import revisions
from mnema_features.post_check import change_detection
from mnema_features.post_check.change_detection import Snapshot

MAX_KEPT = 8 << 20


def uncommitted(project: Project, snapshot: Snapshot, addresses: Sequence[str]) -> dict[str, str]:
    """The texts at some addresses that git could not give back afterwards."""
    wanted, kept, room = paths.Addresses(map(paths.split, addresses)), {}, MAX_KEPT
    for path in snapshot["dirty"]:
        if wanted.covering(paths.split(paths.nfc(path))):
            text = files.read_text(os.path.join(project.root, path), min(room, MAX_KNOWN_TEXT))
            if text is not None:
                kept[path], room = text, room - len(text)
    return kept


def changes(
    project: Project, changed: list[str], snapshot: Snapshot, kept: dict[str, str]
) -> list[Change]:
    """Each changed path with its text before and now. `kept` is what `uncommitted` gave."""
    found = _committed(
        project, [path for path in changed if path not in snapshot["dirty"]], snapshot
    )
    for path in (path for path in changed if path in snapshot["dirty"]):
        found.append(Change(path, kept.get(path), is_new=snapshot["dirty"][path][0] == str(None)))
    return _as_on_disk(project, found)


def since_commit(project: Project, changed: list[str], snapshot: Snapshot) -> list[Change]:
    """Each path with its text in the commit that the snapshot was taken on, and now."""
    deleted = revisions.deleted_since(project.root, change_detection.base(project, snapshot))
    return _as_on_disk(project, _committed(project, sorted({*changed, *deleted}), snapshot))


def _committed(project: Project, wanted: list[str], snapshot: Snapshot) -> list[Change]:
    if not (project.git and wanted):
        return [Change(path, is_new=True) for path in wanted]
    return revisions.committed(project.root, change_detection.base(project, snapshot), wanted)


def _as_on_disk(project: Project, found: list[Change]) -> list[Change]:
    texts = ((one, revisions.text_on_disk(os.path.join(project.root, one.path))) for one in found)
    return revisions.with_moves([one._replace(new=new, cwd=project.root) for one, new in texts])
