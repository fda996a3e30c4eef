"""Finds the decisions that ids, numbers and ranges name. The shell gate imports this."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mnema.sdk import SCOPES, Item, MnemaError, Project, errors, lookup, queries, rels, text
from mnema_features.decisions import claimed

NUMBER = r"(?:(\w+):)?(?:adr-?)?([0-9]{1,9})"
RANGE = re.compile(rf"{NUMBER}(?:\.\.\.?|[-\u2013]){NUMBER}", re.IGNORECASE)
# A range of documents' own ids, such as SEC-002..SEC-005 or SEC-2..5.
OWN_RANGE = re.compile(r"([a-z][\w:-]*-)([0-9]{1,5})\.\.\.?(?:\1)?([0-9]{1,5})", re.IGNORECASE)


class Selection(NamedTuple):
    """The decisions to act on, and those of a range or of `--all` that are in another state.

    Those that are `left_out` are in the state, but their files state another.
    """

    chosen: list[Item]
    passed_over: list[Item]
    left_out: Sequence[Item] = ()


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
        if not project.item(name) and (ends := RANGE.fullmatch(name) or OWN_RANGE.fullmatch(name)):
            swept += (within := (_within if ends.re is RANGE else _known_within)(project, ends))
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


def _known_within(project: Project, ends: re.Match[str]) -> list[Item]:
    prefix, first, last = ends[1], int(ends[2]), int(ends[3])
    trees = project.require().trees() + project.inherited()
    keys = {lookup.id_key(link.target) for tree in trees for link in tree.links(rel=rels.KNOWN_AS)}
    bare = prefix.upper().rpartition(":")[2]
    numbers = [number for number in range(first, last + 1) if f"{bare}{number}" in keys]
    if not numbers:
        raise errors.NotFoundError(
            f"no decision is in the range {text.line(ends[0], 80)}; "
            "`mnema decision list` shows what there is"
        )
    return [lookup.find(project, f"{prefix}{number}", "decision") for number in numbers]


def to_accept(project: Project, names: Sequence[str], every: bool) -> Selection:
    """The proposed decisions to accept. `every` leaves out those that their files do not accept."""
    found = select(project, names, every, "proposed")
    left_out = [item for item in found.chosen if every and claimed.is_doubtful(project, item)]
    return Selection(
        [item for item in found.chosen if item not in left_out], found.passed_over, left_out
    )


def _unambiguous(project: Project, items: list[Item]) -> list[Item]:
    """Raises if two of them share a label, since whoever typed the range may know only one."""
    for label, count in Counter(item.label for item in items).items():
        if count > 1:
            lookup.find(project, label, "decision")
    return items
