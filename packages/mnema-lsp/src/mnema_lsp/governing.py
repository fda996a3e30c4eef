"""The decisions that govern a file, and the code lenses that show them."""

import os
from contextlib import closing
from typing import NamedTuple

from lsprotocol import types

from mnema.plugin import Context
from mnema.sdk import Item, Project, rules, text

MAX_LENSES = 3
TOP = types.Range(types.Position(0, 0), types.Position(0, 0))
DOES = {"refuse": "guards this file", "ask": "asks before a write"}


class Decision(NamedTuple):
    """A decision of the project at `root`. A nested project's files answer to the outer one too."""

    root: str
    item: Item


def decisions_over(project: Project, path: str) -> dict[Decision, rules.Rule]:
    """Each decision over a path with its strictest rule there. Guards on the path come first."""
    context = Context(project)
    with closing(context.projects):
        rulings = context.rulings(os.path.join(project.root, path))
    found = [(ruling.project.root, rule) for ruling in rulings for rule in ruling.rules]
    strictest: dict[Decision, rules.Rule] = {}
    for root, rule in sorted(found, key=lambda pair: pair[1].is_narrowed):
        strictest.setdefault(Decision(root, rule.item), rule)
    return strictest


def label(project: Project, decision: Decision) -> str:
    """A decision's label, with its project's name if that is not this one."""
    outer = "" if decision.root == project.root else f" of {os.path.basename(decision.root)}"
    return text.line(decision.item.label + outer)


def lenses(project: Project, path: str) -> list[types.CodeLens]:
    """A lens for each of the first decisions over a file, and one for the rest."""
    over = list(decisions_over(project, path).items())
    commands = [_opening(project, decision, rule) for decision, rule in over[:MAX_LENSES]]
    if rest := over[MAX_LENSES:]:
        listing = [{"root": project.root, "path": path}]
        commands.append(types.Command(f"{len(rest):,} more", "mnema.list", arguments=listing))
    return [types.CodeLens(TOP, command) for command in commands]


def _opening(project: Project, decision: Decision, rule: rules.Rule) -> types.Command:
    title = f"{label(project, decision)} {text.line(decision.item.title, 50)}"
    if not rule.is_narrowed and rule.verdict in DOES:
        title += f" ({DOES[rule.verdict]})"
    named = {"root": decision.root, "id": decision.item.id}
    return types.Command(title, "mnema.open", arguments=[named])
