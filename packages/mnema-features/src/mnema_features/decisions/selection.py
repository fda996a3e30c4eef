"""Finds the decisions that ids, numbers and ranges name. The shell gate imports this."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import SCOPES, Item, MnemaError, Project, errors, lookup, queries, text

NUMBER = r"(?:(\w+):)?(?:adr-?)?([0-9]{1,9})"
RANGE = re.compile(rf"{NUMBER}(?:\.\.\.?|[-\u2013]){NUMBER}", re.IGNORECASE)


class Selection(NamedTuple):
    """The decisions to act on, and those of a range or of `--all` that are in another state."""

    chosen: list[Item]
    passed_over: list[Item]


def select(
    project: Project, names: Sequence[str], every: bool = False, state: str | None = None
) -> Selection:
    """The decisions named, each once and in that order, or with `every` the project's own.

    With a `state`, a range and `every` choose only the decisions in it. One that is named by
    itself is always chosen.
    """
    if bool(names) == every:
        raise MnemaError("name decisions, as in ADR-3 ADR-5 or 3..7, or else give --all")
    chosen, swept = [], []
    for tree in project.require().trees("public", "private") if every else ():
        swept += tree.items(kind="decision", order="number")
        chosen = [item for item in swept if state in (None, item.state)]
    for name in (part for word in names for part in word.replace(",", " ").split() or [word]):
        if not project.item(name) and (ends := RANGE.fullmatch(name)):
            swept += (within := _within(project, ends))
            wanted = [item for item in within if state in (None, item.state)]
            chosen += _unambiguous(project, wanted) if state else wanted
        else:
            chosen.append(lookup.find(project, name, "decision"))
    unique = dict.fromkeys(chosen)
    return Selection([*unique], [item for item in dict.fromkeys(swept) if item not in unique])


def _within(project: Project, ends: re.Match[str]) -> list[Item]:
    typed, scope = text.line(ends[0], 80), (ends[1] or project.main_scope).lower()
    first, last = int(ends[2]), int(ends[4])
    if (ends[3] or scope).lower() != scope or scope not in (*SCOPES, "inherited"):
        raise MnemaError(f"the range {typed} must lie in one tree, as private:3..7 does")
    if first > last:
        raise MnemaError(f"the range {typed} runs backwards; write {last}..{first}")
    tree = (project.require_verified() if scope == "global" else project.require()).tree(scope)
    numbers = sorted({one for one in queries.decision_numbers(tree) if first <= one <= last})
    if not numbers:
        raise errors.NotFoundError(
            f"no decision is in the range {typed}; `mnema decision list` shows what there is"
        )
    return [item for number in numbers for item in queries.decisions_numbered(tree, number)]


def _unambiguous(project: Project, items: list[Item]) -> list[Item]:
    """Raises if two of them share a label, since whoever typed the range may know only one."""
    for label, count in Counter(item.label for item in items).items():
        if count > 1:
            lookup.find(project, label, "decision")
    return items
