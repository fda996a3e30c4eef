"""Moves an imported decision to the state that its document claims."""

from mnema.sdk import Item, Transaction, errors, rels
from mnema_features.adr import stamps
from mnema_features.adr.sources import Source
from mnema_features.decisions import LIVE_STATES, drafts
from mnema_features.history import amendments
from mnema_features.links import links

# By a document's status: the move that applies it, and the state that agrees with it.
MOVES = {"accepted": "accept", "rejected": "reject", "deprecated": "reject"}
STATES = {status: status for status in ("accepted", "rejected", "superseded")}
STATES["deprecated"] = "rejected"
ENDINGS = ("rejected", "deprecated", "superseded")


def apply_status(transaction: Transaction, source: Source, note: str) -> None:
    """Move a source's decision to the state that its document claims, or note why not."""
    item, document, successor = source.item, source.document, source.related.get("by")
    if not (item and document):
        return
    if item.state == "proposed" and source.action != "new":
        amended = amendments.of(transaction.project, item)
        if any(one.which and one.counts and one.field != "label" for one in amended):
            source.notes.append("An agent has amended it, so it stays proposed for `mnema review`.")
            return
    by = successor.item if successor else None
    if by and by.id != item.id and item.state in LIVE_STATES:
        if item.state == "accepted" and (why := _why_it_stays(transaction, source, item, by)):
            source.notes.append(why)
            return
        source.item = drafts.step(transaction, item, "supersede", note, by=by.id)
    elif item.state == "proposed" and document.status in MOVES:
        if document.status == "deprecated":
            note = f"{note} (The document says it is deprecated.)"
            source.notes.append("It is deprecated, which is recorded as rejected.")
        source.item = drafts.step(transaction, item, MOVES[document.status], note)
    elif item.state == "proposed" and document.status == "superseded":
        source.notes.append("Its successor is not recorded, so it stays proposed.")
    elif STATES.get(document.status or "", item.state) != item.state:
        source.notes.append(f"It says {document.status}, but {item.label} stays {item.state}.")
    if source.item is not item and source.action == "unchanged":
        source.action = "updated"


def apply_ending(transaction: Transaction, source: Source) -> None:
    """End a decision that has just been recorded, if the documents say that it is over."""
    item, document, successor = source.item, source.document, source.related.get("by")
    if not (item and document and (successor or document.status in ENDINGS)):
        return
    status = "superseded" if successor else document.status
    note = f"It was {status} before it was imported."
    if successor and successor.item and successor.item.id != item.id:
        try:
            source.item = drafts.step(transaction, item, "supersede", note, by=successor.item.id)
        except errors.PersonOnlyError:
            # Where agents may not supersede, they may still reject.
            pass
        else:
            return
    source.item = drafts.step(transaction, item, "reject", note)
    if status != "rejected":
        source.notes.append(f"It is {status}, which is recorded as rejected.")


def _why_it_stays(transaction: Transaction, source: Source, item: Item, by: Item) -> str | None:
    """Why a decision in force is not superseded, though the documents say so."""
    if waiting := _proposed_successor(source):
        return (
            f"Its successor {waiting.label} is only proposed, so it stays in force. Accept "
            "that, and import this again."
        )
    stamp = stamps.stored(transaction.project.tree(item.scope), item.id)
    stated = [
        *(stamp.governs if stamp else ()),
        *(source.document.governs if source.document else ()),
    ]
    imported = {(rels.GOVERNS, address) for address in stated}
    held = {(link.rel, link.target) for link in links.rule_links(transaction.project, item)}
    if held - imported:
        return (
            "It has addresses, so it stays in force. To hand them over: mnema decision "
            f"supersede {item.label} {by.label} --carry --reason WHY"
        )
    return None


def _proposed_successor(source: Source) -> Item | None:
    """The decision at the end of a source's line of successors, if it is only proposed."""
    successor, seen = source.related.get("by"), {source}
    while successor and successor not in seen and successor.item and successor.item.superseded_by:
        seen.add(successor)
        successor = successor.related.get("by")
    item = successor.item if successor else None
    return item if item and item.state == "proposed" else None
