"""Gives the team a private decision, with its rules."""

from mnema.sdk import Item, MnemaError, Transaction, queries, rels, wording
from mnema_features.decisions import carrying, drafts
from mnema_features.links import links
from mnema_features.recall import CUES

DATES = (rels.VALID_FROM, rels.VALID_UNTIL)


def share(transaction: Transaction, item: Item, accept: str | None) -> Item:
    """Add a public copy, which takes over the rules. It is accepted if the original was."""
    project, texts = transaction.project, (item.title, item.body, item.alternatives)
    if same := queries.same_decisions(project.tree("public"), *texts):
        raise MnemaError(f"{wording.named(same[0])} says the same, and is public already")
    copy = drafts.draft(transaction, "public", *texts, rule=drafts.stated_rule(item))
    why = "Shared with the team"
    for link in project.links(item.id):
        if link.rel in (*DATES, *CUES) or links.makes_rule(project, link.rel):
            carrying.give(transaction, copy, link, "public")
        if links.makes_rule(project, link.rel):
            transaction.unlink(link, why)
    if item.state == "proposed":
        drafts.step(transaction, item, "reject", f"{why} as {copy.id}")
    if item.state == "accepted" or accept:
        copy = drafts.step(transaction, copy, "accept", accept or why)
    return copy
