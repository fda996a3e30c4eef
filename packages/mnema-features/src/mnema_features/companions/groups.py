"""Companions: parts of a project that a rule says must change together."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from mnema.sdk import Item, Project, paths, rules, wording
from mnema_features.companions import CHANGES_WITH

# A rule's own addresses are one side, and each of its companions another.
Sides = list[list[str]]


class Unmet(NamedTuple):
    """A rule of which some addresses changed, and others that should have did not."""

    item: Item
    changed: list[str]
    missing: list[str]


def companion_groups(project: Project) -> dict[Item, Sides]:
    """Each item that has companions, with the sides that must change together."""
    companions: dict[Item, Sides] = {}
    for rule in rules.every(project, (CHANGES_WITH,)):
        companions.setdefault(rule.item, []).append([rule.address])
    found, names = {}, project.registry.address_rels()
    for item, sides in companions.items():
        links = [link for link in project.links(item.id) if link.rel in names]
        own = list(dict.fromkeys(rule.address for rule in rules.in_force(project, links)))
        found[item] = [own, *sides] if own else sides
    return found


def explain(project: Project, path: str) -> list[str]:
    """What must change with a path, in words."""
    return [
        f"{wording.named(item)} says that {', '.join(missing)} must change with it."
        for item, _, missing in unmet(project, [path])
    ]


def unmet(project: Project, changed: Collection[str]) -> Iterator[Unmet]:
    """The rules with one side among these paths, given from the root, and another not."""
    fold_case = rules.ignores_case(project.root)
    for item, sides in companion_groups(project).items():
        addresses = {address: paths.split(address) for side in sides for address in side}
        touched = set()
        for path in map(paths.split, map(paths.nfc, changed)):
            # Where one side lies within another, a path counts for the closest.
            over = [
                address for address, at in addresses.items() if paths.covers(at, path, fold_case)
            ]
            depth = max((len(addresses[address]) for address in over), default=0)
            touched |= {address for address in over if len(addresses[address]) == depth}
        missing = [address for side in sides if not touched & set(side) for address in side]
        if touched and missing:
            yield Unmet(item, sorted(touched), missing)
