"""Decisions: recording one, moving it, and listing them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mnema.errors import MnemaError, PersonOnlyError
from mnema.features import links
from mnema.features.addresses import addresses
from mnema.features.notes.cues import validity
from mnema.features.written import Written, named
from mnema.model import moves
from mnema.model.items import BINDINGS, FIRM, GUARDS, Item, Link
from mnema.project import citing, lookup, serving
from mnema.project.act import Act, new_id
from mnema.project.actor import Actor
from mnema.project.screen import content, optional
from mnema.project.trees import Project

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
) -> Written:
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
    with project.act(actor) as act:
        existing = _same(project, scope, *said)
        if existing and dates and dates != validity(existing.valid_from, existing.valid_until):
            raise MnemaError(
                f"{named(existing)} says the same with other dates; supersede it instead"
            )
        item = existing or draft(act, scope, *said)
        for rel, at in () if existing else dates:
            act.link(scope, item.id, rel, at)
        for rel, address in wanted:
            links.add(act, item, address, rel, scope)
        if accept is not None and item.state == "proposed":
            guards = any(rel in GUARDS for rel, _ in wanted)
            try:
                item = step(act, item, "accept", accept, guards=guards)
            except PersonOnlyError as error:
                # Its advice names a label, which the next decision to be recorded would take.
                raise error if existing else PersonOnlyError(UNACCEPTED) from None
    lead = "Already recorded as" if existing else "Recorded"
    notes = effects(project, item) + links.vacant(project, (address for _, address in wanted))
    if item.state == "proposed":
        notes.append(f"It binds once accepted: mnema decision move accept {item.label} --note WHY")
    return Written.of(
        item, f"{lead} {named(item)} ({item.state}, id {item.id})", not existing, notes
    )


def draft(act: Act, scope: str, title: str, rationale: str, alternatives: str | None) -> Item:
    """Add a new decision and its birth to an act."""
    tree, id = act.project.tree(scope), new_id()
    numbers = "FROM items INDEXED BY items_number WHERE kind = 'decision'"
    [(highest, held)] = tree.rows(
        f"SELECT (SELECT max(number) {numbers}), (SELECT count(*) {numbers})"
    )
    drafted = sum(kind == "decision.recorded" for kind, _, _ in act.drafts.get(scope, ()))
    adr = f"ADR-{max(highest or 0, held) + drafted + 1}"
    payload = {"title": title, "rationale": rationale, "adr": adr, "alternatives": alternatives}
    act.add(scope, "decision.recorded", id, payload)
    act.add(scope, "decision.transitioned", id, moves.birth("decision"))
    return Item(id, "decision", "proposed", False, title, rationale, "", "", adr=adr, scope=scope)


def move(
    project: Project, actor: Actor, action: str, names: Sequence[str], note: str | None
) -> list[Written]:
    """Accept or reject decisions: all of them, or none."""
    if action not in ("accept", "reject"):
        raise MnemaError(f"a decision has no move {action!r}; use accept, reject or supersede")
    with project.act(actor) as act:
        items = dict.fromkeys(lookup.find(project, name, "decision") for name in names)
        moved = [step(act, item, action, note) for item in items]
    return [
        Written.of(item, f"{item.state.capitalize()} {named(item)}", notes=effects(project, item))
        for item in moved
    ]


def supersede(
    project: Project, actor: Actor, old: str, new: str, reason: str | None, carry: bool = False
) -> Written:
    """Replace a decision. With `carry`, the successor takes over its addresses."""
    with project.act(actor) as act:
        item, successor = (lookup.find(project, name, "decision") for name in (old, new))
        _check_successor(item, successor)
        left = left_behind(project, item, successor)
        if not (carry and item.superseded_by == successor.id):
            item = step(act, item, "supersede", reason, by=successor.id)
        for link in left if carry else ():
            links.add(act, successor, link.target, link.rel, link.scope)
    notes = effects(project, successor) if carry else []
    if left and not carry:
        notes += [f"{item.label} no longer {citing.effect(e.rel, e.target)}." for e in left]
        again = f"mnema decision supersede {item.label} {successor.label} --carry"
        notes.append(f"To carry its addresses over to {successor.label}: {again}")
    if not successor.in_force:
        notes.append(f"{successor.label} is {successor.state}, and binds only once it is accepted.")
    return Written.of(item, f"Superseded {named(item)} by {named(successor)}", notes=notes)


def left_behind(project: Project, item: Item, successor: Item) -> list[Link]:
    """The addresses of a decision that its successor lacks."""
    kept = {(link.rel, link.target) for link in project.links(successor.id)}
    own = {(e.rel, e.target): e for e in project.links(item.id) if e.rel in BINDINGS}
    return [link for key, link in own.items() if key not in kept]


def step(
    act: Act,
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
        _check_agent(act, item, action, guards)
    fields = {rule.needs: content(rule.needs, proof)}
    payload = {"from": item.state, "to": rule.to, "action": action, "by": by, "fields": fields}
    act.add(item.scope, "decision.transitioned", item.id, payload)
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
        citing.effect(e.rel, e.target) for e in project.links(item.id) if e.rel in BINDINGS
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


def _check_agent(act: Act, item: Item, action: str, guards: bool) -> None:
    project, actor = act.project, act.actor
    if not actor.which:
        return
    if action == "accept":
        command = f"mnema decision move accept {item.label} --note WHY"
    else:
        command = f"mnema decision supersede {item.label} NEW --reason WHY"
    unsigned = [link for tree in project.trees() for link in tree.unsigned()[1]]
    held = [*project.links(item.id), *(link for link in unsigned if link.subject == item.id)]
    firm = GUARDS if action == "accept" else FIRM
    guards = guards or any(e.rel in GUARDS or (e.rel in firm and not e.which) for e in held)
    if action == "accept" or item.state == "accepted":
        if guards:
            doing = "Putting a guard in force" if action == "accept" else "Retiring a guard"
            actor.must_be_person(doing, command)
        if action == "supersede" and serving.watched(project, item):
            actor.must_be_person("Retiring a decision that has a canary", command)
        if item.scope == "global":
            # Any other project's private tree may hold a guard on it, out of sight from here.
            actor.must_be_person("Changing which global decisions are in force", command)
    if not project.on("agent-accepts"):
        raise PersonOnlyError(
            f"agent-accepts is off here, so only a person may {action}; ask them to run `{command}`"
        )
