"""What the page lists, folded from one tree's signed events."""

import hashlib
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from mnema.model import standing
from mnema.model.fold import FAMILY, Fold
from mnema.record import seals
from mnema.sdk import NOTES, SWITCHED_BY, Entry, Item, rels
from mnema_features.integrity.remarks import MemoryHistory

RULE_RELS = {
    "refuses-a-write": "refuse",
    "asks-for-a-person": "ask",
    "governs": "governs",
    "refuses-a-command": "refuse",
    "asks-before-a-command": "ask",
    "changes-with": "governs",
}
CHANNELS = SWITCHED_BY


class Card(NamedTuple):
    """`moves` are those applied after the birth. `links` are (rel, target), each once."""

    item: Item
    standing: str
    moves: list[Entry]
    links: list[tuple[str, str]]

    @property
    def bindings(self) -> list[tuple[str, str]]:
        return [link for rel in RULE_RELS for link in self.links if link[0] == rel]

    @property
    def tags(self) -> list[str]:
        return [target for rel, target in self.links if rel == rels.TAG]


class Rule(NamedTuple):
    item: Item
    rel: str
    target: str
    off: bool


class Contents(NamedTuple):
    """Decisions and notes are newest first. `anchors` are by id; `agents` are agents' keys."""

    now: str
    decisions: dict[str, Card]
    anchors: dict[str, str]
    rules: list[Rule]
    notes: list[Card]
    agents: set[str]


def fold(entries: Sequence[Entry]) -> Contents:
    now = time.strftime("%Y-%m-%dT%H:%M:%S.999Z", time.gmtime())
    world, subjects = MemoryHistory(entries), dict[str, list[Entry]]()
    agents = {each.payload["agentFp"] for each in entries if each.kind == "agent.enrolled"}
    for entry in entries:
        if entry.covered and entry.kind in FAMILY:
            subjects.setdefault(entry.subject, []).append(entry)
    cards, off = list[Card](), set[str]()
    for subject, own in subjects.items():
        folded = Fold(own, world)
        if folded.switch is False:
            off.add(subject)
        links = list(dict.fromkeys((link.rel, link.target) for link in folded.links))
        for item in folded.items:
            moves = [move for move in folded.applied if FAMILY[move.kind] == item.kind][1:]
            cards.append(
                _card(standing.derived(item, own, folded.links, agents), moves, links, now)
            )
    cards.sort(key=lambda card: card.item.at)
    rules = [
        Rule(card.item, rel, target, CHANNELS.get(RULE_RELS[rel]) in off)
        for card in cards
        if card.standing == "in force"
        for rel, target in card.bindings
    ]
    strictness = list(dict.fromkeys(RULE_RELS.values()))
    rules.sort(key=lambda rule: (strictness.index(RULE_RELS[rule.rel]), rule.rel, rule.target))
    cards.reverse()
    decisions = {card.item.id: card for card in cards if card.item.kind == "decision"}
    notes = [card for card in cards if card.item.kind in NOTES and card.standing != "retracted"]
    return Contents(now, decisions, _anchors(decisions), rules, notes, agents)


def _card(item: Item, moves: list[Entry], links: list[tuple[str, str]], now: str) -> Card:
    if item.kind == "memory" and item.state == "active" and item.body.startswith(seals.PREFIX):
        return Card(item._replace(body="", valid_from=None, valid_until=None), "sealed", [], [])
    said = item.state
    if item.in_force or said == "active":
        said = "in force" if item.in_force else said
        if now > (item.valid_until or "~"):
            said = "expired"
        elif now < (item.valid_from or ""):
            said = "not yet valid"
    elif said == "accepted":
        said = "not in force"
    return Card(item, said, moves, links)


def _anchors(decisions: dict[str, Card]) -> dict[str, str]:
    """A plain label, for the first decision to bear it. Recorded text never becomes an HTML id."""
    owners: dict[str, str] = {}
    for id, card in reversed(decisions.items()):
        label = card.item.adr or ""
        if label in owners or not re.fullmatch(r"ADR-[0-9]+", label):
            label = f"decision-{hashlib.sha256(id.encode()).hexdigest()[:16]}"
        owners[label] = id
    return {id: label for label, id in owners.items()}
