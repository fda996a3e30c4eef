"""Verifying a project's trees, and that the record has only grown since a commit."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from attrs import frozen

from mnema.record.entry import REPAIR, Finding
from mnema.record.layout import ignored, listing
from mnema.record.verify import LEVELS, Verification
from mnema.sdk import MnemaError, Project, errors, files, git, places, writers_lock
from mnema_features.integrity.growth import losses
from mnema_features.integrity.remarks import remarks

REQUIRED = {"chained": "hash-chain-only", "signed": "fully-signed"}
MOST_REMARKS = 200
TIMEOUT = 10
SIGNED = (f"{places.FOLDER}/keys", f"{places.FOLDER}/tails")


class TreeReport(NamedTuple):
    scope: str
    path: str
    level: str
    events: int
    unsigned: int
    tails: int
    checkpoints: int
    keys: int
    name: str | None
    problems: list[Finding]
    notes: list[Finding]


@frozen
class Report:
    """`level` is the weakest of the trees', and `events` their sum."""

    ok: bool
    level: str
    events: int
    require: str
    trees: list[TreeReport]
    requirementMet: bool  # noqa: N815 - the TypeScript mnema's name for `ok`


def verify(
    project: Project, require: str = "signed", since: str | None = None, with_global: bool = False
) -> Report:
    if require not in REQUIRED:
        raise MnemaError(f"cannot require {require!r}; use chained or signed")
    wanted = ("private", "global") if with_global else ("private",)
    scopes = ["public"] * project.exists + [scope for scope in project.scopes() if scope in wanted]
    if not scopes:
        raise errors.NoProjectError(project.root)
    trees = [report(scope, project.paths[scope]) for scope in scopes]
    if since and (cut := list(cuts(project.root, since))):
        level = min(trees[0].level, "broken", key=LEVELS.index)
        trees[0] = trees[0]._replace(level=level, problems=trees[0].problems + cut)
    level = min((tree.level for tree in trees), key=LEVELS.index)
    ok = LEVELS.index(level) >= LEVELS.index(REQUIRED[require])
    return Report(ok, level, sum(tree.events for tree in trees), require, trees, ok)


def report(scope: str, path: str) -> TreeReport:
    found = _settled(path)
    noticed = islice(remarks(found.entries), MOST_REMARKS)
    notes = found.notes + [found.folder.at(*e, REPAIR * (e.code == "not-born")) for e in noticed]
    counts = found.events, found.unsigned, sum(map(bool, found.tails.values())), found.checkpoints
    name = next(iter(found.names.values()), None)
    return TreeReport(
        scope, path, found.level, *counts, len(found.folder.keys), name, found.breaks, notes
    )


def _settled(path: str) -> Verification:
    """An append that is under way looks unsigned, so a doubt is checked with the writers held."""
    found = Verification(path)
    if found.level != LEVELS[-1]:
        with suppress(OSError, MnemaError), writers_lock(TIMEOUT):
            if listing(path) != found.listing:
                return Verification(path)
    return found


def cuts(root: str, since: str) -> Iterator[Finding]:
    """What the record held at a revision and no longer does."""
    commit, fix = git.commit(root, since), REPAIR
    if git.run(root, "rev-list", "-1", "--ignore-missing", commit, "--not", "HEAD"):
        fix = f"this branch lacks {since}, so merge it, or compare with their merge base"
    held = git.listing(root, commit, *SIGNED)
    ids = {
        path: id
        for path, id in held.items()
        if not ignored(os.path.basename(path)) and "/witness/" not in path
    }
    blobs = git.blobs(root, ids.values())
    old = {path: blobs[id] for path, id in ids.items()}
    for path, line in losses(old, lambda path: files.read(os.path.join(root, path))):
        file = path.removeprefix(f"{places.FOLDER}/")
        if line:
            yield Finding("rewritten", f"cut or changed since {since}", file, line, fix)
        else:
            yield Finding("removed", f"the file was there at {since} and is gone", file, 0, fix)
