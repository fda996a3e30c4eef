"""Decisions: recording one, moving it, and listing them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mnema.errors import MnemaError, PersonOnlyError
from mnema.model import moves, rels
from mnema.model.items import Item, Link
from mnema.project import wording
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.text_checks import content, optional
from mnema.project.transaction import Transaction, new_id
from mnema.project.wording import named
from mnema.sdk import lookup, visibility
from mnema.sdk.addresses import addresses
from mnema.sdk.results import WriteResult
from mnema_features.links import links
from mnema_features.recall.cues import validity

UNACCEPTED = (
    "accepting this decision is a person's act, so nothing was recorded; record it without "
    "--accept, and ask the person to accept it"
)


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
                f"{named(existing)} says the same with other dates; supersede it instead"
            )
        item = existing or draft(transaction, scope, *said)
        for rel, at in () if existing else dates:
            transaction.link(scope, item.id, rel, at)
        for rel, address in wanted:
            links.add(transaction, item, address, rel, scope)
        if accept is not None and item.state == "proposed":
            guards = any(rel in rels.GUARDS for rel, _ in wanted)
            try:
                item = step(transaction, item, "accept", accept, guards=guards)
            except PersonOnlyError as error:
                # Its advice names a label, which the next decision to be recorded would take.
                raise error if existing else PersonOnlyError(UNACCEPTED) from None
    lead = "Already recorded as" if existing else "Recorded"
    notes = effects(project, item) + links.missing_path_notes(
        project, (address for _, address in wanted)
    )
    if item.state == "proposed":
        notes.append(f"It binds once accepted: mnema decision move accept {item.label} --note WHY")
    return WriteResult.of(
        item, f"{lead} {named(item)} ({item.state}, id {item.id})", not existing, notes
    )


def draft(
    transaction: Transaction, scope: str, title: str, rationale: str, alternatives: str | None
) -> Item:
    """Add a new decision and its birth to an act."""
    tree, id = transaction.project.tree(scope), new_id()
    numbers = "FROM items INDEXED BY items_number WHERE kind = 'decision'"
    [(highest, held)] = tree.rows(
        f"SELECT (SELECT max(number) {numbers}), (SELECT count(*) {numbers})"
    )
    drafted = sum(kind == "decision.recorded" for kind, _, _ in transaction.drafts.get(scope, ()))
    adr = f"ADR-{max(highest or 0, held) + drafted + 1}"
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
            item, f"{item.state.capitalize()} {named(item)}", notes=effects(project, item)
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
        notes += [f"{item.label} no longer {wording.effect(e.rel, e.target)}." for e in left]
        again = f"mnema decision supersede {item.label} {successor.label} --carry"
        notes.append(f"To carry its addresses over to {successor.label}: {again}")
    if not successor.in_force:
        notes.append(f"{successor.label} is {successor.state}, and binds only once it is accepted.")
    return WriteResult.of(item, f"Superseded {named(item)} by {named(successor)}", notes=notes)


def left_behind(project: Project, item: Item, successor: Item) -> list[Link]:
    """The addresses of a decision that its successor lacks."""
    kept = {(link.rel, link.target) for link in project.links(successor.id)}
    own = {(e.rel, e.target): e for e in project.links(item.id) if e.rel in rels.BINDINGS}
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
            f"cannot {action} {named(item)}: it is {item.state}, not {' or '.join(rule.sources)}"
        )
    assert rule.needs
    if proof is None:
        raise MnemaError(f"to {action} a decision, give a {rule.needs} that says why")
    if action != "reject":
        _check_agent(transaction, item, action, guards)
    fields = {rule.needs: content(rule.needs, proof)}
    payload = {"from": item.state, "to": rule.to, "action": action, "by": by, "fields": fields}
    transaction.add(item.scope, "decision.transitioned", item.id, payload)
    return item._replace(state=rule.to, in_force=action == "accept", superseded_by=by)


def listing(project: Project, state: str | None = None, scope: str | None = None) -> Decisions:
    if state not in (None, *(known := moves.states("decision"))):
        raise MnemaError(f"a decision has no state {state!r}; use one of {', '.join(known)}")
    trees = (project if scope == "global" else project.require()).trees(*filter(None, [scope]))
    trees += [] if scope else project.inherited()
    where, order = "kind = 'decision' AND state = coalesce(?, state)", "number, at, id"
    return Decisions([item for tree in trees for item in tree.items(where, state, order=order)])


def effects(project: Project, item: Item) -> list[str]:
    if item.state not in ("proposed", "accepted"):
        return []
    own = dict.fromkeys(
        wording.effect(e.rel, e.target) for e in project.links(item.id) if e.rel in rels.BINDINGS
    )
    if item.valid_until:
        own[f"is valid until {item.valid_until[:10]}"] = None
    return [
        f"{item.label} {each}{'' if item.state == 'accepted' else ' once accepted'}."
        for each in own
    ]


def _same(project: Project, scope: str, *said: str | None) -> Item | None:
    where = "kind = 'decision' AND title = ? AND body = ? AND alternatives IS ?"
    found = project.tree(scope).items(f"{where} AND (in_force OR +state = 'proposed')", *said)
    return found[0] if found else None


def _check_successor(item: Item, successor: Item) -> None:
    if successor.id == item.id:
        raise MnemaError("a decision cannot supersede itself; record its successor first")
    if successor.scope != item.scope:
        raise MnemaError(f"the successor of a {item.scope} decision must be {item.scope} too")
    if successor.state not in ("proposed", "accepted"):
        raise MnemaError(f"{named(successor)} is {successor.state}, so it can replace nothing")


def _check_agent(transaction: Transaction, item: Item, action: str, guards: bool) -> None:
    project, actor = transaction.project, transaction.actor
    if not actor.which:
        return
    if action == "accept":
        command = f"mnema decision move accept {item.label} --note WHY"
    else:
        command = f"mnema decision supersede {item.label} NEW --reason WHY"
    unsigned = [link for tree in project.trees() for link in tree.unsigned()[1]]
    held = [*project.links(item.id), *(link for link in unsigned if link.subject == item.id)]
    firm = rels.GUARDS if action == "accept" else rels.FIRM
    guards = guards or any(e.rel in rels.GUARDS or (e.rel in firm and not e.which) for e in held)
    if action == "accept" or item.state == "accepted":
        if guards:
            doing = "Putting a guard in force" if action == "accept" else "Retiring a guard"
            actor.must_be_person(doing, command)
        if action == "supersede" and visibility.watched(project, item):
            actor.must_be_person("Retiring a decision that has a canary", command)
        if item.scope == "global":
            # Any other project's private tree may hold a guard on it, out of sight from here.
            actor.must_be_person("Changing which global decisions are in force", command)
    if not project.channel_enabled("agent-accepts"):
        raise PersonOnlyError(
            f"agent-accepts is off here, so only a person may {action}; ask them to run `{command}`"
        )
