"""Which decision a commit meant by a label that more than one has had.

A commit knew the decisions whose events are in its own tree. However many commits are asked about,
git is called a fixed number of times.
"""

import os
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from mnema.sdk import Project, files, git, places
from mnema_features.rules.namings import Naming

MAX_SERIES = 200


class Node(NamedTuple):
    """A commit in git's history, with the Unix times at which it was written and committed."""

    parents: list[str]
    author: str
    written: int
    committed: int


class Meanings:
    """What some commits, which `tip` is or descends from, meant by some labels' numbers."""

    def __init__(
        self, project: Project, namings: list[Naming], tip: str, cited: Collection[tuple[str, int]]
    ) -> None:
        self._root, self._holders = project.root, dict[int, list[str]]()
        for naming in namings:
            if naming.id not in self._holders.setdefault(naming.number, []):
                self._holders[naming.number].append(naming.id)
        contested = [(commit, n) for commit, n in cited if len(self._holders.get(n, ())) > 1]
        rivals = {id for _, number in contested for id in self._holders[number]}
        self._namings = [naming for naming in namings if naming.id in rivals]
        self._graph: dict[str, Node] = {}
        self._known: dict[str, set[Naming]] = {}
        self._touching: list[str] = []
        if contested:
            self._read(tip, {commit for commit, _ in contested})

    def of(self, commit: str, number: int) -> list[str]:
        """The id of the decision that was meant, or several if git cannot tell."""
        if len(holders := self._holders.get(number, [])) < 2:
            return holders
        candidates = self._candidates(commit, number) or holders
        if len(candidates) == 1:
            return candidates
        own = [id for id in candidates if id in self._brought(commit, number)]
        return own or self._of_series(commit, number, candidates) or candidates

    def _candidates(self, commit: str, number: int) -> list[str]:
        """The decisions that had the number in a commit's tree, or when its message was written."""
        known, node = (
            [one for one in self._namings if one in self._known[commit]],
            self._graph[commit],
        )
        last = {naming.id: naming for naming in known}
        once = dict.fromkeys(naming.id for naming in known if naming.number == number)
        # A squash or a rebase can put an old message on a tree in which the clash is settled.
        brought = self._brought(commit, number) if node.parents else set()
        return [
            id
            for id in once
            if last[id].number == number or id in brought or node.written < _seconds(last[id].at)
        ]

    def _of_series(self, commit: str, number: int, candidates: list[str]) -> list[str]:
        """The candidate that the author's run of commits brought, if that singles one out."""
        node = self._graph[commit]
        for earlier in self._series(commit):
            if own := [id for id in candidates if id in self._brought(earlier, number)]:
                others = {*candidates} - {*own}
                is_rival_theirs = any(
                    self._graph[one].author == node.author and others & self._brought(one, number)
                    for one in self._touching
                )
                # An author of both meant the nearer only if the two commits were rebased together.
                is_along = node.written <= self._graph[earlier].committed and not (
                    others - {naming.id for naming in self._known[earlier]}
                )
                return own if is_along or not is_rival_theirs else []
        return []

    def _series(self, commit: str) -> Iterator[str]:
        """The commits by the same author that lead up to one, nearest first."""
        node = self._graph[commit]
        # A merge's message speaks of the branch that it takes in.
        author = self._graph[node.parents[-1]].author if node.parents[1:] else node.author
        waiting = node.parents[-1:]
        for _ in range(MAX_SERIES):
            if not waiting or self._graph[waiting[0]].author != author:
                return
            yield waiting[0]
            waiting = self._graph[waiting[0]].parents[:1]

    def _brought(self, commit: str, number: int) -> set[str]:
        """The decisions that took a number in a commit, and in none of its parents."""
        if commit not in self._touching:
            return set()
        inherited = (self._known[parent] for parent in self._graph[commit].parents)
        return {
            one.id for one in self._known[commit].difference(*inherited) if one.number == number
        }

    def _read(self, tip: str, asked: set[str]) -> None:
        log = "log", "--no-show-signature", "--no-follow"
        rows = git.run(self._root, *log, "-z", "--format=%H %P%n%an %ae%n%at%n%ct", tip, "--")
        for row in filter(None, rows.decode("utf-8", "replace").split("\0")):
            hashes, author, written, committed = row.split("\n")
            commit, *parents = hashes.split()
            self._graph[commit] = Node(parents, author, int(written or 0), int(committed or 0))
        folders = sorted({f"{places.FOLDER}/tails/{naming.tail}" for naming in self._namings})
        touching = git.run(self._root, *log, "--full-history", "--format=%H", tip, "--", *folders)
        self._touching = touching.decode().split()
        parents = [parent for commit in self._touching for parent in self._graph[commit].parents]
        self._known = _known(
            self._root, {*asked, *self._touching, *parents}, folders, self._namings
        )


def _known(
    root: str, commits: set[str], folders: list[str], namings: list[Naming]
) -> dict[str, set[Naming]]:
    """The namings whose events each commit holds."""
    segments = {
        f"{folder}/{name}"
        for folder in folders
        for name in ("000001.jsonl", *files.names(os.path.join(root, folder)))
        if name.removesuffix(".jsonl").isdigit()
    }
    asked = [(commit, path) for commit in commits for path in segments]
    question = "".join(f"{commit}:./{path}\n" for commit, path in asked).encode()
    rows = git.run(root, "cat-file", "--batch-check", stdin=question).decode().splitlines()
    ids = [row.split()[0] if " blob " in row else "" for row in rows]
    held = {
        id: {naming for naming in namings if f'"hash":"{naming.event}"'.encode() in data}
        for id, data in git.blobs(root, filter(None, ids)).items()
    }
    known = {commit: set[Naming]() for commit in commits}
    for (commit, _), id in zip(asked, ids, strict=True):
        known[commit] |= held.get(id, set())
    return known


def _seconds(at: str) -> int:
    try:
        return int(datetime.fromisoformat(at).timestamp())
    except ValueError:
        return 0
