"""Makes and retracts links: a rule's addresses, and how entries point at each other."""

import os
from collections.abc import Iterable

from attrs import evolve

from mnema.sdk import (
    NOTES,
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
    rules,
    text,
    text_checks,
    wording,
)
from mnema.sdk.addresses import addresses
from mnema.sdk.results import WriteResult, write_result
from mnema_features.canaries import watching
from mnema_features.keys.people import person
from mnema_features.links import SUPERSEDES
from mnema_features.links.permissions import check_link, check_unlink, command
from mnema_features.recall import CUES

NO_GLOBAL_ADDRESSES = "the global tree holds no addresses; use the public or private scope"
# A shorter word, such as "cafe", could begin an id by chance.
MIN_ID_LENGTH = 8


def link(
    project: Project,
    actor: Actor,
    subject: str,
    target: str,
    rel: str,
    cwd: str,
    scope: str | None = None,
) -> WriteResult:
    """Link an entry to a target, in the entry's own tree unless `scope` names another."""
    rel = content("relation", rel)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, subject)
        _check_editable(project, item, rel)
        scope = _scope(project, item, rel, scope)
        targets = _targets(project, target, rel, cwd, scope)
        if not targets:
            raise MnemaError(f"{text.line(target, 80)!r} gives {rel} no target; nothing was linked")
        if item.kind in NOTES and rel in (*CUES, rels.TAG):
            text_checks.screen_note(targets)
            if "sealed" in item.flags:
                raise MnemaError(
                    "a link would show a sealed note's cue; add the note again with it"
                )
        added = [stored for stored in targets if add(transaction, item, stored, rel, scope)]
    if rel in project.registry.relations:
        effect = project.registry.effect(rel, ", ".join(targets))
    else:
        effect = f"is linked to {text.line(targets[0], 200)} as {text.line(rel)!r}"
    summary = f"{'' if added else 'Already so: '}{wording.named(item)} {effect}"
    notes = _notes(project, item, targets[0], rel)
    return evolve(write_result(project, item, summary, notes, created=bool(added)), scope=scope)


def add(transaction: Transaction, item: Item, target: str, rel: str, scope: str) -> bool:
    """Add a link to a transaction. False if this identity already asserts it."""
    check_link(transaction.actor, item, target, rel)
    if transaction.has_link(scope, item.id, rel, target):
        return False
    transaction.link(scope, item.id, rel, target)
    return True


def unlink(
    project: Project, actor: Actor, subject: str, target: str, rel: str, reason: str, cwd: str
) -> WriteResult:
    """Retract one's own link. The same link of anyone else's still holds."""
    reason = content("reason", reason)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, subject)
        if rel != rels.SUPPRESSED:  # Bringing a note back needs no gate.
            _check_editable(project, item, rel)
        found = _find_links(project, item, target, rel, cwd)
        protected = project.registry.is_protected(rel) and not all(link.which for link in found)
        check_unlink(actor, item, target, rel, protected)
        if rel in CUES and watching.watched(project, item):
            retry = f"{command('unlink', item, target, rel)} --reason WHY"
            actor.must_be_person("Unlinking a cue of an entry that has a canary", retry)
        if not (local := [link for link in found if link.scope != "inherited"]):
            raise MnemaError(
                "that link is inherited; change it at its origin, then `mnema inherit update`"
            )
        mine = [link for link in local if transaction.owns(link.scope, link.who)]
        others = sorted({link.who for link in local if link not in mine})
        owners = ", ".join(person(who, project) for who in others)
        advice = "only its owner can retract a link"
        if item.kind == "decision":
            supersede = f"mnema decision supersede {item.label} NEW --reason WHY"
            advice += f". To end the rule, record its successor and run `{supersede}`"
        if not mine:
            raise MnemaError(f"that link belongs to {owners}, and {advice}")
        for link in mine:
            transaction.unlink(link, reason)
    notes = [f"It still holds, since {owners} linked it too, and {advice}."] if owners else []
    effect = project.registry.effect(rel, ", ".join(dict.fromkeys(link.target for link in mine)))
    return write_result(project, item, f"Retracted: {wording.named(item)} {effect}", notes)


def makes_rule(project: Project, rel: str) -> bool:
    """Whether a relation makes a rule. A guard does so even while its plugin is missing."""
    return project.registry.relation(rel).verdict != "none"


def rule_links(project: Project, item: Item) -> list[Link]:
    """The links that make an item a rule."""
    return [link for link in project.links(item.id) if makes_rule(project, link.rel)]


def missing_path_notes(project: Project, targets: Iterable[str]) -> list[str]:
    """A note for each address with nothing at it, since a mistyped one guards nothing."""
    return [
        f"Nothing is at {text.line(address)} yet."
        for address in dict.fromkeys(targets)
        if not any(listing.matching(project, address))
    ]


def unenforced_notes(project: Project, guards: Iterable[str]) -> list[str]:
    """A note for each of these relations that no installed plugin declares."""
    unknown = sorted(set(guards) - project.registry.relations.keys())
    return [f"The {rules.NOT_ENFORCED.format(text.line(rel))}." for rel in unknown]


def _check_editable(project: Project, item: Item, rel: str) -> None:
    if managed_by := project.registry.relation(rel).managed_by:
        raise MnemaError(f"{rel!r} is a relation that mnema keeps itself; see `mnema {managed_by}`")
    if item.kind == "skill" and item.state == "adopted" and rel in (*CUES, rels.TAG):
        raise MnemaError(
            "changing an adopted skill's cues would go around the evaluation gate; propose a "
            f"revision with `mnema skill create NAME --revises {item.label}`"
        )


def _find_links(project: Project, item: Item, target: str, rel: str, cwd: str) -> list[Link]:
    """Everyone's links from an item to a target, which is given as stored or as it was typed."""
    to_path = project.registry.relation(rel).target == "path"

    def as_address(path: str) -> str:
        parts = paths.segments(path, project.root) if to_path else None
        return path if parts is None else paths.spell(parts)

    held, wanted = project.links(item.id), {target}
    related = [link for link in held if link.rel == rel]
    if related and not any(link.target == target for link in related):
        wanted = set(_targets(project, target, rel, cwd, "global"))
    elif to_path:
        # Linking a symlink also linked where it leads.
        path = os.path.join(project.root, target.replace("\0", ""))
        wanted.add(as_address(os.path.realpath(path)))
    if found := [link for link in related if {link.target, as_address(link.target)} & wanted]:
        return found
    listed = "; ".join(f"{text.line(link.rel)} {text.line(link.target)}" for link in held)
    raise MnemaError(f"{wording.named(item)} has no such link. Its links: {listed or 'none'}")


def _scope(project: Project, item: Item, rel: str, asked: str | None) -> str:
    """The tree for a link: its subject's, but an address in the global tree would count nowhere."""
    scope = asked or ("public" if item.origin else item.scope)
    if scope == "global" and makes_rule(project, rel):
        if asked:
            raise MnemaError(NO_GLOBAL_ADDRESSES)
        scope = "private"
    _check_unexposed(item, scope)
    return scope


def _targets(project: Project, target: str, rel: str, cwd: str, scope: str) -> list[str]:
    """What is stored for a target as it was typed."""
    relation = project.registry.relation(rel)
    if relation.parse:
        return list(load(relation.parse)(project, target, cwd))
    if relation.target == "path":
        return addresses(project, target, cwd)
    target = content("target", target)
    if relation.target == "command":
        from mnema.sdk import shell

        return [shell.check(target)]
    is_label = rel in project.registry.relations and lookup.LABEL.fullmatch(target)
    may_be_id = len(target) >= MIN_ID_LENGTH or "-" in target
    if relation.target == "entry" and (is_label or (may_be_id and lookup.matches(project, target))):
        other = lookup.find(project, target)
        _check_unexposed(other, scope)
        return [other.id]
    return [target]


def _check_unexposed(item: Item, scope: str) -> None:
    if scope == "public" and item.scope in ("private", "global"):
        raise MnemaError(
            f"{wording.named(item)} is in the {item.scope} tree, and a public link would expose "
            "it; use the private scope"
        )


def _notes(project: Project, item: Item, target: str, rel: str) -> list[str]:
    """Warnings about a new link that does less than it may seem to."""
    if rel == SUPERSEDES:
        retire = f"mnema decision supersede OLD {item.label} --reason WHY"
        return [f"A link retires nothing. To replace a decision: {retire}"]
    if rel not in project.registry.relations:
        from difflib import get_close_matches

        close = get_close_matches(rel, project.registry.rule_rels(), n=1, cutoff=0.55)
        if rels.is_guard(rel):
            return unenforced_notes(project, [rel]) + [f"Did you mean {name}?" for name in close]
        inert = f"{text.line(rel)!r} is only a label and binds nothing"
        return [f"{inert}; did you mean {name}?" for name in close]
    if not makes_rule(project, rel):
        return []
    idle = f"It has no effect while {item.label} is not in force (it is {item.state})."
    notes = [] if item.in_force else [idle]
    if project.registry.relation(rel).target == "path":
        notes += missing_path_notes(project, [target])
    return notes
