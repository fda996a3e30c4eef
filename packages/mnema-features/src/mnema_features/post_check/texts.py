"""What the files that a command changed held before it."""

import os
from collections.abc import Sequence
from contextlib import suppress

from mnema.plugin import Change
from mnema.sdk import MAX_KNOWN_TEXT, Project, files, git, paths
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
    clean = [path for path in changed if path not in snapshot["dirty"]]
    ids, stored = dict[str, str](), dict[str, str]()
    with suppress(git.GitError):
        if project.git and clean:
            ids = git.listing(project.root, change_detection.base(project, snapshot), *clean)
            stored = revisions.stored_texts(project.root, ids.values())
    found = []
    for path in changed:
        if path in snapshot["dirty"]:
            old, is_new = kept.get(path), snapshot["dirty"][path][0] == str(None)
        else:
            old, is_new = stored.get(ids.get(path, "")), path not in ids
        new = revisions.text_on_disk(os.path.join(project.root, path))
        found.append(Change(path, old, new, cwd=project.root, is_new=is_new))
    return revisions.with_moves(found)
