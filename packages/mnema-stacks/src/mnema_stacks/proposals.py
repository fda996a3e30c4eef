"""Proposes a stack's decisions. It never accepts one, nor changes one that was accepted.

Each is linked to `STACK/NAME FINGERPRINT`, by which a later version finds it again.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from attrs import evolve, frozen

from mnema.sdk import Item, Link, MnemaError, Project, Transaction, lookup
from mnema.sdk.operations import operation
from mnema_stacks import FROM_STACK
from mnema_stacks.parts import Decision


class Brought(NamedTuple):
    """A decision in the record that came from a stack's file `name`."""

    name: str
    fingerprint: str
    item: Item
    link: Link


@frozen
class Held:
    """A decision in the record that came from a stack. `label` is how a command names it."""

    name: str
    id: str
    label: str
    title: str
    state: str
    effects: list[str]


@frozen
class Proposal:
    """What an install does about one of a stack's decisions.

    A new or changed one is proposed, and `recorded` is what stands for it in the record. Earlier
    versions are `withdrawn` if they were still proposed, and are `staying` if they were accepted.
    """

    name: str
    change: Literal["new", "changed", "unchanged", "dropped"]
    title: str
    rule: str | None
    rationale: str
    alternatives: str | None
    effects: list[str]
    recorded: Held | None
    withdrawn: list[Held]
    staying: list[Held]


def brought(project: Project, scope: str | None, stack: str) -> list[Brought]:
    """The decisions that a stack has brought to a tree, oldest first."""
    found = []
    for tree in project.trees(scope) if scope else ():
        for link in tree.links(rel=FROM_STACK):
            origin, _, rest = link.target.partition("/")
            name, _, fingerprint = rest.partition(" ")
            item = tree.item(link.subject) if origin == stack and not link.which else None
            if item and item.kind == "decision":
                found.append(Brought(name, fingerprint, item, link))
    return found


def held(project: Project, one: Brought) -> Held:
    item, effects = one.item, operation("rules-in-words")(project, one.item)
    label = lookup.unique_name(project, item)
    return Held(one.name, item.id, label, item.title, item.state, effects)


def plan(project: Project, scope: str, stack: str, decisions: Sequence[Decision]) -> list[Proposal]:
    """What would become of each decision, were these the stack's decisions from now on."""
    earlier = brought(project, scope, stack)
    planned = [
        _compared(project, scope, decision, [one for one in earlier if one.name == decision.name])
        for decision in decisions
    ]
    kept = {decision.name for decision in decisions}
    for name in dict.fromkeys(one.name for one in earlier if one.name not in kept):
        own = [one for one in earlier if one.name == name]
        withdrawn, staying = _by_state(project, own)
        if withdrawn or staying:
            title = own[-1].item.title
            planned.append(
                Proposal(name, "dropped", title, None, "", None, [], None, withdrawn, staying)
            )
    return planned


def draft(
    transaction: Transaction,
    scope: str,
    stack: str,
    decisions: Sequence[Decision],
    planned: Sequence[Proposal],
) -> list[Proposal]:
    """Add what was planned to a transaction. Returns the plan, with what was recorded."""
    by_name, done = {decision.name: decision for decision in decisions}, []
    withdrawn = {old.id for proposal in planned for old in proposal.withdrawn}
    for one in brought(transaction.project, scope, stack):
        if one.item.id in withdrawn:
            why = f"The stack {stack} no longer brings it."
            operation("draft-move")(transaction, one.item, "reject", why)
            # Unlike one that a person rejected, it is proposed again if the stack brings it back.
            transaction.unlink_for_all(one.link, why)
    for proposal in planned:
        if proposal.change in ("new", "changed"):
            item = _propose(transaction, scope, stack, by_name[proposal.name])
            label = str(item.adr) if scope == transaction.project.main_scope else item.label
            new = Held(proposal.name, item.id, label, item.title, item.state, proposal.effects)
            proposal = evolve(proposal, recorded=new)
        done.append(proposal)
    return done


def _compared(project: Project, scope: str, decision: Decision, earlier: list[Brought]) -> Proposal:
    live = [one for one in earlier if one.item.state in ("accepted", "proposed")]
    # One that the team rejected or retired is not proposed again until it changes.
    settled = [one for one in earlier if one.item.state != "proposed"][-1:]
    same = [one for one in (*live, *settled) if one.fingerprint == decision.fingerprint]
    withdrawn, staying = _by_state(project, [one for one in earlier if one not in same])
    try:
        title, rationale, alternatives, rule = _texts(decision)
        effects = list(_effects(project, scope, decision))
    except MnemaError as error:
        raise MnemaError(f"in decisions/{decision.name}.md, {error}") from None
    return Proposal(
        name=decision.name,
        change="unchanged" if same else "changed" if earlier else "new",
        title=title,
        rule=rule,
        rationale=rationale,
        alternatives=alternatives,
        effects=effects,
        recorded=held(project, same[0]) if same else None,
        withdrawn=withdrawn,
        staying=staying,
    )


def _by_state(project: Project, own: Sequence[Brought]) -> tuple[list[Held], list[Held]]:
    """The proposed decisions among some, and the accepted ones."""
    return (
        [held(project, one) for one in own if one.item.state == "proposed"],
        [held(project, one) for one in own if one.item.state == "accepted"],
    )


def _texts(decision: Decision) -> tuple[str, str, str | None, str | None]:
    given = decision.title, decision.rationale, decision.alternatives
    title, rationale, alternatives = operation("checked-text")(*given)
    return title, rationale, alternatives, operation("checked-rule")(decision.rule)


def _effects(project: Project, scope: str, decision: Decision) -> Iterator[str]:
    """A decision's rules in words. Raises MnemaError for one that is malformed."""
    item = Item("", "decision", "proposed", False, decision.title, "", "", "", scope=scope)
    for guard in decision.guards:
        rel, wanted = operation("guard-terms")(project, item, guard, project.root)
        for terms in wanted:
            # The wording cuts a long target or option short, and a plan must show all of it.
            worded = project.registry.effect(rel, terms)
            yield f"{worded} (in full: {terms.dumps()})" if "…" in worded else worded


def _propose(transaction: Transaction, scope: str, stack: str, decision: Decision) -> Item:
    *texts, rule = _texts(decision)
    item: Item = operation("draft-decision")(transaction, scope, *texts, rule=rule)
    for guard in decision.guards:
        operation("add-guard")(transaction, item, guard, transaction.project.root)
    transaction.link(scope, item.id, FROM_STACK, f"{stack}/{decision.name} {decision.fingerprint}")
    return item
