"""Companions: parts of a project that a rule says must change together."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from mnema.sdk import Item, Project, paths, rules, stored_rels, wording
from mnema_features.companions import CHANGES_WITH

# A rule's own addresses are one side, and each of its companions another.
Sides = list[list[rules.Rule]]


class Unmet(NamedTuple):
    """A rule of which some addresses changed, and others that should have did not."""

    item: Item
    changed: list[str]
    missing: list[str]


def companion_groups(project: Project, proposed: bool = False) -> dict[Item, Sides]:
    """Each item in force, or else each `proposed` one, with the sides that must change together."""
    companions: dict[Item, Sides] = {}
    for rule in (rules.proposed if proposed else rules.every)(project, stored_rels([CHANGES_WITH])):
        companions.setdefault(rule.item, []).append([rule])
    found, names = {}, project.registry.address_rels()
    for item, sides in companions.items():
        links = [link for link in project.links(item.id) if link.rel in names]
        own = rules.in_force(project, links, known=[item])
        found[item] = [own, *sides] if own else sides
    return found


def explain(project: Project, path: str) -> list[str]:
    """What must change with a path, in words."""
    return [
        f"{wording.named(item)} says that {', '.join(missing)} must change with it."
        for item, _, missing in unmet(project, [path])
    ]


def unmet(
    project: Project, changed: Collection[str], groups: dict[Item, Sides] | None = None
) -> Iterator[Unmet]:
    """The rules with one side among these paths, given from the root, and another not."""
    fold_case = rules.ignores_case(project.root)
    for item, sides in (companion_groups(project) if groups is None else groups).items():
        touched = _touched(sides, changed, fold_case)
        causes, missing = set[str](), list[str]()
        for cause in (rule for rule in touched if not rule.terms.one_way):
            for side in (side for side in sides if cause not in side):
                for reason, lacking in _owed(cause, side, touched, fold_case):
                    causes.add(reason)
                    missing.append(lacking)
        if missing:
            yield Unmet(item, sorted(causes), list(dict.fromkeys(missing)))


def _touched(
    sides: Sides, changed: Collection[str], fold_case: bool
) -> dict[rules.Rule, list[str]]:
    """The changed paths at each address. Where one lies within another, the closest has it."""
    depths = {rule: len(paths.split(rule.address)) for side in sides for rule in side}
    touched: dict[rules.Rule, list[str]] = {}
    for path in sorted(map(paths.nfc, changed)):
        over = [rule for rule in depths if rule.covers(paths.split(path), fold_case)]
        closest = max((depths[rule] for rule in over), default=0)
        for rule in (rule for rule in over if depths[rule] == closest):
            touched.setdefault(rule, []).append(path)
    return touched


def _owed(
    cause: rules.Rule,
    side: list[rules.Rule],
    touched: dict[rules.Rule, list[str]],
    fold_case: bool,
) -> Iterator[tuple[str, str]]:
    """What changed at one address, with what should have changed on another side and did not."""
    paired = [rule for rule in side if rule.terms.paired or cause.terms.paired]
    if paired:
        from mnema_features.companions.pairing import partner, shape

        paired = [rule for rule in paired if shape(rule.address) == shape(cause.address) != []]
    if not paired and touched.keys().isdisjoint(side):
        yield from ((cause.address, rule.address) for rule in side)
    for rule in paired:
        # A partner may be a folder, which changes when anything in it does.
        changed = {
            parts[:depth]
            for parts in map(paths.split, touched.get(rule, ()))
            for depth in range(len(parts) + 1)
        }
        for path in touched[cause]:
            twin = paths.split(partner(path, cause.address, rule.address) or "")
            if twin and twin not in changed and rule.covers(twin, fold_case):
                yield path, paths.spell(twin)
