"""Adding, replacing, retracting and forgetting notes."""

from collections.abc import Sequence

from mnema.sdk import (
    NOTES,
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    lint,
    lookup,
    new_id,
    purge_indexes,
    rels,
    seals,
    text_checks,
    visibility,
    wording,
)
from mnema.sdk.results import WriteResult
from mnema_features.canaries import watching
from mnema_features.keys.people import person
from mnema_features.recall import CUES, TYPE
from mnema_features.recall.cues import Cues, Pair

# Base64 makes sealed text a third longer, and it too must fit in a text field.
MAX_SEALED = text_checks.MAX_TEXT * 5 // 8
CARRIED = (*CUES, rels.TAG, TYPE)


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
) -> WriteResult:
    note = blank("memory", content("note", said))
    return add(project, actor, note, cues.links(project, cwd), scope, replaces, sealed)


def cued_memory(
    project: Project, actor: Actor, said: str, recall: Sequence[str], at: Sequence[str], scope: str
) -> WriteResult:
    """`memory`, as the library calls it."""
    return memory(project, actor, said, Cues(recall, at), scope=scope, cwd=project.root)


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
) -> WriteResult:
    subject = content("subject", about)
    if len(known := lookup.matches(project.require_verified(), subject)) == 1 and len(subject) > 4:
        public = (scope or (replaces and find(project, replaces).scope)) == "public"
        if public and known[0].scope != "public":
            raise MnemaError(
                f"{wording.named(known[0])} is {known[0].scope}, and a public note would expose it"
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
) -> WriteResult:
    """The same text again returns the existing note. A similar one is pointed out, never merged."""
    from mnema_features.recall.similarity import alike, same

    old = find(project, replaces) if replaces else None
    scope = scope or (old.scope if old else "private")
    if scope == "public":
        actor.must_be_person("Putting a note in the public tree", "mnema promote ID")
    if old and old.scope == "public":
        actor.must_be_person("Replacing a public note", f"mnema memory TEXT --replaces {old.label}")
    project.expect(scope)
    note = note._replace(scope=scope)
    with Transaction(project, actor) as transaction:
        twin = None if old else same(project, note, sealed)
        similar = [each for each in alike(project, note) if each not in (old, twin)]
        if twin:
            held = [(each.rel, each.target) for each in project.links(twin.id)]
            if _extend(transaction, twin, [pair for pair in links if pair not in held]):
                return WriteResult.of(
                    twin, f"Already noted as {wording.named(twin)} ({scope}, id {twin.id})", False
                )
            old, links = twin, list(dict.fromkeys([*(e for e in held if e[0] in CARRIED), *links]))
        draft(transaction, note, links, sealed or bool(old and "sealed" in old.flags))
        if old:
            replace(transaction, find(project, old.id), note)
    lost = ", which is retracted for the whole team" * bool(old and old.scope == "public" != scope)
    notes = [f"It replaces {wording.named(old)}{lost}."] if old else []
    notes += [
        f"This looks like {wording.named(e)}. To replace that instead, use --replaces {e.label}."
        for e in similar[:2]
    ]
    if not old and not any(rel in CUES for rel, _ in links):
        notes.append("It has no cue, so only a close match brings it back; see --recall.")
    suspect = actor.which or any(rel == rels.IMPORTED for rel, _ in links)
    if suspect and (tripped := lint.injection_reason(note.text)):
        notes.append(f"It holds {tripped}, so it is quarantined until a person reviews it.")
    return WriteResult.of(note, f"Noted {wording.named(note)} ({scope}, id {note.id})", notes=notes)


def blank(kind: str, said: str) -> Item:
    return Item(new_id(), kind, "active", False, "", said, "", "")


def draft(
    transaction: Transaction, note: Item, links: Sequence[Pair], sealed: bool = False
) -> None:
    text_checks.screen_note([note.title, note.body, note.about, *(target for _, target in links)])
    if sealed:
        if len((note.body + str(links)).encode()) > MAX_SEALED:
            raise MnemaError("the note is over the limit of 40 KiB for a sealed one; shorten it")
        box = seals.seal(note.id, {"text": note.body, "links": links})
        transaction.add(note.scope, "memory.captured", note.id, {"content": box})
        return
    if note.kind == "memory":
        transaction.add(note.scope, "memory.captured", note.id, {"content": note.body})
    else:
        payload = {"about": note.about, "topic": note.title, "text": note.body}
        transaction.add(note.scope, "observation.recorded", note.id, payload)
    for rel, target in links:
        transaction.link(note.scope, note.id, rel, target)


def replace(transaction: Transaction, old: Item, new: Item) -> None:
    """The pointer is kept in the narrower tree, so that the public one names nothing private."""
    scope = new.scope if old.scope == "public" else old.scope
    _retract(transaction, old, f"Replaced by {new.id}" if scope == old.scope else "Replaced")
    transaction.link(scope, new.id, rels.REPLACES, old.id)


def retract(project: Project, actor: Actor, name: str, reason: str) -> WriteResult:
    with Transaction(project, actor) as transaction:
        note = find(project, name)
        _retract(transaction, note, content("reason", reason))
    kept = "Its text stays in the log." + " `mnema forget` destroys it." * ("sealed" in note.flags)
    return WriteResult.of(
        note._replace(state="retracted"), f"Retracted {wording.named(note)}", notes=[kept]
    )


def forget(project: Project, actor: Actor, name: str) -> WriteResult:
    """Destroy the keys of a sealed note and its earlier versions, and the indexes with them."""
    with Transaction(project, actor) as transaction:
        note = find(project, name)
        if "sealed" not in note.flags:
            raise MnemaError(
                f"{wording.named(note)} was not sealed, so its text is in the log for good; "
                f"`mnema retract {note.label} --reason WHY` stops it from being served"
            )
        if not note.which:
            actor.must_be_person("Destroying a person's note", f"mnema forget {note.label}")
        if note.state != "retracted":
            _retract(transaction, note, "Forgotten")
        successor = visibility.current(project, note)
        versions = _versions(project, note)
    project.close()
    for each in versions:
        seals.destroy(each.id)
        purge_indexes(each.id)
    project.refresh()
    plain = [
        f"It replaced {e.label}, which was not sealed and stays."
        for e in versions
        if "sealed" not in e.flags
    ]
    if successor and successor.id != note.id:
        plain.append(f"Its {successor.scope} successor, {successor.label}, stays.")
    return WriteResult.of(
        note._replace(state="retracted"), f"Forgot {note.label}: its key is destroyed.", notes=plain
    )


def find(project: Project, name: str) -> Item:
    item = lookup.find(project, name)
    if item.kind not in NOTES:
        raise MnemaError(f"{wording.named(item)} is a {item.kind}, not a note")
    return item


def _extend(transaction: Transaction, note: Item, links: Sequence[Pair]) -> bool:
    """Give an existing note more links. False for sealed cues and dates, which need a new note."""
    if links and (
        "sealed" in note.flags
        or any(rel in (rels.VALID_FROM, rels.VALID_UNTIL) for rel, _ in links)
    ):
        return False
    text_checks.screen_note([target for _, target in links])
    for rel, target in links:
        transaction.link(note.scope, note.id, rel, target)
    return True


def _versions(project: Project, note: Item) -> list[Item]:
    """A note and all that it replaced."""
    found = [note]
    for each in found:
        older = (
            project.item(link.target)
            for link in project.links(each.id)
            if link.rel == rels.REPLACES
        )
        found += [one for one in older if one and one not in found]
    return found


def _retract(transaction: Transaction, note: Item, reason: str) -> None:
    if note.state == "retracted":
        raise MnemaError(f"{wording.named(note)} is already retracted")
    if not transaction.owns(note.scope, note.who):
        owner = person(note.who, transaction.project)
        raise MnemaError(
            f"{wording.named(note)} belongs to {owner}, who alone can retract or replace it"
        )
    if watching.watched(transaction.project, note):
        transaction.actor.must_be_person(
            "Withdrawing a note that has a canary", f"mnema retract {note.label} --reason WHY"
        )
    transaction.add(note.scope, "note.retracted", note.id, {"reason": reason})
