"""Links: how a rule gets its addresses, and how entries point at each other."""

import os
from collections.abc import Iterable

from attrs import evolve

from mnema.plugin import Relation
from mnema.sdk import (
    NOTES,
    SCOPES,
    Actor,
    Item,
    Link,
    MnemaError,
    Project,
    Transaction,
    content,
    listing,
    load,
    lookup,
    paths,
    rels,
    text,
    text_checks,
    wording,
)
from mnema.sdk.addresses import addresses
from mnema.sdk.results import WriteResult
from mnema_features.canaries import watching
from mnema_features.keys.people import person
from mnema_features.links.permissions import check_link, check_unlink, command
from mnema_features.recall import CUES


def link(
    project: Project,
    actor: Actor,
    subject: str,
    target: str,
    rel: str,
    cwd: str,
    scope: str | None = None,
) -> WriteResult:
    rel = content("relation", rel)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, subject)
        _check_open(project, item, rel)
        scope = _scope(item, project.registry.relation(rel), scope)
        targets = _targets(project, target, rel, cwd, scope)
        if item.kind in NOTES and rel in (*CUES, rels.TAG):
            text_checks.screen_note(targets)
            if "sealed" in item.flags:
                raise MnemaError(
                    "a link would show a sealed note's cue; add the note again with it"
                )
        created = [add(transaction, item, each, rel, scope) for each in targets]
    said = f"{wording.named(item)} {project.registry.effect(rel, ', '.join(targets))}"
    notes = _notes(project, item, targets[0], rel)
    if rel not in project.registry.relations:
        said = (
            f"{wording.named(item)} is linked to {text.line(targets[0], 200)} as {text.line(rel)!r}"
        )
    summary = said if any(created) else f"Already so: {said}"
    return evolve(WriteResult.of(item, summary, any(created), notes), scope=scope)


def add(transaction: Transaction, item: Item, target: str, rel: str, scope: str) -> bool:
    """Add a link to an act. False if this identity already asserts it."""
    check_link(transaction.actor, item, target, rel)
    if transaction.has_link(scope, item.id, rel, target):
        return False
    transaction.link(scope, item.id, rel, target)
    return True


def unlink(
    project: Project, actor: Actor, subject: str, target: str, rel: str, reason: str, cwd: str
) -> WriteResult:
    reason = content("reason", reason)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, subject)
        if rel != rels.SUPPRESSED:  # Bringing a note back needs no gate.
            _check_open(project, item, rel)
        standing = _standing(project, item, target, rel, cwd)
        a_persons = project.registry.is_protected(rel) and not all(link.which for link in standing)
        check_unlink(actor, item, target, rel, a_persons)
        theirs = command("unlink", item, target, rel) + " --reason WHY"
        if rel in CUES and watching.watched(project, item):
            actor.must_be_person("Unlinking a cue of an entry that has a canary", theirs)
        if all(each.scope == "inherited" for each in standing):
            raise MnemaError(
                "that link is inherited; change it at its origin, then `mnema inherit update`"
            )
        standing = [each for each in standing if each.scope != "inherited"]
        mine = [each for each in standing if transaction.owns(each.scope, each.who)]
        others = sorted({each.who for each in standing if each not in mine})
        owners = ", ".join(person(each, project) for each in others)
        advice = "only its owner can retract a link" + (item.kind == "decision") * (
            ". To end the rule, record its successor and run "
            f"`mnema decision supersede {item.label} NEW --reason WHY`"
        )
        if not mine:
            raise MnemaError(f"that link belongs to {owners}, and {advice}")
        for each in mine:
            transaction.unlink(each, reason)
    notes = [f"It still holds, since {owners} linked it too, and {advice}."] if owners else []
    said = project.registry.effect(rel, ", ".join(dict.fromkeys(each.target for each in mine)))
    return WriteResult.of(item, f"Retracted: {wording.named(item)} {said}", notes=notes)


def missing_path_notes(project: Project, targets: Iterable[str]) -> list[str]:
    """A note for each address with nothing at it, since a mistyped one guards nothing."""
    return [
        f"Nothing is at {text.line(each)} yet."
        for each in dict.fromkeys(targets)
        if not any(listing.matching(project, each))
    ]


def _check_open(project: Project, item: Item, rel: str) -> None:
    if managed_by := project.registry.relation(rel).managed_by:
        raise MnemaError(f"{rel!r} is a relation that mnema keeps itself; see `mnema {managed_by}`")
    if item.kind == "skill" and item.state == "adopted" and rel in (*CUES, rels.TAG):
        raise MnemaError(
            "changing an adopted skill's cues would go around the evaluation gate; propose a "
            f"revision with `mnema skill create NAME --revises {item.label}`"
        )


def _standing(project: Project, item: Item, target: str, rel: str, cwd: str) -> list[Link]:
    to_path = project.registry.relation(rel).target == "path"

    def spelt(each: str) -> str:
        parts = paths.segments(each, project.root) if to_path else None
        return each if parts is None else paths.spell(parts)

    held = project.links(item.id)
    wanted = {target}
    if not any(each.target == target for each in held):
        wanted = set(_targets(project, target, rel, cwd, "global"))
    elif to_path:
        # Linking a symlink also linked where it leads.
        wanted.add(spelt(os.path.realpath(os.path.join(project.root, target.replace("\0", "")))))
    found = [
        each for each in held if each.rel == rel and {each.target, spelt(each.target)} & wanted
    ]
    if not found:
        has = "; ".join(f"{text.line(e.rel)} {text.line(e.target)}" for e in held) or "none"
        raise MnemaError(f"{wording.named(item)} has no such link. Its links: {has}")
    return found


def _scope(item: Item, relation: Relation, asked: str | None) -> str:
    """A link follows its subject, but an address in the global tree would count nowhere."""
    own = "public" if item.origin else item.scope
    scope = asked or ("private" if own == "global" and relation.verdict != "none" else own)
    if scope == "global" and relation.verdict != "none":
        raise MnemaError("the global tree holds no addresses; use the public or private scope")
    _within(item, scope)
    return scope


def _targets(project: Project, target: str, rel: str, cwd: str, scope: str) -> list[str]:
    relation = project.registry.relation(rel)
    if relation.parse:
        return list(load(relation.parse)(project, target, cwd))
    if relation.target == "path":
        return addresses(project, target, cwd)
    target = content("target", target)
    if relation.target == "command":
        from mnema.sdk import shell

        return [shell.check(target)]
    if relation.target == "text":
        return [target]
    if (rel in project.registry.relations and lookup.LABEL.fullmatch(target)) or _names_an_entry(
        project, target
    ):
        other = lookup.find(project, target)
        _within(other, scope)
        return [other.id]
    return [target]


def _names_an_entry(project: Project, target: str) -> bool:
    # A short word such as "cafe" could begin an id by chance.
    return (len(target) >= 8 or "-" in target) and bool(lookup.matches(project, target))


def _within(item: Item, scope: str) -> None:
    if scope == "public" and item.scope in SCOPES[1:]:
        raise MnemaError(
            f"{wording.named(item)} is in the {item.scope} tree, and a public link would expose it; "
            "use the private scope"
        )


def _notes(project: Project, item: Item, target: str, rel: str) -> list[str]:
    if rel == "supersedes":
        retire = f"mnema decision supersede OLD {item.label} --reason WHY"
        return [f"A link retires nothing. To replace a decision: {retire}"]
    registry, relation = project.registry, project.registry.relation(rel)
    if rel not in registry.relations:
        from difflib import get_close_matches

        close = get_close_matches(rel, registry.rule_rels(), 1, 0.55)
        return [
            f"{text.line(rel)!r} is only a label and binds nothing; did you mean {name}?"
            for name in close
        ]
    if relation.verdict == "none":
        return []
    notes = missing_path_notes(project, [target]) if relation.target == "path" else []
    if not item.in_force:
        notes.insert(
            0, f"It has no effect while {item.label} is not in force (it is {item.state})."
        )
    return notes
