"""An item's flags, such as reviewed or quarantined. They follow from who signed what."""

from collections.abc import Container, Sequence

from mnema.model import lint, rels
from mnema.model.items import Item, Link
from mnema.record.entry import Entry


def derived(
    item: Item, entries: Sequence[Entry], links: Sequence[Link], agents: Container[str]
) -> Item:
    """The item with its flags and dates. `entries` are its subject's; `agents` are agent keys."""
    if not (links or item.which or item.kind == "skill" or len(entries) > 1):
        return item
    # What was linked in the act that made the item is part of it, and stays if it is retracted.
    own = [entry for entry in entries if (entry.at, entry.who) == (item.at, item.who)]
    linked = (entry.payload for entry in own if entry.kind == "knowledge.linked")
    born = {payload["rel"]: payload["target"] for payload in linked}
    born |= {link.rel: link.target for link in links if (link.at, link.who) == (item.at, item.who)}
    reports = {(link.at, link.who) for link in links if link.rel == rels.EVALUATED}
    suppressions = {(link.at, link.who) for link in links if link.rel == rels.SUPPRESSED}
    adopted = {(entry.at, entry.who) for entry in entries if entry.payload.get("action") == "adopt"}
    reviewed = any(link.rel == rels.REVIEWED and not link.which for link in links)
    imported = rels.IMPORTED in born
    read = reviewed or (item.accepted_by and not item.accepted_by_agent and not imported)
    suspect = (item.which or imported) and not read
    texts = (item.text, item.alternatives, item.about) if suspect else ()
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
