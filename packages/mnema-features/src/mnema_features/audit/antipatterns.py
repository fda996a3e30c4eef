"""Shapes in the record that deserve a second look. They are not faults."""

from collections.abc import Iterator

from attrs import frozen

from mnema.sdk import Actor, Item, Project, Tree, queries, text
from mnema.sdk.results import AboutItem
from mnema_features.work import overview, run_state, runs

MIN_CHAIN_LENGTH = 3
# So that a common pattern cannot crowd out the rest.
MAX_PER_PATTERN = 20

# Items that show a pattern, each with the detail in words.
Found = Iterator[tuple[Item, str]]


@frozen
class Antipattern(AboutItem):
    """An entry that shows a pattern."""

    pattern: str
    id: str
    label: str
    title: str
    scope: str
    detail: str


@frozen
class Antipatterns:
    """The newest findings of each pattern, and how many more there are."""

    findings: list[Antipattern]
    omitted: int


def antipatterns(project: Project, actor: Actor) -> Antipatterns:
    """Look for each pattern in every tree. The actor's current run is no finding."""
    trees, current = project.require().trees(), runs.current(project, actor)
    shown, omitted = [], 0
    for pattern, search in (
        ("reopened-task", _reopened),
        ("supersession-chain", _chains),
        ("run-never-ended", _open_runs),
        ("divergence", _diverged),
        ("self-accepted", _self_accepted),
    ):
        found = {item: detail for tree in trees for item, detail in search(tree) if item != current}
        newest = sorted(found, key=lambda item: (item.at, item.id), reverse=True)
        omitted += len(newest[MAX_PER_PATTERN:])
        shown += [
            _finding(project, pattern, item, found[item]) for item in newest[:MAX_PER_PATTERN]
        ]
    return Antipatterns(shown, omitted)


def _finding(project: Project, pattern: str, item: Item, detail: str) -> Antipattern:
    title = run_state.goal(project, item) if item.kind == "run" else item.title
    return Antipattern(
        pattern, item.id, item.label, title=title[:200], scope=item.scope, detail=detail, item=item
    )


def _reopened(tree: Tree) -> Found:
    for item in queries.with_event(tree, "task", "task.transitioned", "reopen"):
        actions = [move.payload["action"] for move in overview.applied_moves(tree, item.id)]
        if times := actions.count("reopen"):
            yield item, f"reopened {text.count(times, 'time')}"


def _chains(tree: Tree) -> Found:
    successors, replaced = queries.successors(tree), dict[str, list[str]]()
    for old, new in successors.items():
        replaced.setdefault(new, []).append(old)
    # Each decision has one successor, so a walk back from one that has none meets no loop.
    for head in replaced.keys() - successors.keys():
        length, level = 0, [head]
        while level := [old for id in level for old in replaced.get(id, ())]:
            length += 1
        if length >= MIN_CHAIN_LENGTH and (item := tree.item(head)):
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
            yield item, f"written and accepted by agent {text.line(item.which, 40)}"
