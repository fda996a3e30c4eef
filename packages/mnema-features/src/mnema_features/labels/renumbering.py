"""Gives a decision another number. Its id, links and history stay."""

from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    lookup,
    queries,
    rels,
    short,
    text,
    wording,
)
from mnema.sdk.results import WriteResult, write_result
from mnema_features.labels import default_branch
from mnema_features.mending import proposals
from mnema_features.rules.namings import AMENDS_LABEL, number_of

ACTION = "renumber"
MAX_NUMBER = 999_999_999


def renumber(project: Project, actor: Actor, name: str, to: str | None = None) -> WriteResult:
    """Give a decision the number `to`, or else the next free one if it shares its label.

    `name` may be the shared label: the decision that reached the default branch last then moves.
    """
    wanted = None if to is None else _typed_number(to)
    with Transaction(project, actor) as transaction:
        branch = default_branch.find(project)
        item, notes = _chosen(project, name, branch)
        if item.origin:
            raise MnemaError(f"{wording.named(item)} is inherited; renumber it at its origin")
        is_public = branch and item.scope == "public"
        unmerged = default_branch.unmerged_numbers(project, branch or "") if is_public else set()
        number = _new_number(project, item, wanted, unmerged)
        if number is None:
            why = "has that number" if wanted else "shares its label with no other decision"
            return write_result(
                project, item, f"Already so: {wording.named(item)} {why}", (), False
            )
        if is_proposal := proposals.needs_proposal(project, actor, item):
            proposals.propose(transaction, item, ACTION, to=str(wanted) if wanted else None)
        else:
            transaction.link(item.scope, item.id, AMENDS_LABEL, f"ADR-{number}")
            proposals.settle_done(transaction, item, ACTION)
    if is_proposal:
        return proposals.proposed(project, item, ACTION)
    if number in unmerged:
        notes.append(f"The default branch has another ADR-{number}, so a merge will clash.")
    label = item._replace(adr=f"ADR-{number}").label
    summary = f"{wording.named(item)} is now {label}"
    return write_result(project, item, summary, [*notes, *_afterwards(project, item)])


def _typed_number(typed: str) -> int:
    if not (number := number_of(typed.strip()) or number_of(f"ADR-{typed.strip()}")):
        raise MnemaError(
            f"{text.line(typed, 40)!r} is no number from 1 to {MAX_NUMBER:,}; give one such as 12"
        )
    return number


def _chosen(project: Project, name: str, branch: str | None) -> tuple[Item, list[str]]:
    """The decision to move and, if a shared label named it, why that one."""
    is_label = lookup.LABEL.fullmatch(name.strip())
    items = lookup.matches(project.require_verified(), name.strip()) if is_label else []
    if len(items) < 2:
        return lookup.find(project, name, "decision"), []
    is_public = items[0].scope == "public"
    came = default_branch.arrivals(project, branch, items) if branch and is_public else {}
    places = {item: came.get(item.id, len(items)) for item in items}
    *_, before, last = sorted(items, key=lambda item: (places[item], item.at))
    if places[last] == places[before]:
        why = "is the newer"
    else:
        why = (
            "came later to the default branch"
            if last.id in came
            else "is not on the default branch"
        )
    return last, [f"It moves since it {why}."]


def _new_number(project: Project, item: Item, wanted: int | None, unmerged: set[int]) -> int | None:
    """The number to give a decision. None if it needs no other."""
    tree, own = project.tree(item.scope), number_of(item.adr)
    if wanted is None:
        if own and own not in unmerged and not _others(project, item, own):
            return None
        wanted = max(*queries.decision_numbers(tree), *unmerged, 0) + 1
        if wanted > MAX_NUMBER:
            raise MnemaError("no number is left above the highest; choose a free one with --to")
    elif holders := _others(project, item, wanted):
        raise MnemaError(
            f"{wording.named(holders[0])} has that number; choose a free one, or leave out --to"
        )
    return None if wanted == own else wanted


def _others(project: Project, item: Item, number: int) -> list[Item]:
    numbered = queries.decisions_numbered(project.tree(item.scope), number)
    return [other for other in numbered if other.id != item.id]


def _afterwards(project: Project, was: Item) -> list[str]:
    """What has the old label now, and what still shows it."""
    others = _others(project, was, number_of(was.adr))
    notes = [f"{wording.named(other)} keeps the label." for other in others if len(others) == 1]
    if len(others) > 1:
        ids = ", ".join(short(other.id) for other in others)
        notes.append(f"{text.line(ids, 200)} still share {was.label}; run this again for them.")
    for link in (link for link in project.links(was.id) if link.rel == rels.IMPORTED):
        notes.append(f"It was imported from {text.line(link.target)}, which keeps its name.")
    return notes
