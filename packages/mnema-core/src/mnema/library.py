"""`mnema.open`: the record from Python. It calls the same operations as the other doors."""

import os
from collections.abc import Sequence
from typing import Any, Literal, Self, TypeVar, cast

from attrs import frozen

from mnema.model import rels
from mnema.model.items import MainScope
from mnema.plugins.cache import installed_plugins
from mnema.project.actor import Actor
from mnema.project.project import Project, Scope
from mnema.sdk import lookup, operations, results

Shape = TypeVar("Shape")
MAIN = cast("Scope", MainScope("public"))
Words = str | Sequence[str]
Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@frozen
class Entry:
    """A decision, note, correction, skill, task or run. Only a decision has `adr` and `rule`."""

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
    rule: str | None = None


@frozen
class Rule:
    """A decision in force at an address."""

    id: str
    adr: str | None
    title: str
    rationale: str
    address: str
    verdict: str


@frozen
class Judgement:
    """The verdict on a path. `cause` is set where it is a plugin's, or mnema's own."""

    verdict: Literal["refuse", "ask", "governs", "none"]
    rules: tuple[Rule, ...]
    cause: str | None


@frozen
class Verification:
    """Whether the record verifies, and how far."""

    ok: bool
    level: str
    events: int
    problems: tuple[str, ...]


class Record:
    """A project's record. Each call sees the files as they are then; refusals are MnemaError.

    Relative paths count from the project's root. Use it from one thread at a time.
    """

    def __init__(self, path: str | os.PathLike[str] = ".", *, agent: str | None = None) -> None:
        registry = installed_plugins()
        agent = agent or registry.shell_agent()
        self._actor = Actor(agent, registry.run_of(agent))
        self._project = Project.find(os.fspath(path), registry, raw=not self._actor.which)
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
        scope: Scope = MAIN,
        rule: str | None = None,
        situations: Words = (),
    ) -> Entry:
        """Record a decision. It is proposed, unless `accept` gives the note to accept it with."""
        paths = {rels.GOVERNS: _many(governs), rels.ASKS: _many(asks), rels.REFUSES: _many(refuses)}
        options: dict[str, object] = {
            "paths": paths,
            "accept": accept,
            "scope": self._project.main_scope if scope is MAIN else scope,
            "cwd": self._project.root,
        }
        options |= {"rule": rule, "situations": _many(situations)}
        done = self._run("decide", self._actor, title, rationale, alternatives, **options)
        return self._entry(done.id)

    def accept(self, id: str, note: str) -> Entry:
        """Accept a proposed decision."""
        return self._entry(self._run("move", self._actor, "accept", [id], note)[0].id)

    def note(
        self,
        text: str,
        *,
        recall: Words = (),
        at: Paths = (),
        scope: Scope = "private",
        situations: Words = (),
    ) -> Entry:
        """Record a note, which comes back on its `recall` words, situations and paths."""
        cues = _many(recall), _many(at), _many(situations)
        return self._entry(self._run("note", self._actor, text, *cues, scope).id)

    def get(self, id: str) -> Entry:
        """An entry by its id, short id or ADR label."""
        return _as(Entry, lookup.find(self._now(), id))

    def decisions(self, state: str | None = None) -> list[Entry]:
        return [_as(Entry, item) for item in self._run("decisions", state).decisions]

    def search(self, term: str, limit: int = 20) -> list[Entry]:
        found = self._run("search", term, limit)
        return [self._entry(result.id) for result in found.results]

    def why(self, path: str | os.PathLike[str]) -> Judgement:
        """The verdict that an agent's write to a path would get."""
        return _as(Judgement, self._run("why", os.fspath(path), self._project.root))

    def verify(self) -> Verification:
        report = self._run("verify")
        problems = [f"{tree.scope}: {why}" for tree in report.trees for why in tree.problems]
        problems += [check.message for check in report.checks if check.level == "fail"]
        return Verification(report.ok, report.level, report.events, tuple(problems))

    def _run(self, operation: str, *args: object, **options: object) -> Any:
        return operations.operation(operation)(self._now(), *args, **options)

    def _now(self) -> Project:
        self._project.refresh()
        return self._project

    def _entry(self, id: str) -> Entry:
        return _as(Entry, self._project.item(id))


def _as(shape: type[Shape], result: object) -> Shape:
    return results.converter().structure(results.to_data(result), shape)


def _many(given: Paths) -> Sequence[str]:
    listed = [given] if isinstance(given, str | os.PathLike) else given
    return [os.fspath(path) for path in listed]
