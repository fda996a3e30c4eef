"""An item's flags, dates and rule. They follow from who signed what."""

from collections.abc import Container, Sequence

from mnema.model import lint, rels, rule_sentence
from mnema.model.items import Item, Link
from mnema.record.entry import Entry


def derived(
    item: Item, entries: Sequence[Entry], links: Sequence[Link], agents: Container[str]
) -> Item:
    """The item with all three. `entries` are its subject's; `agents` are agent keys."""
    if not (links or item.which or item.kind == "skill" or len(entries) > 1):
        return item
    own, born = _same_act(item, entries), born_with(item, entries, links)
    reports = {(link.at, link.who) for link in links if link.rel == rels.EVALUATED}
    suppressions = {(link.at, link.who) for link in links if link.rel == rels.SUPPRESSED}
    adopted = {(entry.at, entry.who) for entry in entries if entry.payload.get("action") == "adopt"}
    reviewed = any(link.rel == rels.REVIEWED and not link.which for link in links)
    imported = rels.IMPORTED in born
    read = reviewed or (item.accepted_by and not item.accepted_by_agent and not imported)
    suspect = (item.which or imported) and not read
    if item.kind == "decision":
        item = item._replace(rule=item.rule or rule_sentence.derived(item.title, item.body))
    texts = (item.text, item.alternatives, item.about, item.rule) if suspect else ()
    flags = {
        "attested": own and own[0].signer in agents,
        "imported": imported,
        "reviewed": reviewed,
        "quarantined": any(map(lint.injection_reason, filter(None, texts))),
        "unevaluated": item.kind == "skill" and item.in_force and not adopted & reports,
        "suppressed": suppressions & reports,
    }
    names = " ".join([*item.flags.split(), *(flag for flag, holds in flags.items() if holds)])
    return item._replace(
        flags=names, valid_from=born.get(rels.VALID_FROM), valid_until=born.get(rels.VALID_UNTIL)
    )


def born_with(item: Item, entries: Sequence[Entry], links: Sequence[Link]) -> dict[str, str]:
    """What was linked in the act that made the item. It is part of it, even once retracted."""
    linked = (one.payload for one in _same_act(item, entries) if one.kind == "knowledge.linked")
    born = {payload["rel"]: payload["target"] for payload in linked}
    return born | {one.rel: one.target for one in links if (one.at, one.who) == (item.at, item.who)}


def _same_act(item: Item, entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if (entry.at, entry.who) == (item.at, item.who)]
