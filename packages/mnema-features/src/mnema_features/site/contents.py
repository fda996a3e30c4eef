"""What the page lists, folded from one tree's signed events."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from mnema.model.fold import FAMILY
from mnema.sdk import NOTES, SWITCHED_BY, Entry, Fold, Item, Registry, Terms, rules, text
from mnema_features.companions import CHANGES_WITH
from mnema_features.integrity.remarks import MemoryHistory
from mnema_features.site.anchors import Anchors, anchors
from mnema_features.site.cards import Binding, Card, card


class Wording(NamedTuple):
    """How the page shows and applies a rule's relation.

    `about` is "path", "companion", "content", "command", "text" for a guard with no address, or
    "other". One that `needs_plugin` is narrowed by code, which the page does not have.
    """

    before: str
    after: str
    verdict: str
    channel: str | None
    has_terms: bool
    about: str
    needs_plugin: bool


class Rule(NamedTuple):
    """A row of the list of rules."""

    item: Item
    binding: Binding


class Contents(NamedTuple):
    """All that the page lists, newest first.

    `replaced` are each successor's predecessors, `agents` are agents' keys, and `off` the channels
    that are switched off.
    """

    now: str
    registry: Registry
    relations: dict[str, Wording]
    decisions: dict[str, Card]
    anchors: Anchors
    replaced: dict[str | None, list[Item]]
    rules: list[Rule]
    notes: list[Card]
    agents: set[str]
    off: set[str]


def fold(entries: Sequence[Entry], registry: Registry) -> Contents:
    """What a tree's entries add up to, as of this second."""
    now = time.strftime("%Y-%m-%dT%H:%M:%S.999Z", time.gmtime())
    relations = {rel: _wording(registry, rel) for rel in registry.rule_rels()}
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
        cards += (card(item, own, folded, agents, registry, now) for item in folded.items)
    replaced: dict[str | None, list[Item]] = {}
    for one in cards:
        replaced.setdefault(one.item.superseded_by, []).append(one.item)
    cards.sort(key=lambda one: one.claimed or one.item.at)
    in_force = (one for one in cards if one.standing == "in force")
    listed = [Rule(one.item, binding) for one in in_force for binding in one.bindings]
    strictness = {rel: rules.VERDICTS.index(wording.verdict) for rel, wording in relations.items()}
    listed.sort(key=lambda rule: (strictness[rule.binding.rel], *rule.binding[:2]))
    cards.reverse()
    decisions = {one.item.id: one for one in cards if one.item.kind == "decision"}
    notes = [one for one in cards if one.item.kind in NOTES and one.standing != "retracted"]
    fragments = anchors(decisions.values())
    return Contents(
        now, registry, relations, decisions, fragments, replaced, listed, notes, agents, off
    )


def _wording(registry: Registry, rel: str) -> Wording:
    effect = text.line(registry.effect(rel, Terms("{}"))).replace("`{}`", "{}")
    before, _, after = map(str.strip, (effect[:1].upper() + effect[1:]).partition("{}"))
    relation, about = registry.relation(rel), "other"
    if relation.name == CHANGES_WITH:
        about = "companion"
    elif rel in (*registry.address_rels(), *registry.guard_rels("content", "command", "text")):
        about = relation.target
    channel, has_terms = SWITCHED_BY.get(relation.verdict), registry.terms(rel, "") is None
    return Wording(before, after, relation.verdict, channel, has_terms, about, bool(relation.match))
