"""Lets a person edit what waits, in their own editor."""

from mnema.sdk import Actor, MnemaError, Project, content, corrections, wording
from mnema.sdk.results import WriteResult
from mnema_features.decisions import editor
from mnema_features.mending import editing, proposals
from mnema_features.notes import notes, storing
from mnema_features.review import changes, promotion
from mnema_features.review.review import Case


def edit(project: Project, actor: Actor, case: Case) -> WriteResult:
    """Amend a decision, starting from any proposed text, or replace a note with a new version."""
    item, change = case
    if change:
        start, reason = changes.new_texts(change), change.fields.get("reason")
        result = editing.amend(project, actor, item.id, start, reason)
        proposals.settle(project, actor, change, "Taken, with edits")
        return result
    if item.kind == "decision":
        return editing.amend(project, actor, item.id)
    if "sealed" in item.flags:
        raise MnemaError(
            f"{wording.named(item)} is sealed, and an editor would keep a plain copy; "
            f"use `mnema memory TEXT --replaces {item.label}`"
        )
    with editor.editing_text(item.body) as edited:
        said = content("note", edited)
        if item.kind == "correction" and not corrections.parts(said):
            raise MnemaError("a correction keeps its three parts: Tried, Wrong because and Fix")
        note = storing.new_note(item.kind, said, item.title, item.about)
        held = dict.fromkeys((link.rel, link.target) for link in project.links(item.id))
        kept = [(rel, target) for rel, target in held if rel in promotion.CARRIED]
        stored = storing.store(project, actor, note, kept, item.scope, replaces=item.id)
    return notes.report(project, actor, stored)
