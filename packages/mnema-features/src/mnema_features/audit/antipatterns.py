"""Shapes in the record that deserve a second look. They are not faults."""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import Actor, Item, Project, Tree, queries, text
from mnema_features.work import runs, work

LONG_CHAIN = 3
# Of each pattern, so that a common one cannot crowd out the rest.
MOST_EACH = 20

Found = Iterator[tuple[Item, str]]


class Pattern(NamedTuple):
    pattern: str
    id: str
    label: str
    title: str
    scope: str
    detail: str


class Antipatterns(NamedTuple):
    findings: list[Pattern]
    omitted: int


def antipatterns(project: Project, actor: Actor) -> Antipatterns:
    trees, current = project.require().trees(), runs.current(project, actor)
    shown, omitted = list[Pattern](), 0
    for pattern, search in (
        ("reopened-task", _reopened),
        ("supersession-chain", _chains),
        ("run-never-ended", _open_runs),
        ("divergence", _diverged),
        ("self-accepted", _self_accepted),
    ):
        found = [pair for tree in trees for pair in search(tree) if pair[0] != current]
        found.sort(key=lambda pair: (pair[0].at, pair[0].id), reverse=True)
        omitted += len(found[MOST_EACH:])
        for item, detail in found[:MOST_EACH]:
            title = (runs.view(project, item).goal or "") if item.kind == "run" else item.title
            shown.append(Pattern(pattern, item.id, item.label, title[:200], item.scope, detail))
    return Antipatterns(shown, omitted)


def _reopened(tree: Tree) -> Found:
    for item in queries.with_event(tree, "task", "task.transitioned", "reopen"):
        if times := sum(move.payload["action"] == "reopen" for move in work.applied(tree, item.id)):
            yield item, f"reopened {text.count(times, 'time')}"


def _chains(tree: Tree) -> Found:
    replaced: dict[str, list[str]] = {}
    for old, new in queries.successors(tree).items():
        replaced.setdefault(new, []).append(old)
    # Each decision has one successor, so a walk back from one that has none meets no loop.
    for head in replaced.keys() - {old for each in replaced.values() for old in each}:
        length, level = 0, [head]
        while level := [old for id in level for old in replaced.get(id, ())]:
            length += 1
        if length >= LONG_CHAIN and (item := tree.item(head)):
            yield item, f"ends a chain of {length} supersessions"


def _open_runs(tree: Tree) -> Found:
    for item in tree.items(kind="run", state="open"):
        yield item, f"started {item.at[:10]}, and no end was seen"


def _diverged(tree: Tree) -> Found:
    for item in queries.diverged(tree):
        yield item, f"two machines moved it apart; it stands as {item.state}"


def _self_accepted(tree: Tree) -> Found:
    for item in tree.items(kind="decision"):
        if item.which and item.which == item.accepted_by_agent:
            yield item, f"written and accepted by agent {text.line(item.which or '', 40)}"
