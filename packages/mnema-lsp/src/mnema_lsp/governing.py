"""The decisions that govern a file, as code lenses and as a hover on its first line."""

import os
from contextlib import closing

from lsprotocol import types

from mnema.plugin import Context
from mnema.sdk import Item, Project, rules, text

MAX_LENSES = 3
TOP = types.Range(types.Position(0, 0), types.Position(0, 0))
DOES = {"refuse": "guards this file", "ask": "asks before a write"}


def decisions_over(project: Project, path: str) -> dict[Item, rules.Rule]:
    """Each decision over a path with its strictest rule there. Guards on the path come first."""
    context = Context(project)
    with closing(context.projects):
        rulings = context.rulings(os.path.join(project.root, path))
    found = [rule for ruling in rulings if ruling.project is project for rule in ruling.rules]
    strictest: dict[Item, rules.Rule] = {}
    for rule in sorted(found, key=lambda rule: rule.is_narrowed):
        strictest.setdefault(rule.item, rule)
    return strictest


def lenses(project: Project, path: str) -> list[types.CodeLens]:
    """A lens for each of the first decisions over a file, and one for the rest."""
    over, root = list(decisions_over(project, path).values()), project.root
    commands = [
        types.Command(_title(rule), "mnema.open", arguments=[{"root": root, "id": rule.item.id}])
        for rule in over[:MAX_LENSES]
    ]
    if rest := over[MAX_LENSES:]:
        listing = [{"root": root, "path": path}]
        commands.append(types.Command(f"{len(rest):,} more", "mnema.list", arguments=listing))
    return [types.CodeLens(TOP, command) for command in commands]


def _title(rule: rules.Rule) -> str:
    said = f"{text.line(rule.item.label)} {text.line(rule.item.title, 50)}"
    does = None if rule.is_narrowed else DOES.get(rule.verdict)
    return f"{said} ({does})" if does else said
