"""What a person is shown of each thing that waits, and what they may do with it."""

from typing import NamedTuple

from mnema.sdk import ENDED, NOTES, PENDING, Item, Link, Project, text, wording
from mnema_features.decisions import claimed
from mnema_features.quarantine import causes
from mnema_features.review import changes, promotion
from mnema_features.review.effect import effect
from mnema_features.review.review import Case, duplicates, is_unseen

# An item with its links. If either changes after the card is shown, the answer no longer counts.
Seen = tuple[Item, list[Link]]


class Card(NamedTuple):
    """A case as it stands now. The first of its `choices` agrees to it."""

    case: Case
    text: str
    choices: list[str]
    seen: Seen


def card(project: Project, case: Case) -> Card:
    """The card for a case."""
    now = seen(project, case.item)
    item = now[0]
    change = case.change._replace(item=item) if case.change else None
    lines = [item.title, *changes.described(project, change)] if change else _about(project, item)
    return Card(Case(item, change), "\n".join(lines), choices(Case(item, change)), now)


def seen(project: Project, item: Item) -> Seen:
    """An item and its links as they stand."""
    return project.item(item.id, item.scope) or item, project.links(item.id)


def choices(case: Case) -> list[str]:
    """What a person may do with a case."""
    item, change = case
    if change:
        return ["accept", "reject", "edit"] if change.action == "amend" else ["accept", "reject"]
    if item.kind in NOTES:
        found = ["keep", "discard"] if item.scope == "public" else ["keep", "discard", "promote"]
    elif item.state in PENDING:
        found = ["accept", "reject"]
        if (item.kind, item.scope) == ("decision", "private"):
            found.append("promote")
    elif item.state in ENDED:
        return ["keep", "restore"]
    else:
        found = ["keep", "retire"] if item.in_force else ["keep"]
    return [*found, "edit"] if item.kind in ("decision", *NOTES) else found


def needs_a_look(project: Project, case: Case) -> bool:
    """Whether a case is left out when the rest is taken in bulk."""
    item, change = case
    if change or item.state in ENDED or "quarantined" in item.flags or duplicates(project, item):
        return True
    if claimed.is_doubtful(project, item):
        return True
    return any(project.registry.is_protected(link.rel) for link in project.links(item.id))


def _about(project: Project, item: Item) -> list[str]:
    # An adopted rule's title and rule mostly repeat its own words.
    whole = " ".join(item.body.split())
    lines = [item.body if item.title and whole.startswith(item.title.rstrip("…")) else item.text]
    details = promotion.details(project, item)
    lines += [
        one for one in details if not whole.startswith(one.removeprefix("rule: ").rstrip("…"))
    ]
    lines += effect(project, item)
    if status := claimed.status(project, item):
        lines.append(f"The status in its file is {text.line(status, 40)}.")
    if is_unseen(item):
        lines.append("An agent put this in force by itself, and no person has seen it.")
    if item.state in ENDED:
        successor = project.item(item.superseded_by, item.scope) if item.superseded_by else None
        by = f", in favour of {wording.named(successor)}" if successor else ""
        lines.append(f"A person accepted this, and an agent ended it{by}. Keep it ended?")
    for other in duplicates(project, item):
        lines.append(f"This looks like {wording.named(other)} ({wording.standing(other)}).")
    if tripped := causes.of_stored(project, item):
        lines.append(causes.sentence(tripped))
        way = f"If you {choices(Case(item))[0]} it, agents are told it as it is."
        lines.append(causes.NEVER_ADOPTED if item.kind == "skill" else way)
    return lines
