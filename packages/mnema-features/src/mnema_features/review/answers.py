"""Carries out what a person chose in a review."""

from collections.abc import Iterator, Sequence

from mnema.sdk import Actor, Item, MnemaError, Project, Transaction, rels, wording
from mnema.sdk.results import WriteResult, write_result
from mnema_features.decisions import decisions
from mnema_features.mending import proposals, retiring
from mnema_features.notes import notes
from mnema_features.review import cards, changes, promotion
from mnema_features.review.cards import Card
from mnema_features.review.review import Case
from mnema_features.skills import skills

NOTE = "Decided in `mnema review`."


def carry_out(
    project: Project, actor: Actor, answers: Sequence[tuple[Card, str]]
) -> Iterator[WriteResult | MnemaError]:
    """Write each answer, and give its result or why it was refused."""
    project.refresh()
    changed = [cards.seen(project, card.case.item) != card.seen for card, _ in answers]
    for (card, choice), has_changed in zip(answers, changed, strict=True):
        try:
            if has_changed:
                raise MnemaError(f"{wording.named(card.case.item)} changed after it was shown")
            yield _decide(project, actor, card.case, choice)
        except MnemaError as error:
            yield error


def _decide(project: Project, actor: Actor, case: Case, choice: str) -> WriteResult:
    item, change = case
    if change:
        taken = changes.carry_out(project, actor, change) if choice == "accept" else None
        proposals.settle(project, actor, change, "Taken" if taken else "Turned down")
        return taken or write_result(project, item, f"Kept {wording.named(item)} as it is")
    if choice == "promote":
        return promotion.promote(project, actor, item.id, accept=NOTE)
    if choice == "discard":
        return notes.retract(project, actor, item.id, NOTE)
    if choice == "keep" or (choice == "accept" and "quarantined" in item.flags):
        with Transaction(project, actor) as transaction:
            transaction.link(item.scope, item.id, rels.REVIEWED, "kept")
    if choice == "keep":
        return write_result(project, item, f"Kept {wording.named(item)}")
    if item.kind == "skill":
        return _move_skill(project, actor, item, choice)
    if choice == "restore":
        return retiring.restore(project, actor, item.id, NOTE)
    if choice == "retire":
        return retiring.retire(project, actor, item.id, NOTE)
    return decisions.move(project, actor, choice, [item.id], NOTE)[0]


def _move_skill(project: Project, actor: Actor, item: Item, choice: str) -> WriteResult:
    if choice == "retire":
        return skills.move(project, actor, "deprecate", item.id, reason=NOTE)
    if choice == "accept" and item.state == "proposed":
        skills.move(project, actor, "review", item.id, NOTE)
    return skills.move(project, actor, "adopt" if choice == "accept" else choice, item.id, NOTE)
