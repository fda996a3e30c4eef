"""Committed tails that a branch has lost, as to a revert, a reset or a forced push.

git's reflog says where the branch has stood in this clone, so mnema need remember nothing.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from attrs import frozen

from mnema.record import layout
from mnema.record.tail import is_tail
from mnema.sdk import Entry, Link, MnemaError, Project, files, git, places, wording, writers_lock
from mnema_features.integrity.growth import has_marks, pruned, reissued
from mnema_features.integrity.reissue import entries_in
from mnema_features.integrity.verify import tails_on_disk
from mnema_features.pages import page
from mnema_features.pages.folder import PATH as PAGES

MAX_SIGHTINGS = 500
TAILS = f"{places.FOLDER}/tails"


class LostTail(NamedTuple):
    """A tail that is gone, the newest commit of the branch that held it, and its entries."""

    id: str
    commit: str
    entries: list[Entry]


@frozen
class Restored:
    """The tails that were brought back, or else `dismissed`, and the decisions that they record."""

    tails: list[str]
    titles: list[str]
    dismissed: bool


def find(project: Project) -> list[LostTail]:
    """The tails that the current branch once held here, but for those that were meant to go.

    Such a tail was reissued, pruned, or dismissed in this clone.
    """
    if not project.git or project.git.is_interrupted:
        return []
    root, gone = project.root, dict[str, str]()
    settled = {*layout.names(os.path.join(root, TAILS)), *dismissed(project)}
    with suppress(git.GitError):
        for commit, tails in _sightings(root):
            gone = dict.fromkeys(filter(is_tail, tails - settled), commit) | gone
    now = tails_on_disk(root) if gone else {}
    marking = {path for path, data in now.items() if has_marks(data)}
    lines: dict[str, bytes] = {}
    for commit in set(gone.values()):
        tails = {tail for tail in gone if gone[tail] == commit}
        held = git.listing(root, commit, TAILS).items()
        ids = {path: id for path, id in held if path.split("/")[2] in tails or path in marking}
        blobs = git.blobs(root, ids.values())
        old = {path: blobs[id] for path, id in ids.items()}
        lines |= dict.fromkeys(tails - {*reissued(old, now), *pruned(old, now)}, b"")
        for path, data in old.items():
            if (tail := path.split("/")[2]) in lines and layout.is_segment(os.path.basename(path)):
                lines[tail] += data
    return [LostTail(tail, gone[tail], entries_in(tail, lines[tail])) for tail in sorted(lines)]


def with_lost_record(project: Project) -> Project:
    """The project or, where there is none, one that a reset to before `init` took away whole."""
    if not project.exists and (checkout := places.checkout(project.root)):
        for folder in places.upward(project.root):
            if find(former := Project(folder, project.registry)):
                return former
            if folder == checkout.top:
                break
    return project


def orphaned_guards(project: Project) -> list[Link]:
    """The public guards whose decision was recorded in a commit that this branch lacks."""
    trees = project.trees("public") if project.exists and not project.gaps("public") else []
    guards = [link for tree in trees for link in tree.links(rel=project.registry.guard_rels())]
    missing = {id for id in {link.subject for link in guards} if not project.item(id)}
    return [link for link in guards if link.subject in missing]


def dismissed(project: Project) -> list[str]:
    """The tails whose loss a person has accepted in this clone."""
    return (files.read_text(_dismissed_file(project)) or "").split()


def titles(entries: Iterable[Entry]) -> list[str]:
    """The label and title of each decision that some entries record."""
    recorded = (entry.payload for entry in entries if entry.kind == "decision.recorded")
    return [f"{said['adr']} {wording.quote(said['title'], 80)}" for said in recorded]


def restore(project: Project, dismiss: bool) -> Restored:
    """Bring back and stage the lost tails with their keys, or else `dismiss` them for good."""
    all_is_lost, project = not project.exists, with_lost_record(project)
    project.expect("public")
    if not project.git:
        raise MnemaError("this project is not in a git repository, so no branch has lost anything")
    with writers_lock():
        tails = find(project)
        if dismiss and tails:
            lines = "".join(f"{tail.id}\n" for tail in tails)
            files.write(_dismissed_file(project), lines.encode(), append=True)
        for commit in () if dismiss else {tail.commit for tail in tails}:
            ours = {tail.id for tail in tails if tail.commit == commit}
            paths = [
                path
                for path in git.listing(project.root, commit, places.FOLDER)
                if _goes_back(project, path, ours, all_is_lost)
            ]
            source, named = f"--source={commit}", b"\0".join(map(os.fsencode, paths))
            options = "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul"
            git.run(project.root, "restore", source, *options, stdin=named)
    entries = (entry for tail in tails for entry in tail.entries)
    return Restored([tail.id for tail in tails], titles(entries), dismiss)


def _sightings(root: str) -> list[tuple[str, set[str]]]:
    """Commits at which the branch has stood, newest first, each with tails that it then held.

    Of an older one, only the tails that the next newer one lacked are listed.
    """
    branch = os.fsdecode(git.run(root, "symbolic-ref", "-q", "HEAD")).strip()
    commits = git.run(root, "rev-list", "-g", f"-{MAX_SIGHTINGS}", branch, "--").decode().split()
    commits = list(dict.fromkeys([git.commit(root, "HEAD"), *commits]))
    newest = git.fields(root, "ls-tree", "-z", "--name-only", "HEAD", "--", f"{TAILS}/")
    found = [(commits[0], set(map(os.path.basename, newest)))]
    # A line of two commits compares the first with the second, as if that were its parent.
    pairs = "".join(f"{older} {newer}\n" for newer, older in pairwise(commits))
    shape = "--stdin", "-r", "--relative", "--name-only", "--no-renames", "--diff-filter=A"
    for line in git.run(root, "diff-tree", *shape, "--", TAILS, stdin=pairs.encode()).splitlines():
        parts = os.fsdecode(line).split("/")
        if len(parts) == 1:
            found.append((parts[0], set()))
        else:
            found[-1][1].add(parts[2])
    return found


def _goes_back(project: Project, path: str, tails: set[str], all_is_lost: bool) -> bool:
    """Whether a file is of these tails, or else is missing and they need it."""
    if path.startswith(f"{TAILS}/"):
        return path.split("/")[2] in tails
    is_page = path.startswith(f"{PAGES}/") and path.endswith(tuple(map(page.ending, tails)))
    is_needed = all_is_lost or is_page or path.split("/")[1] == "keys"
    return is_needed and not os.path.lexists(os.path.join(project.root, path))


def _dismissed_file(project: Project) -> str:
    return os.path.join(project.paths["private"], "dismissed-tails")
