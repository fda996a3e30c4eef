"""How a decision's text and label changed, amendment by amendment."""

import difflib
from itertools import groupby
from typing import Any

from attrs import frozen

from mnema.sdk import WITHHELD, Fold, Item, Project, amendments, lint

FIELD_NAMES = {"body": "rationale", "adr": "label"}


@frozen
class Amendment:
    """One field's change. It does not `count` if an agent made it unseen by a person who acted."""

    at: str
    who: str
    which: str | None
    field: str
    before: str | None
    after: str | None
    counts: bool


def of(project: Project, item: Item) -> list[Amendment]:
    """A decision's amendments, oldest first."""
    events = project.tree(item.scope).events
    entries = events.of(item.id) if item.kind == "decision" else []
    if not any(map(amendments.change, entries)):
        return []
    counted = Fold(entries, events).amendments
    recorded = Fold([entry for entry in entries if not amendments.change(entry)], events)
    held, found = recorded.items[0]._asdict(), []
    for entry in entries:
        if change := amendments.change(entry):
            field, new = change
            texts = _shown(project, held[field]), _shown(project, new)
            name, counts = FIELD_NAMES.get(field, field), entry in counted
            found.append(Amendment(entry.at, entry.who, entry.which, name, *texts, counts))
            if counts:
                held[field] = new
    return found


def earlier_versions(project: Project, item: Item) -> list[Item]:
    """A decision with each text and label that it had before an amendment, newest first."""
    names, found = {name: field for field, name in FIELD_NAMES.items()}, [item]
    counted = [amendment for amendment in of(project, item) if amendment.counts]
    for _, act in groupby(reversed(counted), key=lambda amendment: amendment.at):
        fields: dict[str, Any] = {names.get(one.field, one.field): one.before for one in act}
        found.append(found[-1]._replace(**fields))
    return found[1:]


def differences(before: str | None, after: str | None) -> list[str]:
    """The lines that a text lost, after "- ", and those that it gained, after "+ "."""
    old, new = (before or "").splitlines(), (after or "").splitlines()
    found = []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, old, new
    ).get_opcodes():
        if tag != "equal":
            found += [f"- {line}" for line in old[start:end]]
            found += [f"+ {line}" for line in new[new_start:new_end]]
    return found


def _shown(project: Project, said: str | None) -> str | None:
    """Amending is one way out of quarantine, so an agent may not be shown what was taken out."""
    return WITHHELD if said and not project.raw and lint.injection_reason(said) else said
