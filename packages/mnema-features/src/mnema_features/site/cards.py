"""One item as the page shows it: its standing, rules, cues, origin and history."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from mnema.model import amendments, moves, standing
from mnema.sdk import Entry, Fold, Item, Link, Registry, Terms, rels, seals
from mnema_features.adr import CLAIMS_DATE
from mnema_features.companions import CHANGES_WITH
from mnema_features.links.stored import without_twins
from mnema_features.recall import AT, BEFORE

# ASCII words, and single letters of other scripts, so that the page splits a text alike.
WORD = re.compile("[A-Za-z0-9]+|[\u00c0-\u1fff\u3040-\ud7ff]")
FIELD_NAMES = {
    "title": "title",
    "body": "reasons",
    "rule": "rule",
    "alternatives": "alternatives",
    "adr": "label",
}


class Binding(NamedTuple):
    """A rule's link. `which` is set if only agents made it. `sides` go with a companion."""

    rel: str
    target: str
    terms: Terms
    which: str | None
    sides: Sequence[str] = ()


class Step(NamedTuple):
    """A move with its successor, or one act's amendments: each field, and what it was before."""

    what: str
    entry: Entry
    said: str | None = None
    by: str | None = None
    changes: Sequence[tuple[str, str | None]] = ()


class Card(NamedTuple):
    """An item as listed.

    `labels` are all that it has held. `source` is the file that it was imported from, and `claimed`
    that file's date. `drawn` stands in for a rule that nobody stated.
    """

    item: Item
    standing: str
    steps: Sequence[Step] = ()
    bindings: Sequence[Binding] = ()
    tags: Sequence[str] = ()
    paths: Sequence[str] = ()
    commands: Sequence[str] = ()
    labels: Sequence[str] = ()
    source: str | None = None
    claimed: str | None = None
    drawn: str | None = None


def card(
    item: Item,
    own: Sequence[Entry],
    folded: Fold,
    agents: Container[str],
    registry: Registry,
    now: str,
) -> Card:
    """The card of one of a fold's items. `own` are its subject's entries."""
    derived = standing.derived(item, own, folded.links, agents)
    item = derived._replace(rule=item.rule)
    if item.kind == "memory" and item.state == "active" and item.body.startswith(seals.PREFIX):
        return Card(item._replace(body="", valid_from=None, valid_until=None), "sealed")

    def targets(rel: str) -> list[str]:
        return list(dict.fromkeys(link.target for link in folded.links if link.rel == rel))

    made = Card(item, _standing(item, now), bindings=_bindings(folded.links, registry))
    made = made._replace(tags=targets(rels.TAG), paths=targets(AT), commands=targets(BEFORE))
    if item.kind != "decision":
        return made
    born, steps = standing.born_with(item, own, folded.links), _steps(item, own, folded)
    held = [was for step in steps for field, was in step.changes if field == "label"]
    # A sync may have followed the file to another place or date.
    born |= {link.rel: link.target for link in folded.links if link.rel in born}
    claimed = born.get(CLAIMS_DATE, "")
    return made._replace(
        steps=steps,
        labels=list(dict.fromkeys(filter(None, [*held, item.adr]))),
        source=born.get(rels.IMPORTED),
        claimed=claimed if re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", claimed) else None,
        drawn=None if item.rule else _drawn(item, derived.rule),
    )


def _standing(item: Item, now: str) -> str:
    if not item.in_force and item.state != "active":
        return "not in force" if item.state == "accepted" else item.state
    if item.valid_until and now > item.valid_until:
        return "expired"
    if item.valid_from and now < item.valid_from:
        return "not yet valid"
    return "in force" if item.in_force else "active"


def _bindings(links: Sequence[Link], registry: Registry) -> list[Binding]:
    makers: dict[tuple[str, str], list[str | None]] = {}
    for link in without_twins(links):
        makers.setdefault((link.rel, link.target), []).append(link.which)
    found = [
        Binding(
            rel, target, registry.terms(rel, target) or Terms(target), by[0] if all(by) else None
        )
        for name in (registry.rule_rels() if makers else ())
        for (rel, target), by in makers.items()
        if rel == name
    ]
    companions = [one for one in found if registry.relation(one.rel).name == CHANGES_WITH]
    addressed = [one for one in found if companions and one.rel in registry.address_rels()]

    def with_sides(companion: Binding) -> Binding:
        others = (one.terms.target for one in addressed or companions if one is not companion)
        return companion._replace(sides=list(dict.fromkeys(others)))

    return [with_sides(one) if one in companions else one for one in found]


def _steps(item: Item, own: Sequence[Entry], folded: Fold) -> list[Step]:
    """What became of a decision after its birth."""
    fields, steps = _as_recorded(item, own), list[Step]()
    applied = [move for move in folded.applied if move.kind == "decision.transitioned"]
    counted = {entry.hash for entry in (*applied[1:], *folded.amendments)}
    reasons = {
        _act(entry): entry.payload["target"]
        for entry in own
        if entry.kind == "knowledge.linked" and entry.payload["rel"] == rels.AMENDED_BECAUSE
    }
    for entry in (entry for entry in own if entry.hash in counted):
        if change := amendments.change(entry):
            field, new = change
            what = "renumbered" if field == "adr" else "amended"
            if not (steps and steps[-1].what == what and _act(steps[-1].entry) == _act(entry)):
                steps.append(Step(what, entry, reasons.get(_act(entry))))
            changes = *steps[-1].changes, (FIELD_NAMES[field], fields[field])
            steps[-1], fields[field] = steps[-1]._replace(changes=changes), new
            continue
        action, by = entry.payload["action"], entry.payload.get("by")
        what = {"restore": "restored", "reopen": "reopened"}.get(action, entry.payload["to"])
        if by == moves.stand_in(item.id):
            what, by = moves.RETIRED, None
        said = entry.payload["fields"][moves.MOVES["decision"][action].needs]
        steps.append(Step(what, entry, said, by))
    return steps


def _act(entry: Entry) -> tuple[str, str, str | None]:
    return entry.at, entry.who, entry.which


def _as_recorded(item: Item, own: Sequence[Entry]) -> dict[str, str | None]:
    act = [entry for entry in own if (entry.at, entry.who) == (item.at, item.who)]
    text = next((entry for entry in act if entry.kind == "decision.recorded"), None)
    get = text.payload.get if text else dict[str, str]().get
    fields = {name: get(name) for name in ("title", "alternatives", "adr")}
    return fields | {"body": get("rationale"), "rule": amendments.recorded_rule(act[0], act)}


def _drawn(item: Item, sentence: str | None) -> str | None:
    """A derived rule, if it adds to the title and the page can find its words in order."""
    if not sentence or sentence == item.title:
        return None
    held = iter(WORD.findall(f"{item.title} We decided {item.body}"))
    return sentence if all(word in held for word in WORD.findall(sentence)) else None
