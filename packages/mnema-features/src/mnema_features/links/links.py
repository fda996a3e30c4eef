"""Makes links: a rule's addresses and terms, and how entries point at each other."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from mnema.sdk import (
    NARROWED,
    NOTES,
    Actor,
    Item,
    Link,
    MnemaError,
    Project,
    Terms,
    Transaction,
    content,
    listing,
    load,
    lookup,
    rels,
    rules,
    text,
    text_checks,
    wording,
)
from mnema.sdk.addresses import addresses
from mnema.sdk.results import WriteResult, write_result
from mnema_features.links import SUPERSEDES
from mnema_features.links.options import Options
from mnema_features.links.permissions import check_link, command
from mnema_features.links.stored import in_words, retract_older, stored_links
from mnema_features.recall import CUES

NO_GLOBAL_ADDRESSES = "the global tree holds no addresses; use the public or private scope"
NO_OPTIONS = Options()
# A shorter word, such as "cafe", could begin an id by chance.
MIN_ID_LENGTH = 8


def link(
    project: Project,
    actor: Actor,
    subject: str,
    targets: Sequence[str],
    rel: str,
    cwd: str,
    scope: str | None = None,
    options: Options = NO_OPTIONS,
) -> WriteResult:
    """Link an entry to some targets, in the entry's own tree unless `scope` names another."""
    rel = content("relation", rel)
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, subject)
        scope = scope_for(project, item, rel, scope)
        wanted = terms_for(project, item, targets, rel, options, cwd, scope)
        if item.kind in NOTES and rel in (*CUES, rels.TAG):
            text_checks.screen_note([terms.target for terms in wanted])
            if "sealed" in item.flags:
                raise MnemaError(
                    "a link would show a sealed note's cue; add the note again with it"
                )
        replaced = [
            old for terms in wanted for old in retract_older(transaction, item, terms, rel, scope)
        ]
        added = [terms for terms in wanted if add_terms(transaction, item, terms, rel, scope)]
    changed = bool(added or replaced)
    lead = "" if changed else "Already so: "
    summary = f"{lead}{wording.named(item)} {_said(project, rel, wanted)}"
    notes = [f"It no longer {effect}." for effect in in_words(project, replaced)]
    notes += _notes(project, item, wanted, rel)
    return evolve(write_result(project, item, summary, notes, created=changed), scope=scope)


def terms_for(
    project: Project,
    item: Item,
    typed: Sequence[str],
    rel: str,
    options: Options,
    cwd: str,
    scope: str,
) -> list[Terms]:
    """The terms of the links that some typed targets and their options ask for."""
    from mnema_features.links import narrowing, spelling

    if rel not in project.registry.relations:
        to_entries = all(lookup.matches(project, content("target", target)) for target in typed)
        spelling.check_spelling(project.registry, rel, to_entries)
    check_editable(project, item, rel)
    narrowing.check_options(project, rel, options)
    kind = project.registry.relation(rel).target
    if kind == "content":
        return narrowing.content_terms(project.require(), typed, rel, options, cwd)
    targets = []
    for target in typed:
        if not (stored := targets_of(project, target, rel, cwd, scope)):
            raise MnemaError(f"{text.line(target, 80)!r} gives {rel} no target; nothing was linked")
        targets += [one for one in stored if one not in targets]
    if kind == "path":
        return narrowing.path_terms(project, item, targets, rel, options, cwd)
    if kind == "command" and options.given():
        return [narrowing.command_terms(project, target, options) for target in targets]
    return list(map(Terms, targets))


def add_terms(transaction: Transaction, item: Item, terms: Terms, rel: str, scope: str) -> bool:
    """Add the links that store some terms. False if this identity already asserts them."""
    stored = stored_links(transaction.project, rel, terms)
    added = [add(transaction, item, target, name, scope) for name, target in stored]
    return any(added)


def add(transaction: Transaction, item: Item, target: str, rel: str, scope: str) -> bool:
    """Add a link to a transaction. False if this identity already asserts it."""
    check_link(transaction.actor, item, target, rel)
    if transaction.has_link(scope, item.id, rel, target):
        return False
    transaction.link(scope, item.id, rel, target)
    return True


def makes_rule(project: Project, rel: str) -> bool:
    """Whether a relation makes a rule. A guard does so even while its plugin is missing."""
    return project.registry.relation(rel).verdict != "none"


def rule_names(project: Project) -> list[str]:
    """The relations that make a rule, as they are typed."""
    return [name for name in project.registry.relations if makes_rule(project, name)]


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
    unknown = sorted({rel.removesuffix(NARROWED) for rel in guards} - {*project.registry.relations})
    return [f"The {rules.NOT_ENFORCED.format(text.line(rel))}." for rel in unknown]


def check_editable(project: Project, item: Item, rel: str) -> None:
    """Raise for a link that only another command may make or retract."""
    if managed_by := project.registry.relation(rel).managed_by:
        raise MnemaError(f"{rel!r} is a relation that mnema keeps itself; see `mnema {managed_by}`")
    if item.kind == "skill" and item.state == "adopted" and rel in (*CUES, rels.TAG):
        raise MnemaError(
            "changing an adopted skill's cues would go around the evaluation gate; propose a "
            f"revision with `mnema skill create NAME --revises {item.label}`"
        )


def scope_for(project: Project, item: Item, rel: str, asked: str | None) -> str:
    """The tree for a link: its subject's, but an address in the global tree would count nowhere."""
    scope = asked or ("public" if item.origin else item.scope)
    if scope == "global" and makes_rule(project, rel):
        if asked:
            raise MnemaError(NO_GLOBAL_ADDRESSES)
        scope = "private"
    _check_unexposed(item, scope)
    return scope


def targets_of(project: Project, target: str, rel: str, cwd: str, scope: str) -> list[str]:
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


def _said(project: Project, rel: str, wanted: list[Terms]) -> str:
    targets = ", ".join(terms.target for terms in wanted)
    if rel not in project.registry.relations:
        return f"is linked to {text.line(targets, 200)} as {text.line(rel)!r}"
    if len({terms._replace(target="", example="") for terms in wanted}) == 1:
        return project.registry.effect(rel, wanted[0]._replace(target=targets))
    return "; ".join(project.registry.effect(rel, terms) for terms in wanted)


def _check_unexposed(item: Item, scope: str) -> None:
    if scope == "public" and item.scope in ("private", "global"):
        raise MnemaError(
            f"{wording.named(item)} is in the {item.scope} tree, and a public link would expose "
            "it; use the private scope"
        )


def _notes(project: Project, item: Item, wanted: list[Terms], rel: str) -> list[str]:
    """Warnings about a new link that does less than it may seem to."""
    if rel == SUPERSEDES:
        retire = f"mnema decision supersede OLD {item.label} --reason WHY"
        return [f"A link retires nothing. To replace a decision: {retire}"]
    if rel not in project.registry.relations:
        from difflib import get_close_matches

        close = get_close_matches(rel, rule_names(project), n=1, cutoff=0.55)
        if rels.is_guard(rel):
            return unenforced_notes(project, [rel]) + [f"Did you mean {name}?" for name in close]
        inert = f"{text.line(rel)!r} is only a label and binds nothing"
        return [f"{inert}; did you mean {name}?" for name in close]
    if not makes_rule(project, rel):
        return []
    idle = f"It has no effect while {item.label} is not in force (it is {item.state})."
    notes = [] if item.in_force else [idle]
    kind = project.registry.relation(rel).target
    if kind in ("path", "content"):
        own = [terms.target for terms in wanted] if kind == "path" else wanted[0].within
        notes += missing_path_notes(project, [*own, *wanted[0].excepted])
    if kind == "content":
        notes.append(f"`mnema scan --rule {item.label}` lists what breaks it today.")
    if any(terms.paired for terms in wanted):
        notes.append("Each file pairs with the one of the same name; --no-pair lets any do.")
    plain = {link.target for link in project.links(item.id) if link.rel == rel}
    for terms in (one for one in wanted if one.essentials().options() and one.target in plain):
        drop = command("unlink", item, terms.target, rel, project)
        effect = project.registry.effect(rel, terms.target)
        notes.append(f"It also still {effect}, with no options. To end that: {drop}")
    return notes
