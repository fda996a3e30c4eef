"""Writes a graph of decisions as a Mermaid flowchart."""

import re
from collections.abc import Iterator

from attrs import frozen

from mnema.sdk import Project
from mnema_features.decisions.selection import select
from mnema_features.diagram.graph import Arrow, Box, Graph

# Mermaid's default limits.
MAX_CHARS, MAX_ARROWS = 50_000, 500
TOO_LARGE = "this is more than Mermaid draws by default; give one decision's ID"
SHAPES = {"step": ('(["', '"])'), "rule": ('{{"', '"}}')}
STYLES = {
    "accepted": "stroke:#1a7f37,stroke-width:2px",
    "proposed": "stroke:#bf8700,stroke-width:2px",
    "rejected": "stroke:#cf222e,stroke-dasharray:4",
    "superseded": "stroke:#818b98,stroke-dasharray:4",
    "retired": "stroke:#818b98,stroke-dasharray:4",
}
# Mermaid reads markup, icons and directives inside quotes, and "direction TB" anywhere in a line.
UNSAFE = re.compile(r"[^\w ,()/'…-]|_|^-|(?<=direction) |(?<=\d)\)(?= )")


@frozen
class Diagram:
    """A diagram as Mermaid, and as the boxes and arrows that it was written from."""

    mermaid: str
    boxes: list[Box]
    arrows: list[Arrow]
    notes: list[str]


def diagram(project: Project, name: str | None, scope: str = "public") -> Diagram:
    """The diagram of the decisions that a name or a range means, or of a whole tree's."""
    if name is None:
        graph = Graph(project, project.require().tree(scope))
        graph.add_all()
    else:
        chosen = select(project, [name]).chosen
        graph = Graph(project, project.tree(chosen[0].scope))
        for item in chosen:
            graph.add_decision(item)
    boxes, arrows = [*graph.boxes.values()], [*graph.arrows]
    mermaid = "\n  ".join(["flowchart TD" if name else "flowchart LR", *_lines(boxes, arrows)])
    too_large = len(mermaid) > MAX_CHARS or len(arrows) > MAX_ARROWS
    return Diagram(f"{mermaid}\n", boxes, arrows, [TOO_LARGE] if too_large else [])


def _lines(boxes: list[Box], arrows: list[Arrow]) -> Iterator[str]:
    for box in boxes:
        start, end = SHAPES.get(box.kind, ('["', '"]'))
        yield f"{box.key}{start}{'<br>'.join(map(_escaped, box.lines))}{end}"
    steps = {box.key for box in boxes if box.kind == "step"}
    for arrow in arrows:
        line = "-.->" if arrow.target in steps else "-->"
        label = f'|"{_escaped(arrow.label)}"|' if arrow.label else ""
        yield f"{arrow.source} {line}{label} {arrow.target}"
    for state, style in STYLES.items():
        if keys := [box.key for box in boxes if box.state == state]:
            yield from (f"classDef {state} {style}", f"class {','.join(keys)} {state}")


def _escaped(words: str) -> str:
    return UNSAFE.sub(lambda found: f"#{ord(found[0])};", words) or " "
