"""A person's say over what agents wrote: keeping, discarding and promoting."""

from mnema.sdk import (
    NOTES,
    PENDING,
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
    visibility,
    wording,
)
from mnema.sdk.results import WriteResult
from mnema_features.decisions import decisions
from mnema_features.notes import writing
from mnema_features.recall.similarity import same
from mnema_features.skills import skills

NOTE = "Decided in `mnema review`."
CARRIED = (*writing.CARRIED, rels.VALID_FROM, rels.VALID_UNTIL)


def waiting(project: Project) -> list[Item]:
    """Quarantined text, then proposals, then the private notes that no person has looked at."""
    trees = project.require().trees("public", "private")
    proposed = [
        item for tree in trees for item in tree.items(kind=("decision", "skill"), state=PENDING)
    ]
    notes = [
        note
        for tree in project.trees("private")
        for note in tree.items(kind=NOTES, state="active", without_flag="reviewed")
    ]
    return list(dict.fromkeys([*visibility.quarantined(project), *proposed, *notes]))


def choices(item: Item) -> tuple[str, ...]:
    if item.kind in NOTES:
        return ("keep", "discard") + ("promote",) * (item.scope != "public")
    return ("accept", "reject") if item.state in ("proposed", "reviewed") else ("keep",)


def details(project: Project, item: Item) -> list[str]:
    """Whatever goes with an item's text if it is promoted or accepted."""
    said = [f"about: {item.about}"] * (item.about not in (None, corrections.ANYWHERE))
    said += [f"turned down: {item.alternatives}"] * bool(item.alternatives)
    said += [f"{e.rel}: {e.target}" for e in project.links(item.id) if e.rel in writing.CARRIED]
    return said + decisions.effects(project, item)


def decide(project: Project, actor: Actor, item: Item, choice: str) -> WriteResult:
    if choice == "promote":
        return promote(project, actor, item.id)
    if choice == "discard":
        return writing.retract(project, actor, item.id, NOTE)
    if choice == "keep" or (choice == "accept" and "quarantined" in item.flags):
        with Transaction(project, actor) as transaction:
            transaction.link(item.scope, item.id, rels.REVIEWED, "kept")
    if choice == "keep":
        return WriteResult.of(item, f"Kept {wording.named(item)}")
    if item.kind == "decision":
        return decisions.move(project, actor, choice, [item.id], NOTE)[0]
    if choice == "accept" and item.state == "proposed":
        skills.move(project, actor, "review", item.id, NOTE)
    return skills.move(project, actor, "adopt" if choice == "accept" else choice, item.id, NOTE)


def promote(project: Project, actor: Actor, name: str) -> WriteResult:
    """Copy a note or skill into the public tree, with its cues and nothing else of its past."""
    with Transaction(project.require(), actor) as transaction:
        item = lookup.find(project, name)
        if item.scope == "public":
            raise MnemaError(f"{wording.named(item)} is public already")
        if item.kind == "skill" and item.state not in ("rejected", "deprecated"):
            twin = skills.same(project, "public", item.title, item.body)
            copy = twin or skills.promoted(transaction, item)
        elif item.kind in NOTES and item.state == "active":
            twin = same(project, item._replace(scope="public"))
            copy = twin or _copy(transaction, item)
            # A global note still serves the person's other projects.
            if item.scope == "private":
                writing.replace(transaction, item, copy)
        else:
            raise MnemaError(
                f"the {item.kind} {wording.named(item)} is {item.state}; promote a standing note or skill"
            )
        if item.which and not twin:
            transaction.credit(copy.id, item.which)
    if twin:
        return WriteResult.of(
            twin, f"Already public as {wording.named(twin)} (id {twin.id})", False
        )
    notes = ["It was sealed, and is now in plain text for good."] * ("sealed" in item.flags)
    notes += [f"With it goes {text.line(each)}" for each in details(project, copy)]
    said = f"Promoted as {wording.named(copy)} (id {copy.id}). Commit .mnema to share it."
    return WriteResult.of(copy, said, notes=notes + skills.hint(copy))


def _copy(transaction: Transaction, note: Item) -> Item:
    links = [(e.rel, e.target) for e in transaction.project.links(note.id) if e.rel in CARRIED]
    copy = note._replace(id=new_id(), scope="public")
    if (
        note.about
        and (subject := transaction.project.item(note.about))
        and subject.scope != "public"
    ):
        copy = copy._replace(about="this project")
    writing.draft(transaction, copy, list(dict.fromkeys(links)))
    if note.which:
        transaction.link("public", copy.id, rels.REVIEWED, "promoted")
    return copy
