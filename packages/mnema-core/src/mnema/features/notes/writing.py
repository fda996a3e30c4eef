"""Adding, replacing, retracting and forgetting notes."""

from collections.abc import Sequence

from mnema.errors import MnemaError
from mnema.features.notes.cues import Cues, Pair
from mnema.features.written import Written, named, person
from mnema.index import database
from mnema.model import lint
from mnema.model.items import (
    CUES,
    IMPORTED,
    NOTES,
    REPLACES,
    TAG,
    TYPE,
    VALID_FROM,
    VALID_UNTIL,
    Item,
)
from mnema.project import lookup, serving
from mnema.project.act import Act, new_id
from mnema.project.actor import Actor
from mnema.project.screen import MAX_TEXT, content, screen_note
from mnema.project.trees import Project
from mnema.record import seals

# Base64 makes sealed text a third longer, and it too must fit in a text field.
MAX_SEALED = MAX_TEXT * 5 // 8
CARRIED = (*CUES, TAG, TYPE)


def memory(
    project: Project,
    actor: Actor,
    said: str | None,
    cues: Cues,
    *,
    scope: str | None = None,
    replaces: str | None = None,
    sealed: bool = False,
    cwd: str = ".",
) -> Written:
    note = blank("memory", content("note", said))
    return add(project, actor, note, cues.links(project, cwd), scope, replaces, sealed)


def observe(
    project: Project,
    actor: Actor,
    about: str,
    topic: str,
    said: str | None,
    cues: Cues,
    *,
    scope: str | None = None,
    replaces: str | None = None,
    cwd: str = ".",
) -> Written:
    subject = content("subject", about)
    if len(known := lookup.matches(project.sound(), subject)) == 1 and len(subject) > 4:
        public = (scope or (replaces and find(project, replaces).scope)) == "public"
        if public and known[0].scope != "public":
            raise MnemaError(
                f"{named(known[0])} is {known[0].scope}, and a public note would expose it"
            )
        subject = known[0].id
    note = blank("observation", content("text", said))._replace(
        title=content("topic", topic), about=subject
    )
    return add(project, actor, note, cues.links(project, cwd), scope, replaces)


def add(
    project: Project,
    actor: Actor,
    note: Item,
    links: Sequence[Pair],
    scope: str | None,
    replaces: str | None = None,
    sealed: bool = False,
) -> Written:
    """The same text again returns the existing note. A similar one is pointed out, never merged."""
    from mnema.features.notes.likeness import alike, same

    old = find(project, replaces) if replaces else None
    scope = scope or (old.scope if old else "private")
    if scope == "public":
        actor.must_be_person("Putting a note in the public tree", "mnema promote ID")
    if old and old.scope == "public":
        actor.must_be_person("Replacing a public note", f"mnema memory TEXT --replaces {old.label}")
    project.expect(scope)
    note = note._replace(scope=scope)
    with project.act(actor) as act:
        twin = None if old else same(project, note, sealed)
        similar = [each for each in alike(project, note) if each not in (old, twin)]
        if twin:
            held = [(each.rel, each.target) for each in project.links(twin.id)]
            if _extend(act, twin, [pair for pair in links if pair not in held]):
                return Written.of(
                    twin, f"Already noted as {named(twin)} ({scope}, id {twin.id})", False
                )
            old, links = twin, list(dict.fromkeys([*(e for e in held if e[0] in CARRIED), *links]))
        draft(act, note, links, sealed or bool(old and "sealed" in old.flags))
        if old:
            replace(act, find(project, old.id), note)
    lost = ", which is retracted for the whole team" * bool(old and old.scope == "public" != scope)
    notes = [f"It replaces {named(old)}{lost}."] if old else []
    notes += [
        f"This looks like {named(e)}. To replace that instead, use --replaces {e.label}."
        for e in similar[:2]
    ]
    if not old and not any(rel in CUES for rel, _ in links):
        notes.append("It has no cue, so only a close match brings it back; see --recall.")
    suspect = actor.which or any(rel == IMPORTED for rel, _ in links)
    if suspect and (tripped := lint.trips(note.text)):
        notes.append(f"It holds {tripped}, so it is quarantined until a person reviews it.")
    return Written.of(note, f"Noted {named(note)} ({scope}, id {note.id})", notes=notes)


def blank(kind: str, said: str) -> Item:
    return Item(new_id(), kind, "active", False, "", said, "", "")


def draft(act: Act, note: Item, links: Sequence[Pair], sealed: bool = False) -> None:
    screen_note([note.title, note.body, note.about, *(target for _, target in links)])
    if sealed:
        if len((note.body + str(links)).encode()) > MAX_SEALED:
            raise MnemaError("the note is over the limit of 40 KiB for a sealed one; shorten it")
        box = seals.seal(note.id, {"text": note.body, "links": links})
        act.add(note.scope, "memory.captured", note.id, {"content": box})
        return
    if note.kind == "memory":
        act.add(note.scope, "memory.captured", note.id, {"content": note.body})
    else:
        payload = {"about": note.about, "topic": note.title, "text": note.body}
        act.add(note.scope, "observation.recorded", note.id, payload)
    for rel, target in links:
        act.link(note.scope, note.id, rel, target)


def replace(act: Act, old: Item, new: Item) -> None:
    """The pointer is kept in the narrower tree, so that the public one names nothing private."""
    scope = new.scope if old.scope == "public" else old.scope
    _retract(act, old, f"Replaced by {new.id}" if scope == old.scope else "Replaced")
    act.link(scope, new.id, REPLACES, old.id)


def retract(project: Project, actor: Actor, name: str, reason: str) -> Written:
    with project.act(actor) as act:
        note = find(project, name)
        _retract(act, note, content("reason", reason))
    kept = "Its text stays in the log." + " `mnema forget` destroys it." * ("sealed" in note.flags)
    return Written.of(note._replace(state="retracted"), f"Retracted {named(note)}", notes=[kept])


def forget(project: Project, actor: Actor, name: str) -> Written:
    """Destroy the keys of a sealed note and its earlier versions, and the indexes with them."""
    with project.act(actor) as act:
        note = find(project, name)
        if "sealed" not in note.flags:
            raise MnemaError(
                f"{named(note)} was not sealed, so its text is in the log for good; "
                f"`mnema retract {note.label} --reason WHY` stops it from being served"
            )
        if not note.which:
            actor.must_be_person("Destroying a person's note", f"mnema forget {note.label}")
        if note.state != "retracted":
            _retract(act, note, "Forgotten")
        successor = serving.current(project, note)
        versions = _versions(project, note)
    project.close()
    for each in versions:
        seals.destroy(each.id)
        database.purge(each.id)
    project.refresh()
    plain = [
        f"It replaced {e.label}, which was not sealed and stays."
        for e in versions
        if "sealed" not in e.flags
    ]
    if successor and successor.id != note.id:
        plain.append(f"Its {successor.scope} successor, {successor.label}, stays.")
    return Written.of(
        note._replace(state="retracted"), f"Forgot {note.label}: its key is destroyed.", notes=plain
    )


def find(project: Project, name: str) -> Item:
    item = lookup.find(project, name)
    if item.kind not in NOTES:
        raise MnemaError(f"{named(item)} is a {item.kind}, not a note")
    return item


def _extend(act: Act, note: Item, links: Sequence[Pair]) -> bool:
    """Give an existing note more links. False for sealed cues and dates, which need a new note."""
    if links and (
        "sealed" in note.flags or any(rel in (VALID_FROM, VALID_UNTIL) for rel, _ in links)
    ):
        return False
    screen_note([target for _, target in links])
    for rel, target in links:
        act.link(note.scope, note.id, rel, target)
    return True


def _versions(project: Project, note: Item) -> list[Item]:
    """A note and all that it replaced."""
    found = [note]
    for each in found:
        older = (
            project.item(link.target) for link in project.links(each.id) if link.rel == REPLACES
        )
        found += [one for one in older if one and one not in found]
    return found


def _retract(act: Act, note: Item, reason: str) -> None:
    if note.state == "retracted":
        raise MnemaError(f"{named(note)} is already retracted")
    if not act.owns(note.scope, note.who):
        owner = person(note.who, act.project)
        raise MnemaError(f"{named(note)} belongs to {owner}, who alone can retract or replace it")
    if serving.watched(act.project, note):
        act.actor.must_be_person(
            "Withdrawing a note that has a canary", f"mnema retract {note.label} --reason WHY"
        )
    act.add(note.scope, "note.retracted", note.id, {"reason": reason})
