"""Pairs the files of two globs by what their stars matched, as a page with its translation."""

import re
from collections.abc import Sequence

from mnema.sdk import Item, MnemaError, Project, paths, rules, text
from mnema_features.companions import CHANGES_WITH

# What each kind of wildcard takes, as a regular expression.
WILDCARDS = {"**/": "((?:[^/]+/)*)", "**": "(.*)", "*": "([^/]*)"}
WILDCARD = re.compile(r"((?<![^/])\*\*/|(?<![^/])\*\*$|\*)")


def shape(address: str) -> list[str]:
    """An address's wildcards, in order. Two that have the same can be paired."""
    return WILDCARD.findall(address)


def partner(path: str, own: str, other: str) -> str | None:
    """The path that `other` makes of what the wildcards of `own` matched in a path."""
    pattern = "".join(WILDCARDS.get(part) or re.escape(part) for part in WILDCARD.split(own))
    if not (match := re.fullmatch(f"{pattern}(?:/.*)?", path, re.DOTALL)):
        return None
    taken = iter(match.groups())
    return WILDCARD.sub(lambda _: next(taken), other)


def pairing(project: Project, item: Item, targets: Sequence[str], asked: bool | None) -> list[str]:
    """Which of some new companions pair with another side. Unless `asked`, the files tell."""
    names = [*project.registry.address_rels(), CHANGES_WITH]
    held = (rules.terms_of(project, link) for link in project.links(item.id) if link.rel in names)
    sides = dict.fromkeys([*(terms.target for terms in held if terms), *targets])
    found = []
    for target in targets if asked is not False else ():
        others = [side for side in sides if side != target and shape(side) == shape(target) != []]
        if asked and not others:
            raise MnemaError(
                f"{text.line(target)} has nothing to pair with; first give {item.label} an "
                "address with the same wildcards in the same order"
            )
        if asked or any(_look_paired(project, target, other) for other in others):
            found.append(target)
    return found


def _look_paired(project: Project, one: str, other: str) -> bool:
    """Whether most files on the smaller side have a partner, or else the names look alike."""
    from mnema.sdk import listing

    ours, theirs = ({*listing.matching(project, address)} for address in (one, other))
    if not (ours and theirs):
        return paths.split(one)[-1] == paths.split(other)[-1] != "**"
    paired = sum(partner(path, one, other) in theirs for path in ours)
    return 2 * paired > min(len(ours), len(theirs))
