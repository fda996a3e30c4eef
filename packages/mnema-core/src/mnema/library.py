"""`mnema.open`: the record from Python. It calls the same operations as the other doors."""

import os
from collections.abc import Sequence
from typing import Literal, Self, TypeVar

import cattrs
from attrs import frozen

from mnema import text
from mnema.model import rels
from mnema.plugins import cache
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.sdk import lookup
from mnema_features.decisions import decisions
from mnema_features.integrity import verify
from mnema_features.notes import writing
from mnema_features.recall.cues import Cues
from mnema_features.rules import why
from mnema_features.search import search

Shape = TypeVar("Shape")
Scope = Literal["public", "private", "global"]
Words = str | Sequence[str]
Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@frozen
class Entry:
    """A decision, note, correction, skill, task or run. Only a decision has an `adr`."""

    id: str
    kind: str
    adr: str | None
    title: str
    body: str
    alternatives: str | None
    state: str
    in_force: bool
    scope: str
    at: str
    which: str | None


@frozen
class Rule:
    id: str
    adr: str | None
    title: str
    rationale: str
    address: str
    verdict: str


@frozen
class Judgement:
    """`cause` is set where mnema refuses by itself: its own files, or a broken record."""

    verdict: Literal["refuse", "ask", "governs", "none"]
    rules: tuple[Rule, ...]
    cause: str | None


@frozen
class Verification:
    ok: bool
    level: str
    events: int
    problems: tuple[str, ...]


class Record:
    """A project's record. Each call sees the files as they are then; refusals are MnemaError.

    Relative paths count from the project's root. Use it from one thread at a time.
    """

    def __init__(self, path: str | os.PathLike[str] = ".", *, agent: str | None = None) -> None:
        agent = agent or cache.shell_agent()
        self._actor = Actor(agent, cache.run_of(agent))
        self._project = Project.find(os.fspath(path), raw=not self._actor.which)
        if not self._project.exists:
            self._project.require()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._project.close()

    def decide(
        self,
        title: str,
        rationale: str,
        *,
        alternatives: str | None = None,
        governs: Paths = (),
        asks: Paths = (),
        refuses: Paths = (),
        accept: str | None = None,
        scope: Scope = "public",
    ) -> Entry:
        """Record a decision. It is proposed, unless `accept` gives the note to accept it with."""
        paths = {rels.GOVERNS: _many(governs), rels.ASKS: _many(asks), rels.REFUSES: _many(refuses)}
        project, said = self._now(), (title, rationale, alternatives)
        done = decisions.record(
            project, self._actor, *said, paths=paths, accept=accept, scope=scope, cwd=project.root
        )
        return self._entry(done.id)

    def accept(self, id: str, note: str) -> Entry:
        return self._entry(decisions.move(self._now(), self._actor, "accept", [id], note)[0].id)

    def note(
        self, text: str, *, recall: Words = (), at: Paths = (), scope: Scope = "private"
    ) -> Entry:
        """Record a note, which comes back on the `recall` words and on writes `at` the paths."""
        project, cues = self._now(), Cues(_many(recall), _many(at))
        return self._entry(
            writing.memory(project, self._actor, text, cues, scope=scope, cwd=project.root).id
        )

    def get(self, id: str) -> Entry:
        """An entry by its id, short id or ADR label."""
        return _as(Entry, lookup.find(self._now(), id))

    def decisions(self, state: str | None = None) -> list[Entry]:
        return [_as(Entry, each) for each in decisions.listing(self._now(), state).decisions]

    def search(self, term: str, limit: int = 20) -> list[Entry]:
        found = search.search(self._now(), search.Query(term, limit=limit))
        return [self._entry(each.id) for each in found.results]

    def why(self, path: str | os.PathLike[str]) -> Judgement:
        """The verdict that an agent's write to a path would get."""
        return _as(Judgement, why.why(self._now(), os.fspath(path), self._project.root))

    def verify(self) -> Verification:
        report = verify.verify(self._now())
        problems = tuple(f"{tree.scope}: {each}" for tree in report.trees for each in tree.problems)
        return Verification(report.ok, report.level, report.events, problems)

    def _now(self) -> Project:
        self._project.refresh()
        return self._project

    def _entry(self, id: str) -> Entry:
        return _as(Entry, self._project.item(id))


def _as(shape: type[Shape], result: object) -> Shape:
    return cattrs.structure(text.plain(result), shape)


def _many(given: Paths) -> Sequence[str]:
    listed = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(each) for each in listed]
