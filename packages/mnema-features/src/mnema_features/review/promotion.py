"""Copies a private or global note or skill, or a private decision, into the public tree."""

from mnema.sdk import (
    NOTES,
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    corrections,
    lookup,
    new_id,
    rels,
    text,
    wording,
)
from mnema.sdk.results import WriteResult, write_result
from mnema_features.decisions import LIVE_STATES, decisions, sharing
from mnema_features.notes import storing
from mnema_features.quarantine import causes
from mnema_features.skills import drafts, skills

CARRIED = (*storing.CARRIED, rels.VALID_FROM, rels.VALID_UNTIL)


def promote(project: Project, actor: Actor, name: str, accept: str | None = None) -> WriteResult:
    """Make a public copy of an item, with its cues or rules and nothing else of its past.

    With `accept`, which is a note, the copy of a proposed decision is accepted too.
    """
    with Transaction(project.require(), actor) as transaction:
        project.expect("public")
        item = lookup.find(project, name)
        if item.scope == "public":
            raise MnemaError(f"{wording.named(item)} is public already")
        if (item.kind, item.scope) == ("decision", "private") and item.state in LIVE_STATES:
            same, copy = None, sharing.share(transaction, item, accept)
        elif item.kind == "skill" and item.state not in ("rejected", "deprecated"):
            same = drafts.same_skill(project, "public", item.title, item.body)
            copy = same or drafts.public_copy(transaction, item)
        elif item.kind in NOTES and item.state == "active":
            same = storing.same_note(project, item._replace(scope="public"))
            copy = same or public_copy(transaction, item)
            # A global note still serves the person's other projects.
            if item.scope == "private":
                storing.replace(transaction, item, copy)
        else:
            what = f"the {item.kind} {wording.named(item)}"
            raise MnemaError(
                f"{what} is {item.state}; promote a standing note or skill, or a private decision"
            )
        if item.which and not same:
            transaction.credit(copy.id, item.which)
    named = f"{wording.named(copy)} (id {copy.id})"
    if same:
        return write_result(project, copy, f"Already public as {named}", created=False)
    notes = [f"With it goes {text.line(detail)}" for detail in details(project, copy)]
    if "sealed" in item.flags:
        notes.insert(0, "It was sealed, and is now in plain text for good.")
    notes += causes.notes(project, copy)
    summary = f"Promoted as {named}. Commit .mnema to share it."
    return write_result(project, copy, summary, notes + skills.next_step(copy))


def details(project: Project, item: Item) -> list[str]:
    """Whatever goes with an item's text if it is promoted or accepted."""
    said = [f"rule: {item.rule}"] if item.rule not in (None, item.title) else []
    if item.about not in (None, corrections.ANYWHERE):
        said.append(f"about: {item.about}")
    if item.alternatives:
        said.append(f"turned down: {item.alternatives}")
    links = project.links(item.id)
    said += [f"{link.rel}: {link.target}" for link in links if link.rel in storing.CARRIED]
    return said + decisions.effects(project, item)


def public_copy(transaction: Transaction, note: Item) -> Item:
    """Add a public copy of a note, with its cues and dates."""
    project, copy = transaction.project, note._replace(id=new_id(), scope="public")
    subject = project.item(note.about) if note.about else None
    if subject and subject.scope != "public":
        copy = copy._replace(about="this project")
    links = [(link.rel, link.target) for link in project.links(note.id) if link.rel in CARRIED]
    storing.draft(transaction, copy, list(dict.fromkeys(links)))
    if note.which:
        transaction.link("public", copy.id, rels.REVIEWED, "promoted")
    return copy
