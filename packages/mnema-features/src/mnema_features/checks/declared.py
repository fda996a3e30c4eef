"""The checks that the record holds.

A check is a guard, stored as a link beside its `check.declared` event. The TypeScript mnema writes
the event alone, which then counts if it is the latest word on its decision.
"""

import shlex
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mnema.sdk import Entry, Item, Project, Terms, paths, places, rels, rules
from mnema_features.checks import DECLARED


class Check(NamedTuple):
    """A decision's command, with the addresses that it watches.

    `stops` is false while refusals are switched off.
    """

    item: Item
    terms: Terms
    in_force: bool = True
    stops: bool = True

    @property
    def command(self) -> str:
        return self.terms.target

    @property
    def argv(self) -> list[str]:
        return shlex.split(self.command)

    def watched(self, changed: Collection[str]) -> Iterator[str]:
        """The paths, given from the root, that it watches. It never watches the record."""
        wanted = paths.Addresses(map(paths.split, self.terms.addresses))
        for path in changed:
            parts = paths.split(paths.nfc(path))
            is_spared = places.FOLDER in parts or self.terms.spares(parts, fold_case=False)
            if wanted.covering(parts) and not is_spared:
                yield path

    def watches_any(self, changed: Collection[str]) -> bool:
        return any(self.watched(changed))


def in_force(project: Project) -> list[Check]:
    """The checks that bind."""
    linked = rules.every(project, [rels.CHECK])
    found = [Check(rule.item, rule.terms, stops=rule.verdict == "refuse") for rule in linked]
    return _well_formed([*found, *(check for check in _unlinked(project) if check.in_force)])


def proposed(project: Project) -> list[Check]:
    """The checks that wait for a person."""
    linked = rules.proposed(project, [rels.CHECK])
    found = [Check(rule.item._replace(in_force=False), rule.terms, False) for rule in linked]
    return _well_formed([*found, *(check for check in _unlinked(project) if not check.in_force)])


def _unlinked(project: Project) -> Iterator[Check]:
    """The checks that only an event declares. An agent's is never in force."""
    for tree in project.trees("public"):
        for subject in tree.events.subjects(DECLARED):
            last = [event for event in tree.events.find(subject=subject) if _is_on_checks(event)][
                -1
            ]
            item = project.item(subject)
            if last.kind == DECLARED and item and (item.in_force or item.state == "proposed"):
                command = shlex.join([last.payload["command"], *last.payload.get("args", ())])
                yield Check(item, Terms(command), item.in_force and not last.which)


def _is_on_checks(event: Entry) -> bool:
    return event.kind == DECLARED or event.payload.get("rel") == rels.CHECK


def _well_formed(checks: list[Check]) -> list[Check]:
    def is_command(check: Check) -> bool:
        try:
            return bool(check.argv)
        except ValueError:
            return False

    return sorted(filter(is_command, checks), key=lambda check: check.item.at)
