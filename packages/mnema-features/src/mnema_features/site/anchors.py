"""The fragments that lead to decisions. None changes its meaning when labels clash or change.

A decision's permanent fragment is a label with a hash of its id. A bare label leads to the one
decision that ever held it, and otherwise to the list of those that did.
"""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from mnema_features.site.cards import Card

PLAIN_LABEL = re.compile("ADR-[0-9]+")


class Anchors(NamedTuple):
    """By id, each decision's `permanent` fragment and `every` one. `shared` are labels' holders."""

    permanent: dict[str, str]
    every: dict[str, list[str]]
    shared: dict[str, list[Card]]


def anchors(decisions: Iterable[Card]) -> Anchors:
    cards = sorted(decisions, key=lambda card: card.item.id.encode("utf-16-be"))
    holders: dict[str, list[Card]] = {}
    for card in cards:
        for label in filter(PLAIN_LABEL.fullmatch, card.labels):
            holders.setdefault(label, []).append(card)
    found = Anchors({}, {}, {label: all for label, all in holders.items() if len(all) > 1})
    for card in cards:
        id, hash = card.item.id, hashlib.sha256(card.item.id.encode()).hexdigest()
        labels = sorted(filter(holders.get, card.labels), key=lambda one: one != card.item.adr)
        bare = [label for label in labels if label not in found.shared]
        hashed = [*(f"{label}-{hash[:8]}" for label in labels), f"decision-{hash[:16]}"]
        found.permanent[id], found.every[id] = hashed[0], bare + hashed
    return found
