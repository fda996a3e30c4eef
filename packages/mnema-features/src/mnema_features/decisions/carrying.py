"""What a successor takes over from a decision: its rules of every kind, its cues and canaries."""

from mnema.sdk import Item, Link, Project, Transaction, rels, rules, text
from mnema_features.canaries import CANARIES
from mnema_features.checks import declaring
from mnema_features.links import links, stored
from mnema_features.recall import CUES, TAG, TYPE

CARRIED = (*CUES, TAG, TYPE, *CANARIES)


def left_behind(project: Project, item: Item, successor: Item) -> list[Link]:
    """The rules and cues of a decision that its successor lacks."""
    kept = {(link.rel, link.target) for link in project.links(successor.id)}
    own = [
        link
        for link in project.links(item.id) + declaring.unlinked(project, item)
        if link.rel in CARRIED or links.makes_rule(project, link.rel)
    ]
    # A link that is in two trees is carried in the public one.
    by_key = {(link.rel, link.target): link for link in own if link.scope != "public"}
    by_key |= {(link.rel, link.target): link for link in own if link.scope == "public"}
    return [link for key, link in by_key.items() if key not in kept]


def give(transaction: Transaction, item: Item, link: Link, scope: str) -> None:
    """Add another decision's link to this one."""
    if link.rel == rels.CHECK and (terms := rules.terms_of(transaction.project, link)):
        declaring.add(transaction, item, terms)
    else:
        links.add(transaction, item, link.target, link.rel, scope)


def in_words(project: Project, left: list[Link]) -> tuple[list[str], str]:
    """What the rules among some links do, and how many cues there are, if any."""
    cues = [link for link in left if link.rel in CARRIED]
    ruling = stored.in_words(project, (link for link in left if link.rel not in CARRIED))
    return ruling, text.count(len(cues), "cue") if cues else ""
