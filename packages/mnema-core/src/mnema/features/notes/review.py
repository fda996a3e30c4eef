"""A person's say over what agents wrote: keeping, discarding and promoting."""

from mnema import text
from mnema.errors import MnemaError
from mnema.features import decisions
from mnema.features.learning import skills
from mnema.features.notes import writing
from mnema.features.notes.likeness import same
from mnema.features.written import Written, named
from mnema.index.tree import marks
from mnema.model import corrections
from mnema.model.items import NOTES, REVIEWED, VALID_FROM, VALID_UNTIL, Item
from mnema.project import lookup, serving
from mnema.project.act import Act, new_id
from mnema.project.actor import Actor
from mnema.project.trees import Project

NOTE = "Decided in `mnema review`."
CARRIED = (*writing.CARRIED, VALID_FROM, VALID_UNTIL)


def waiting(project: Project) -> list[Item]:
    """Quarantined text, then proposals, then the private notes that no person has looked at."""
    unseen = f"kind IN ({marks(NOTES)}) AND state = 'active' AND flags NOT LIKE '%reviewed%'"
    open = "kind IN ('decision', 'skill') AND state IN ('proposed', 'reviewed')"
    proposed = [
        e for tree in project.require().trees("public", "private") for e in tree.items(open)
    ]
    notes = [e for tree in project.trees("private") for e in tree.items(unseen, *NOTES)]
    return list(dict.fromkeys([*serving.quarantined(project), *proposed, *notes]))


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


def must_be_person(actor: Actor) -> None:
    actor.must_be_person("Reviewing", "mnema review")


def decide(project: Project, actor: Actor, item: Item, choice: str) -> Written:
    must_be_person(actor)
    if choice == "promote":
        return promote(project, actor, item.id)
    if choice == "discard":
        return writing.retract(project, actor, item.id, NOTE)
    if choice == "keep" or (choice == "accept" and "quarantined" in item.flags):
        with project.act(actor) as act:
            act.link(item.scope, item.id, REVIEWED, "kept")
    if choice == "keep":
        return Written.of(item, f"Kept {named(item)}")
    if item.kind == "decision":
        return decisions.move(project, actor, choice, [item.id], NOTE)[0]
    if choice == "accept" and item.state == "proposed":
        skills.move(project, actor, "review", item.id, NOTE)
    return skills.move(project, actor, "adopt" if choice == "accept" else choice, item.id, NOTE)


def promote(project: Project, actor: Actor, name: str) -> Written:
    """Copy a note or skill into the public tree, with its cues and nothing else of its past."""
    actor.must_be_person("Promoting", f"mnema promote {name}")
    with project.require().act(actor) as act:
        item = lookup.find(project, name)
        if item.scope == "public":
            raise MnemaError(f"{named(item)} is public already")
        if item.kind == "skill" and item.state not in ("rejected", "deprecated"):
            twin = skills.same(project, "public", item.title, item.body)
            copy = twin or skills.promoted(act, item)
        elif item.kind in NOTES and item.state == "active":
            twin = same(project, item._replace(scope="public"))
            copy = twin or _copy(act, item)
            # A global note still serves the person's other projects.
            if item.scope == "private":
                writing.replace(act, item, copy)
        else:
            raise MnemaError(
                f"the {item.kind} {named(item)} is {item.state}; promote a standing note or skill"
            )
        if item.which and not twin:
            act.credit(copy.id, item.which)
    if twin:
        return Written.of(twin, f"Already public as {named(twin)} (id {twin.id})", False)
    notes = ["It was sealed, and is now in plain text for good."] * ("sealed" in item.flags)
    notes += [f"With it goes {text.line(each)}" for each in details(project, copy)]
    said = f"Promoted as {named(copy)} (id {copy.id}). Commit .mnema to share it."
    return Written.of(copy, said, notes=notes + skills.hint(copy))


def _copy(act: Act, note: Item) -> Item:
    links = [(e.rel, e.target) for e in act.project.links(note.id) if e.rel in CARRIED]
    copy = note._replace(id=new_id(), scope="public")
    if note.about and (subject := act.project.item(note.about)) and subject.scope != "public":
        copy = copy._replace(about="this project")
    writing.draft(act, copy, list(dict.fromkeys(links)))
    if note.which:
        act.link("public", copy.id, REVIEWED, "promoted")
    return copy
