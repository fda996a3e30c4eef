"""What the page lists, folded from one tree's signed events."""

import hashlib
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from mnema.model import standing
from mnema.model.fold import FAMILY
from mnema.sdk import (
    NOTES,
    SWITCHED_BY,
    Entry,
    Fold,
    Item,
    Registry,
    Terms,
    rels,
    rules,
    seals,
    text,
)
from mnema_features.integrity.remarks import MemoryHistory
from mnema_features.links.stored import without_twins


class Wording(NamedTuple):
    """How the page shows a rule's relation: the words around its target, and what it says."""

    before: str
    after: str
    verdict: str
    channel: str | None
    has_terms: bool


class Card(NamedTuple):
    """An item as listed. `moves` are those after its birth, and `bindings` are (rel, target)."""

    item: Item
    standing: str
    moves: Sequence[Entry] = ()
    bindings: Sequence[tuple[str, str]] = ()
    tags: Sequence[str] = ()


class Rule(NamedTuple):
    """A row of the list of rules. It is `off` if its channel is."""

    item: Item
    rel: str
    target: str
    off: bool


class Contents(NamedTuple):
    """All that the page lists, newest first. `anchors` are by id; `agents` are agents' keys.

    `terms` are those of each binding.
    """

    now: str
    relations: dict[str, Wording]
    decisions: dict[str, Card]
    anchors: dict[str, str]
    rules: list[Rule]
    notes: list[Card]
    agents: set[str]
    terms: dict[tuple[str, str], Terms]


def fold(entries: Sequence[Entry], registry: Registry) -> Contents:
    """What a tree's entries add up to, as of this second."""
    now = time.strftime("%Y-%m-%dT%H:%M:%S.999Z", time.gmtime())
    relations = {rel: _wording(registry, rel) for rel in registry.rule_rels()}
    terms: dict[tuple[str, str], Terms] = {}
    history, subjects = MemoryHistory(entries), dict[str, list[Entry]]()
    agents = {entry.payload["agentFp"] for entry in entries if entry.kind == "agent.enrolled"}
    for entry in entries:
        if entry.covered and entry.kind in FAMILY:
            subjects.setdefault(entry.subject, []).append(entry)
    cards, off = list[Card](), set[str]()
    for subject, own in subjects.items():
        folded = Fold(own, history)
        if folded.switch is False:
            off.add(subject)
        links = dict.fromkeys((link.rel, link.target) for link in without_twins(folded.links))
        bindings = [(rel, target) for name in relations for rel, target in links if rel == name]
        terms |= {bound: registry.terms(*bound) or Terms(bound[1]) for bound in bindings}
        tags = [target for rel, target in links if rel == rels.TAG]
        for item in folded.items:
            moves = [move for move in folded.applied if FAMILY[move.kind] == item.kind][1:]
            # The page's own check knows only what was signed, and so no rule that is derived.
            item = standing.derived(item, own, folded.links, agents)._replace(rule=item.rule)
            sealed = item.kind == "memory" and item.body.startswith(seals.PREFIX)
            if sealed and item.state == "active":
                bare = item._replace(body="", valid_from=None, valid_until=None)
                cards.append(Card(bare, "sealed"))
            else:
                cards.append(Card(item, _standing(item, now), moves, bindings, tags))
    cards.sort(key=lambda card: card.item.at)
    listed = [
        Rule(card.item, rel, target, off=relations[rel].channel in off)
        for card in cards
        if card.standing == "in force"
        for rel, target in card.bindings
    ]
    strictness = {rel: rules.VERDICTS.index(wording.verdict) for rel, wording in relations.items()}
    listed.sort(key=lambda rule: (strictness[rule.rel], rule.rel, rule.target))
    cards.reverse()
    decisions = {card.item.id: card for card in cards if card.item.kind == "decision"}
    notes = [card for card in cards if card.item.kind in NOTES and card.standing != "retracted"]
    return Contents(now, relations, decisions, _anchors(decisions), listed, notes, agents, terms)


def _wording(registry: Registry, rel: str) -> Wording:
    effect = text.line(registry.effect(rel, Terms("{}"))).replace("`{}`", "{}")
    before, _, after = map(str.strip, (effect[:1].upper() + effect[1:]).partition("{}"))
    verdict = registry.relation(rel).verdict
    return Wording(
        before, after, verdict, SWITCHED_BY.get(verdict), registry.terms(rel, "") is None
    )


def _standing(item: Item, now: str) -> str:
    if not item.in_force and item.state != "active":
        return "not in force" if item.state == "accepted" else item.state
    if item.valid_until and now > item.valid_until:
        return "expired"
    if item.valid_from and now < item.valid_from:
        return "not yet valid"
    return "in force" if item.in_force else "active"


def _anchors(decisions: dict[str, Card]) -> dict[str, str]:
    """Each decision's HTML id: its label if that is plain and its own, and else a hash."""
    owners: dict[str, str] = {}
    for id, card in reversed(decisions.items()):
        label = card.item.adr or ""
        if label in owners or not re.fullmatch(r"ADR-[0-9]+", label):
            label = f"decision-{hashlib.sha256(id.encode()).hexdigest()[:16]}"
        owners[label] = id
    return {id: label for label, id in owners.items()}
