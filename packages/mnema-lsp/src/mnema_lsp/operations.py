"""The operations that the command line also calls, with the types that the server relies on."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from mnema.plugin import Change
from mnema.sdk import Actor, Item, Project
from mnema.sdk.operations import operation
from mnema.sdk.results import WriteResult


class Grant(Protocol):
    """One thing that an approval lets pass."""

    id: str
    said: str


class HeldWrite(Protocol):
    """A path or a command at which an agent was stopped."""

    target: str
    agent: str
    at: str
    grants: Sequence[Grant]


class Status(Protocol):
    """What `mnema status` says."""

    events: int
    uncommitted: int | None
    problems: list[str]
    private: bool


class Texts(Protocol):
    """A decision's texts. One that it lacks is empty."""

    title: str
    rule: str
    rationale: str
    alternatives: str


class Decide(Protocol):
    """Records a decision as proposed."""

    def __call__(
        self,
        project: Project,
        actor: Actor,
        title: str,
        rationale: str,
        alternatives: str | None,
        *,
        paths: Mapping[str, Sequence[str]],
        guards: Sequence[Mapping[str, object]],
        rule: str | None,
        scope: str,
        cwd: str,
    ) -> WriteResult: ...


approve: Callable[[Project, Actor, str, str], WriteResult] = operation("approve")
blank_draft: Callable[[str], str] = operation("blank-draft")
decide: Decide = operation("decide")
held_writes: Callable[[Project, str], list[HeldWrite]] = operation("held-writes")
move: Callable[[Project, Actor, str, Sequence[str], str], list[WriteResult]] = operation("move")
read_draft: Callable[[str], Texts] = operation("read-draft")
rules_in_words: Callable[[Project, Item], list[str]] = operation("rules-in-words")
since_commit: Callable[[str, str, str, str], Change] = operation("since-commit")
status: Callable[[Project], Status] = operation("status")
