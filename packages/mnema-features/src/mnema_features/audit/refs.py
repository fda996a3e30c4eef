"""What an entry points at, and what points at it."""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import Item, MnemaError, Project, lookup

DIRECTIONS = ("both", "out", "in")
DEEPEST, MOST = 10, 200


class Edge(NamedTuple):
    subject: str
    rel: str
    target: str
    scope: str


class Node(NamedTuple):
    id: str
    label: str
    kind: str
    state: str
    title: str
    scope: str
    depth: int


class Refs(NamedTuple):
    """`nodes` are the ends of `edges` that are entries. Other ends are paths or text."""

    id: str
    nodes: list[Node]
    edges: list[Edge]
    truncated: bool


def refs(project: Project, name: str, direction: str = "both", depth: int = 1) -> Refs:
    """Follow links, supersessions and observations, nearest first."""
    if direction not in DIRECTIONS:
        raise MnemaError("the direction is both, out or in")
    if not 1 <= depth <= DEEPEST:
        raise MnemaError(f"the depth is a number from 1 to {DEEPEST}")
    root, observed = lookup.find(project, name), list(_observations(project))
    nodes, edges = {root.id: _node(root, 0)}, dict[Edge, None]()
    queue = [root]
    for item in queue:
        reach = nodes[item.id].depth + 1
        for edge in _edges(project, item, observed):
            if direction != "both" and item.id != (
                edge.subject if direction == "out" else edge.target
            ):
                continue
            if len(edges) == MOST and edge not in edges:
                return Refs(root.id, list(nodes.values()), list(edges), True)
            edges[edge] = None
            end = edge.target if edge.subject == item.id else edge.subject
            if end not in nodes and (other := project.item(end, edge.scope)):
                nodes[end] = _node(other, reach)
                if reach < depth:
                    queue.append(other)
    return Refs(root.id, list(nodes.values()), list(edges), False)


def _edges(project: Project, item: Item, observed: list[Edge]) -> Iterator[Edge]:
    if item.superseded_by:
        yield Edge(item.superseded_by, "supersedes", item.id, item.scope)
    for old in project.tree(item.scope).items(superseded_by=item.id):
        yield Edge(item.id, "supersedes", old.id, item.scope)
    for tree in project.trees():
        for link in sorted(
            {*tree.links(subject=item.id), *tree.links(target=item.id)},
            key=lambda link: (link.at, link),
        ):
            yield Edge(link.subject, link.rel, link.target, link.scope)
    yield from (edge for edge in observed if item.id in (edge.subject, edge.target))


def _observations(project: Project) -> Iterator[Edge]:
    for tree in project.trees():
        active = {item.id for item in tree.items(kind="observation", state="active")}
        owners: dict[str, str] = {}
        about = {
            entry.subject: entry.payload["about"]
            for entry in tree.events.find(kind="observation.recorded")
            if entry.subject in active and owners.setdefault(entry.subject, entry.who) == entry.who
        }
        yield from (Edge(id, "about", target, tree.scope) for id, target in about.items())


def _node(item: Item, depth: int) -> Node:
    title = (item.title or item.body)[:200]
    return Node(item.id, item.label, item.kind, item.state, title, item.scope, depth)
