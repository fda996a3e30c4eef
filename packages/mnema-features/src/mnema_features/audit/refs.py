"""What an entry points at, and what points at it."""

from collections.abc import Iterator

from attrs import frozen

from mnema.sdk import Item, MnemaError, Project, lookup
from mnema.sdk.results import AboutItem
from mnema_features.links import SUPERSEDES

DIRECTIONS = ("both", "out", "in")
MAX_DEPTH, MAX_EDGES = 10, 200


@frozen
class Edge:
    """A link, a supersession, or what an observation is about."""

    subject: str
    rel: str
    target: str
    scope: str


@frozen
class Node(AboutItem):
    """An entry that is `depth` steps from the start."""

    id: str
    label: str
    kind: str
    state: str
    title: str
    scope: str
    depth: int


@frozen
class Refs:
    """The graph around an entry. An end of an edge that is not in `nodes` is a path or text."""

    id: str
    nodes: list[Node]
    edges: list[Edge]
    truncated: bool


def refs(project: Project, name: str, direction: str, depth: int) -> Refs:
    """Follow links, supersessions and observations, nearest first."""
    if direction not in DIRECTIONS:
        raise MnemaError("the direction is both, out or in")
    if not 1 <= depth <= MAX_DEPTH:
        raise MnemaError(f"the depth is a number from 1 to {MAX_DEPTH}")
    root, observed = lookup.find(project, name), list(_observations(project))
    nodes, edges, queue = {root.id: _node(root, 0)}, list[Edge](), [root]
    for item in queue:
        reach = nodes[item.id].depth + 1
        for edge in _edges(project, item, observed):
            start = {"both": item.id, "out": edge.subject, "in": edge.target}[direction]
            if start != item.id or edge in edges:
                continue
            if len(edges) == MAX_EDGES:
                return Refs(root.id, nodes=list(nodes.values()), edges=edges, truncated=True)
            edges.append(edge)
            end = edge.target if edge.subject == item.id else edge.subject
            if end not in nodes and (other := project.item(end, edge.scope)):
                nodes[end] = _node(other, reach)
                if reach < depth:
                    queue.append(other)
    return Refs(root.id, nodes=list(nodes.values()), edges=edges, truncated=False)


def _edges(project: Project, item: Item, observed: list[Edge]) -> Iterator[Edge]:
    if item.superseded_by:
        yield Edge(item.superseded_by, SUPERSEDES, item.id, item.scope)
    for old in project.tree(item.scope).items(superseded_by=item.id):
        yield Edge(item.id, SUPERSEDES, old.id, item.scope)
    for tree in project.trees():
        links = {*tree.links(subject=item.id), *tree.links(target=item.id)}
        for link in sorted(links, key=lambda link: (link.at, link)):
            yield Edge(link.subject, link.rel, link.target, link.scope)
    yield from (edge for edge in observed if item.id in (edge.subject, edge.target))


def _observations(project: Project) -> Iterator[Edge]:
    """An edge from each active observation to what its owner last said it is about."""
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
    return Node(
        item=item,
        id=item.id,
        label=item.label,
        kind=item.kind,
        state=item.state,
        title=(item.title or item.body)[:200],
        scope=item.scope,
        depth=depth,
    )
