"""Records, accepts, rejects, supersedes and lists decisions."""

from collections.abc import Mapping, Sequence

from attrs import field, frozen

from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    errors,
    lookup,
    moves,
    queries,
    rels,
    wording,
)
from mnema.sdk.addresses import addresses
from mnema.sdk.results import INLINE, WriteResult, write_result
from mnema_features.decisions import (
    LIVE_STATES,
    carrying,
    drafts,
    permissions,
    pins,
)
from mnema_features.decisions.guards import Guard, add_guard
from mnema_features.links import links
from mnema_features.links.stored import in_words
from mnema_features.quarantine import causes
from mnema_features.recall.cues import Cues, NewLink, validity

STATES = moves.states("decision")


@frozen
class Decisions:
    """A list of decisions, each tree's by number. `pinned` has the ids of the pinned ones."""

    decisions: list[Item]
    pinned: list[str] = field(factory=list)


@frozen
class Moved:
    """The decisions that one act moved. The first one's fields are also at the top of the JSON."""

    first: WriteResult = field(metadata=INLINE)
    moved: list[WriteResult]


def record(
    project: Project,
    actor: Actor,
    title: str,
    rationale: str | None,
    alternatives: str | None = None,
    *,
    paths: Mapping[str, Sequence[str]],
    accept: str | None = None,
    valid: tuple[str | None, str | None] = (None, None),
    scope: str = "public",
    cwd: str = ".",
    guards: Sequence[Guard] = (),
    rule: str | None = None,
    recall: Sequence[str] = (),
    situations: Sequence[str] = (),
) -> WriteResult:
    """Record a decision as proposed. `paths` gives addresses by relation; `accept` is a note."""
    title, rationale, alternatives = drafts.checked_text(title, rationale, alternatives)
    rule = drafts.checked_rule(rule)
    cues = Cues(recall, situations=situations).links(project, cwd)
    wanted = [
        (rel, address)
        for rel, typed in paths.items()
        for path in typed
        for address in addresses(project, path, cwd)
    ]
    if (wanted or guards) and scope == "global":
        raise MnemaError(links.NO_GLOBAL_ADDRESSES)
    dates = validity(*valid)
    project.expect(scope)
    with Transaction(project, actor) as transaction:
        if same := queries.same_decisions(project.tree(scope), title, rationale, alternatives):
            item = same[0]
            _check_same_terms(item, dates, rule)
        else:
            item = drafts.draft(transaction, scope, title, rationale, alternatives, rule=rule)
            for rel, date in dates:
                transaction.link(scope, item.id, rel, date)
        for rel, target in wanted + cues:
            links.add(transaction, item, target, rel, scope)
        for guard in guards:
            add_guard(transaction, item, guard, cwd)
        if accept is not None and item.state == "proposed":
            guarding = bool(guards) or any(rels.is_guard(rel) for rel, _ in wanted)
            try:
                item = drafts.step(transaction, item, "accept", accept, gains_guard=guarding)
            except errors.PersonOnlyError as error:
                # Its advice names a label, which the next decision to be recorded would take.
                raise error if same else errors.PersonOnlyError(permissions.UNACCEPTED) from None
    notes = causes.notes(project, item) + effects(project, item)
    notes += links.missing_path_notes(project, [address for _, address in wanted])
    if item.state == "proposed":
        notes.append(f"It binds once accepted: mnema decision accept {item.label} --note WHY")
    lead = "Already recorded as" if same else "Recorded"
    summary = f"{lead} {wording.named(item)} ({item.state}, id {item.id})"
    return write_result(project, item, summary, notes, created=not same)


def move(
    project: Project, actor: Actor, action: str, names: Sequence[str], note: str | None
) -> list[WriteResult]:
    """Accept or reject decisions: all of them, or none."""
    if action not in ("accept", "reject"):
        raise MnemaError(f"a decision has no move {action!r}; use accept, reject or supersede")
    with Transaction(project, actor) as transaction:
        items = dict.fromkeys(lookup.find(project, name, "decision") for name in names)
        moved = [drafts.step(transaction, item, action, note) for item in items]
    summaries = {item: f"{item.state.capitalize()} {wording.named(item)}" for item in moved}
    notes = {item: causes.notes(project, item) + effects(project, item) for item in moved}
    return [write_result(project, item, summaries[item], notes[item]) for item in moved]


def supersede(
    project: Project,
    actor: Actor,
    old: str,
    new: str | None,
    reason: str | None,
    carry: bool = False,
    lift_guards: bool = False,
) -> WriteResult:
    """Replace a decision. With `carry`, the successor takes over its rules and cues.

    A successor that is not in force leaves nothing guarded, which needs `lift_guards`.
    """
    if new is None:
        raise MnemaError("to supersede a decision, name its successor in `by`")
    with Transaction(project, actor) as transaction:
        item, successor = (lookup.find(project, name, "decision") for name in (old, new))
        check_successor(item, successor)
        left = carrying.left_behind(project, item, successor)
        lifted = _lifted(project, item, successor)
        passes_pin = item.id in pins.pinned(project)
        if not (carry and item.superseded_by == successor.id):
            # An agent is refused here, with or without `lift_guards`.
            item = drafts.step(transaction, item, "supersede", reason, by=successor.id)
            drafts.note_guards_in_view(transaction, item, successor.id, bool(lifted))
        if lifted and not lift_guards:
            raise MnemaError(_unconfirmed(item, successor, lifted))
        if carry:
            for link in left:
                carrying.give(transaction, successor, link, link.scope)
    notes = effects(project, successor) if carry else []
    ruling, cues = carrying.in_words(project, left)
    if carry and cues:
        notes.append(f"{successor.label} takes over {cues}.")
    if left and not carry:
        notes += [f"{item.label} no longer {effect}." for effect in ruling]
        again = f"mnema decision supersede {item.label} {successor.label} --carry"
        notes.append(f"To carry its rules and cues over to {successor.label}: {again}")
    if passes_pin:
        notes.append(f"Its pin passes to {successor.label}.")
    if not successor.in_force:
        notes.append(f"{successor.label} is {successor.state}, and binds only once it is accepted.")
    summary = f"Superseded {wording.named(item)} by {wording.named(successor)}"
    return write_result(project, item, summary, notes)


def rules_to_carry(project: Project, old: str, new: str) -> list[str]:
    """What superseding a decision would end, unless it is carried over, in words."""
    item, successor = (lookup.find(project, name, "decision") for name in (old, new))
    ruling, cues = carrying.in_words(project, carrying.left_behind(project, item, successor))
    said = [*ruling, f"has {cues}"] if cues else ruling
    return [f"{item.label} {effect}." for effect in said]


def guards_to_lift(project: Project, old: str, new: str) -> list[str]:
    """The guards that superseding would lift because the successor is not in force, in words."""
    item, successor = (lookup.find(project, name, "decision") for name in (old, new))
    check_successor(item, successor)
    return [f"{item.label} {effect}." for effect in _lifted(project, item, successor)]


def listing(project: Project, state: str | None = None, scope: str | None = None) -> Decisions:
    """The decisions of one tree, or of all and the inherited one."""
    if state not in (None, *STATES):
        raise MnemaError(f"a decision has no state {state!r}; use one of {', '.join(STATES)}")
    if scope != "global":
        project.require()
    trees = project.trees(scope) if scope else project.trees() + project.inherited()
    listed = (tree.items(kind="decision", state=state, order="number") for tree in trees)
    found, pinned = [item for items in listed for item in items], pins.pinned(project)
    return Decisions(found, [item.id for item in found if item.id in pinned])


def effects(project: Project, item: Item) -> list[str]:
    """What a decision does, or will do once it is accepted, in sentences."""
    if item.state not in LIVE_STATES:
        return []
    rules = links.rule_links(project, item)
    said = in_words(project, rules)
    if item.valid_until:
        said.append(f"is valid until {item.valid_until[:10]}")
    when = "" if item.state == "accepted" else " once accepted"
    unenforced = links.unenforced_notes(project, [link.rel for link in rules])
    return [f"{item.label} {effect}{when}." for effect in said] + unenforced


def rules_in_words(project: Project, item: Item) -> list[str]:
    """What a decision's rules do while it is in force, such as "refuses writes to src"."""
    return in_words(project, links.rule_links(project, item))


def check_successor(item: Item, successor: Item) -> None:
    """Raise unless one decision may take the place of another."""
    if successor.id == item.id:
        raise MnemaError("a decision cannot supersede itself; record its successor first")
    if successor.scope != item.scope:
        raise MnemaError(f"the successor of a {item.scope} decision must be {item.scope} too")
    if successor.state not in LIVE_STATES:
        raise MnemaError(
            f"{wording.named(successor)} is {successor.state}, so it can replace nothing"
        )


def _check_same_terms(item: Item, dates: list[NewLink], rule: str | None) -> None:
    """Raise if a decision with the same text was recorded with other dates or another rule."""
    other_dates = dates and dates != validity(item.valid_from, item.valid_until)
    if other_dates or rule not in (None, item.rule):
        other, way = ("other dates", "supersede") if other_dates else ("another rule", "amend")
        raise MnemaError(f"{wording.named(item)} says the same with {other}; {way} it instead")


def _lifted(project: Project, item: Item, successor: Item) -> list[str]:
    if successor.in_force or not item.in_force:
        return []
    return in_words(project, permissions.guard_links(project, item))


def _unconfirmed(item: Item, successor: Item, lifted: list[str]) -> str:
    way = "wait until it is"
    if successor.state == "proposed":
        way = f"accept it first with `mnema decision accept {successor.label} --note WHY`"
    return (
        f"{item.label} {' and '.join(lifted)}, and {wording.named(successor)} is not in force, so "
        f"superseding would lift that; nothing was written, so {way}, or add --lift-guards"
    )
