"""Links: how a rule gets its addresses, and how entries point at each other."""

import os
import shlex
from collections.abc import Iterable

from mnema import text
from mnema.errors import MnemaError
from mnema.model import paths, rels
from mnema.model.items import NOTES, Item, Link
from mnema.policy import listing
from mnema.project import wording
from mnema.project.actor import Actor
from mnema.project.project import SCOPES, Project
from mnema.project.text_checks import content, screen_note
from mnema.project.transaction import Transaction
from mnema.project.wording import named
from mnema.sdk import lookup, visibility
from mnema.sdk.addresses import addresses
from mnema.sdk.people import person
from mnema.sdk.results import WriteResult
from mnema_features.recall import cues

RESERVED = {
    "approves": "approve",
    rels.REPLACES: "memory --replaces",
    rels.REVIEWED: "review",
    rels.REVISES: "skill create --revises",
    rels.DREAMT: "dream",
    rels.PROMOTED: "promote",
    rels.EVALUATED: "skill move adopt",
    rels.SUPPRESSED: "suppress",
    **dict.fromkeys((rels.IMPORTED, "claims-date"), "decision import"),
    **dict.fromkeys((rels.VALID_FROM, rels.VALID_UNTIL), "decision record --valid-until"),
    **dict.fromkeys(rels.CANARIES, "canary"),
}
KNOWN = (
    *rels.BINDINGS,
    *rels.CUES,
    rels.TAG,
    "supersedes",
    "relates-to",
    "derived-from",
    "contradicts",
)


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
        _check_open(item, rel)
        scope = _scope(item, rel, scope)
        targets = _targets(project, target, rel, cwd, scope)
        if item.kind in NOTES and rel in (*rels.CUES, rels.TAG):
            screen_note(targets)
            if "sealed" in item.flags:
                raise MnemaError(
                    "a link would show a sealed note's cue; add the note again with it"
                )
        created = [add(transaction, item, each, rel, scope) for each in targets]
    said = f"{named(item)} {wording.effect(rel, ', '.join(targets))}"
    notes = _notes(project, item, targets[0], rel)
    if rel not in KNOWN:
        said = f"{named(item)} is linked to {text.line(targets[0], 200)} as {text.line(rel)!r}"
    return WriteResult.of(
        item, said if any(created) else f"Already so: {said}", any(created), notes
    )._replace(scope=scope)


def add(transaction: Transaction, item: Item, target: str, rel: str, scope: str) -> bool:
    """Add a link to an act. False if this identity already asserts it."""
    if rel in rels.GUARDS and item.state not in ("proposed", "reviewed"):
        transaction.actor.must_be_person(
            "Putting a guard in force (an agent may put one on a proposed decision)",
            command("link", item, target, rel),
        )
    mine = (
        "subject = ? AND target = ? AND +rel = ? AND who = ?",
        item.id,
        target,
        rel,
        transaction.who(scope),
    )
    payload = {"target": target, "rel": rel}
    drafted = ("knowledge.linked", item.id, payload) in transaction.drafts.get(scope, ())
    if drafted or transaction.project.tree(scope).links(*mine):
        return False
    transaction.add(scope, "knowledge.linked", item.id, payload)
    return True


def unlink(
    project: Project, actor: Actor, subject: str, target: str, rel: str, reason: str, cwd: str
) -> WriteResult:
    reason = content("reason", reason)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, subject)
        if rel != rels.SUPPRESSED:  # Bringing a note back needs no gate.
            _check_open(item, rel)
        standing = _standing(project, item, target, rel, cwd)
        binds = rel in rels.GUARDS and item.state not in ("proposed", "reviewed")
        theirs = command("unlink", item, target, rel) + " --reason WHY"
        if binds or (rel in rels.FIRM and not all(each.which for each in standing)):
            actor.must_be_person("Unlinking a guard", theirs)
        if rel in rels.CUES and visibility.watched(project, item):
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
            payload = {"target": each.target, "rel": rel, "reason": reason}
            transaction.add(each.scope, "link.retracted", item.id, payload)
    notes = [f"It still holds, since {owners} linked it too, and {advice}."] if owners else []
    said = wording.effect(rel, ", ".join(dict.fromkeys(each.target for each in mine)))
    return WriteResult.of(item, f"Retracted: {named(item)} {said}", notes=notes)


def missing_path_notes(project: Project, targets: Iterable[str]) -> list[str]:
    """A note for each address with nothing at it, since a mistyped one guards nothing."""
    return [
        f"Nothing is at {text.line(each)} yet."
        for each in dict.fromkeys(targets)
        if not any(listing.matching(project, each))
    ]


def command(verb: str, item: Item, target: str, rel: str) -> str:
    return text.line(shlex.join(["mnema", verb, item.label, target, "--rel", rel]))


def _check_open(item: Item, rel: str) -> None:
    if rel in RESERVED:
        raise MnemaError(
            f"{rel!r} is a relation that mnema keeps itself; see `mnema {RESERVED[rel]}`"
        )
    if item.kind == "skill" and item.state == "adopted" and rel in (*rels.CUES, rels.TAG):
        raise MnemaError(
            "changing an adopted skill's cues would go around the evaluation gate; propose a "
            f"revision with `mnema skill create NAME --revises {item.label}`"
        )


def _standing(project: Project, item: Item, target: str, rel: str, cwd: str) -> list[Link]:
    def spelt(each: str) -> str:
        parts = paths.segments(each, project.root) if rel in rels.TO_PATHS else None
        return each if parts is None else paths.spell(parts)

    held = project.links(item.id)
    wanted = {target}
    if not any(each.target == target for each in held):
        wanted = set(_targets(project, target, rel, cwd, "global"))
    elif rel in rels.TO_PATHS:
        # Linking a symlink also linked where it leads.
        wanted.add(spelt(os.path.realpath(os.path.join(project.root, target.replace("\0", "")))))
    found = [
        each for each in held if each.rel == rel and {each.target, spelt(each.target)} & wanted
    ]
    if not found:
        has = "; ".join(f"{text.line(e.rel)} {text.line(e.target)}" for e in held) or "none"
        raise MnemaError(f"{named(item)} has no such link. Its links: {has}")
    return found


def _scope(item: Item, rel: str, asked: str | None) -> str:
    """A link follows its subject, but an address in the global tree would count nowhere."""
    own = "public" if item.origin else item.scope
    scope = asked or ("private" if own == "global" and rel in rels.BINDINGS else own)
    if scope == "global" and rel in rels.BINDINGS:
        raise MnemaError("the global tree holds no addresses; use the public or private scope")
    _within(item, scope)
    return scope


def _targets(project: Project, target: str, rel: str, cwd: str, scope: str) -> list[str]:
    if rel in rels.TO_PATHS:
        return addresses(project, target, cwd)
    if rel in (*rels.CUES, rels.TAG, rels.TYPE):
        return cues.targets(project, rel, target, cwd)
    target = content("target", target)
    if rel in rels.COMMANDS:
        from mnema.shell import check

        return [check(target)]
    if (rel in KNOWN and lookup.LABEL.fullmatch(target)) or _names_an_entry(project, target):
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
            f"{named(item)} is in the {item.scope} tree, and a public link would expose it; "
            "use the private scope"
        )


def _notes(project: Project, item: Item, target: str, rel: str) -> list[str]:
    if rel == "supersedes":
        retire = f"mnema decision supersede OLD {item.label} --reason WHY"
        return [f"A link retires nothing. To replace a decision: {retire}"]
    if rel not in rels.BINDINGS:
        import difflib

        close = difflib.get_close_matches(rel, rels.BINDINGS, 1, 0.55) if rel not in KNOWN else []
        return [
            f"{text.line(rel)!r} is only a label and binds nothing; did you mean {c}?"
            for c in close
        ]
    notes = []
    if not item.in_force:
        notes.append(f"It has no effect while {item.label} is not in force (it is {item.state}).")
    return notes + missing_path_notes(project, [target] * (rel in rels.TO_PATHS))
