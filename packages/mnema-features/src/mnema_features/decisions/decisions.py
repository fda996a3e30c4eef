"""Decisions: recording one, moving it, and listing them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mnema.sdk import (
    Actor,
    Item,
    Link,
    MnemaError,
    Project,
    Transaction,
    content,
    errors,
    lookup,
    moves,
    new_id,
    optional,
    queries,
    rels,
    wording,
)
from mnema.sdk.addresses import addresses
from mnema.sdk.results import WriteResult
from mnema_features.decisions import permissions
from mnema_features.links import links
from mnema_features.recall.cues import validity


class Decisions(NamedTuple):
    decisions: list[Item]


def record(
    project: Project,
    actor: Actor,
    title: str,
    rationale: str | None,
    alternatives: str | None = None,
    *,
    paths: Mapping[str, Sequence[str]] | None = None,
    accept: str | None = None,
    valid: tuple[str | None, str | None] = (None, None),
    scope: str = "public",
    cwd: str = ".",
) -> WriteResult:
    """Record a decision as proposed. `paths` gives addresses by relation; `accept` is a note."""
    title = content("title", title)
    if not any(map(str.isalnum, title)):
        raise MnemaError("the title has no words; say what was decided")
    if not rationale:
        raise MnemaError("a decision needs a rationale beside its title; say why it was made")
    said = title, content("rationale", rationale), optional("alternatives", alternatives)
    wanted = [
        (rel, address)
        for rel, typed in (paths or {}).items()
        for path in typed
        for address in addresses(project, path, cwd)
    ]
    if wanted and scope == "global":
        raise MnemaError("the global tree holds no addresses; use the public or private scope")
    dates = validity(*valid)
    project.expect(scope)
    with Transaction(project, actor) as transaction:
        existing = _same(project, scope, *said)
        if existing and dates and dates != validity(existing.valid_from, existing.valid_until):
            raise MnemaError(
                f"{wording.named(existing)} says the same with other dates; supersede it instead"
            )
        item = existing or draft(transaction, scope, *said)
        for rel, at in () if existing else dates:
            transaction.link(scope, item.id, rel, at)
        for rel, address in wanted:
            links.add(transaction, item, address, rel, scope)
        if accept is not None and item.state == "proposed":
            guards = any(rels.is_guard(rel) for rel, _ in wanted)
            try:
                item = step(transaction, item, "accept", accept, guards=guards)
            except errors.PersonOnlyError as error:
                # Its advice names a label, which the next decision to be recorded would take.
                raise (
                    error if existing else errors.PersonOnlyError(permissions.UNACCEPTED)
                ) from None
    lead = "Already recorded as" if existing else "Recorded"
    notes = effects(project, item) + links.missing_path_notes(
        project, (address for _, address in wanted)
    )
    if item.state == "proposed":
        notes.append(f"It binds once accepted: mnema decision move accept {item.label} --note WHY")
    return WriteResult.of(
        item, f"{lead} {wording.named(item)} ({item.state}, id {item.id})", not existing, notes
    )


def draft(
    transaction: Transaction, scope: str, title: str, rationale: str, alternatives: str | None
) -> Item:
    """Add a new decision and its birth to an act."""
    tree, id = transaction.project.tree(scope), new_id()
    number = queries.last_decision_number(tree) + transaction.count(scope, "decision.recorded")
    adr = f"ADR-{number + 1}"
    payload = {"title": title, "rationale": rationale, "adr": adr, "alternatives": alternatives}
    transaction.add(scope, "decision.recorded", id, payload)
    transaction.add(scope, "decision.transitioned", id, moves.birth("decision"))
    return Item(id, "decision", "proposed", False, title, rationale, "", "", adr=adr, scope=scope)


def move(
    project: Project, actor: Actor, action: str, names: Sequence[str], note: str | None
) -> list[WriteResult]:
    """Accept or reject decisions: all of them, or none."""
    if action not in ("accept", "reject"):
        raise MnemaError(f"a decision has no move {action!r}; use accept, reject or supersede")
    with Transaction(project, actor) as transaction:
        items = dict.fromkeys(lookup.find(project, name, "decision") for name in names)
        moved = [step(transaction, item, action, note) for item in items]
    return [
        WriteResult.of(
            item, f"{item.state.capitalize()} {wording.named(item)}", notes=effects(project, item)
        )
        for item in moved
    ]


def supersede(
    project: Project, actor: Actor, old: str, new: str, reason: str | None, carry: bool = False
) -> WriteResult:
    """Replace a decision. With `carry`, the successor takes over its addresses."""
    with Transaction(project, actor) as transaction:
        item, successor = (lookup.find(project, name, "decision") for name in (old, new))
        _check_successor(item, successor)
        left = left_behind(project, item, successor)
        if not (carry and item.superseded_by == successor.id):
            item = step(transaction, item, "supersede", reason, by=successor.id)
        for link in left if carry else ():
            links.add(transaction, successor, link.target, link.rel, link.scope)
    notes = effects(project, successor) if carry else []
    if left and not carry:
        notes += [
            f"{item.label} no longer {project.registry.effect(e.rel, e.target)}." for e in left
        ]
        again = f"mnema decision supersede {item.label} {successor.label} --carry"
        notes.append(f"To carry its addresses over to {successor.label}: {again}")
    if not successor.in_force:
        notes.append(f"{successor.label} is {successor.state}, and binds only once it is accepted.")
    return WriteResult.of(
        item, f"Superseded {wording.named(item)} by {wording.named(successor)}", notes=notes
    )


def left_behind(project: Project, item: Item, successor: Item) -> list[Link]:
    """The addresses of a decision that its successor lacks."""
    kept = {(link.rel, link.target) for link in project.links(successor.id)}
    own = {
        (e.rel, e.target): e
        for e in project.links(item.id)
        if e.rel in project.registry.rule_rels()
    }
    return [link for key, link in own.items() if key not in kept]


def step(
    transaction: Transaction,
    item: Item,
    action: str,
    proof: str | None,
    by: str | None = None,
    guards: bool = False,
) -> Item:
    """Add a decision's move to an act, and return the decision as it will then stand."""
    rule = moves.MOVES["decision"][action]
    if item.state not in rule.sources:
        raise MnemaError(
            f"cannot {action} {wording.named(item)}: it is {item.state}, not {' or '.join(rule.sources)}"
        )
    assert rule.needs
    if proof is None:
        raise MnemaError(f"to {action} a decision, give a {rule.needs} that says why")
    if action != "reject":
        permissions.check_move(transaction.project, transaction.actor, item, action, guards)
    fields = {rule.needs: content(rule.needs, proof)}
    payload = {"from": item.state, "to": rule.to, "action": action, "by": by, "fields": fields}
    transaction.add(item.scope, "decision.transitioned", item.id, payload)
    return item._replace(state=rule.to, in_force=action == "accept", superseded_by=by)


def listing(project: Project, state: str | None = None, scope: str | None = None) -> Decisions:
    if state not in (None, *(known := moves.states("decision"))):
        raise MnemaError(f"a decision has no state {state!r}; use one of {', '.join(known)}")
    trees = (project if scope == "global" else project.require()).trees(*filter(None, [scope]))
    trees += [] if scope else project.inherited()
    return Decisions(
        [
            item
            for tree in trees
            for item in tree.items(kind="decision", state=state, order="number")
        ]
    )


def effects(project: Project, item: Item) -> list[str]:
    if item.state not in ("proposed", "accepted"):
        return []
    own = dict.fromkeys(
        project.registry.effect(e.rel, e.target)
        for e in project.links(item.id)
        if e.rel in project.registry.rule_rels()
    )
    if item.valid_until:
        own[f"is valid until {item.valid_until[:10]}"] = None
    return [
        f"{item.label} {each}{'' if item.state == 'accepted' else ' once accepted'}."
        for each in own
    ]


def _same(
    project: Project, scope: str, title: str, rationale: str, alternatives: str | None
) -> Item | None:
    found = queries.same_decisions(project.tree(scope), title, rationale, alternatives)
    return found[0] if found else None


def _check_successor(item: Item, successor: Item) -> None:
    if successor.id == item.id:
        raise MnemaError("a decision cannot supersede itself; record its successor first")
    if successor.scope != item.scope:
        raise MnemaError(f"the successor of a {item.scope} decision must be {item.scope} too")
    if successor.state not in ("proposed", "accepted"):
        raise MnemaError(
            f"{wording.named(successor)} is {successor.state}, so it can replace nothing"
        )
