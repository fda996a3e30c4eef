"""Moves every rule and cue from one address to another, in one act."""

from collections.abc import Sequence

from attrs import frozen

from mnema.sdk import (
    PENDING,
    Actor,
    MnemaError,
    Project,
    Transaction,
    listing,
    paths,
    rels,
    text,
    wording,
)
from mnema.sdk.results import AboutItem
from mnema_features.canaries import watching
from mnema_features.links.stored import without_twins
from mnema_features.mending import proposals
from mnema_features.readdress import plan, trail
from mnema_features.readdress.cautions import cautions
from mnema_features.readdress.plan import Step
from mnema_features.readdress.rename import Rename
from mnema_features.recall import CUES

ACTION = "readdress"
MOVED, PROPOSED, DRY_RUN = "Moved", "Proposed to move", "Would move"


@frozen
class MovedLink(AboutItem):
    """A rule or a cue of the item `id`, in words, before and after it moves."""

    id: str
    label: str
    scope: str
    rel: str
    before: str
    after: str


@frozen
class Readdressed:
    """What moved, or would in a dry run or once a person takes what was `proposed`.

    `created` is whether any link moved.
    """

    old: str
    new: str
    summary: str
    created: bool
    proposed: bool
    moved: list[MovedLink]
    notes: Sequence[str]


def readdress(
    project: Project, actor: Actor, old: str, new: str, dry_run: bool = False
) -> Readdressed:
    """Move the links at or below the address `old` to `new`. Both count from the project's root.

    If an agent may not move one of them, none moves, and the whole is proposed.
    """
    rename = _checked(old, new)
    project.require()
    if dry_run:
        found = plan.plan(project, rename)
        return _result(project, rename, found, cautions(project, rename, found), DRY_RUN)
    with Transaction(project, actor) as transaction:
        if problems := project.problems("private"):
            raise MnemaError(f"nothing was moved, since {problems[0]}")
        found = plan.plan(project, rename)
        notes = cautions(project, rename, found)
        if held := [step for step in found.steps if _needs_a_person(transaction, step)]:
            _propose(transaction, rename, held)
            notes.append("Nothing changes until a person takes it in `mnema review`.")
        else:
            _write(transaction, found.steps)
            _settle_proposals(transaction, rename)
    return _result(project, rename, found, notes, PROPOSED if held else MOVED)


def _checked(old: str, new: str) -> Rename:
    """The two addresses. They may come from a proposal, which anyone can write."""
    for address in (old, new):
        if "\0" in address or paths.spell(paths.split(address)) != address:
            raise MnemaError(f"{text.line(address, 80)!r} is no path from the project's root")
    if old == new:
        raise MnemaError(f"both paths are {text.line(old)}; give the old one, then the new one")
    if old == ".":
        raise MnemaError("the old path is the whole project; name a file or a folder in it")
    return Rename(old, new)


def _needs_a_person(transaction: Transaction, step: Step) -> bool:
    project, actor, (item, link, _) = transaction.project, transaction.actor, step
    if not actor.which:
        return False
    is_guard = rels.is_guard(link.rel) and item.state not in PENDING
    is_agents = link.which or (item.which and link.rel in CUES)
    return (
        is_guard
        or not is_agents
        or link.who != transaction.who(link.scope)
        or proposals.needs_proposal(project, actor, item)
        or (item.kind, item.state) == ("skill", "adopted")
        or watching.watched(project, item)
    )


def _propose(transaction: Transaction, rename: Rename, held: list[Step]) -> None:
    """Put one proposal on one of the items, and in the public tree only for a public link."""
    items = [step.item for step in held if step.item.scope == step.old.scope]
    if not items:
        act = f"Moving a rule or cue of {wording.named(held[0].item)}"
        transaction.actor.must_be_person(act, rename.command)
    subject = min(items, key=lambda item: item.kind != "decision")
    proposals.propose(transaction, subject, ACTION, old=rename.old, new=rename.new)


def _write(transaction: Transaction, steps: list[Step]) -> None:
    # Several people may hold the same link. All retractions come first, since the new target of
    # one link can be the old target of another.
    moves = {step.old._replace(who="", which=None, at=""): step.new.target for step in steps}
    retract = transaction.unlink if transaction.actor.which else transaction.unlink_for_all
    for link, target in moves.items():
        retract(link, trail.MOVED_TO + target)
    for link in dict.fromkeys(link._replace(target=target) for link, target in moves.items()):
        transaction.link(link.scope, link.subject, link.rel, link.target)


def _settle_proposals(transaction: Transaction, rename: Rename) -> None:
    for proposal in () if transaction.actor.which else proposals.waiting(transaction.project):
        if (proposal.action, proposal.fields) == (ACTION, rename._asdict()):
            transaction.unlink_for_all(proposal.link, "Taken")


def _result(
    project: Project, rename: Rename, found: plan.Plan, notes: list[str], verb: str
) -> Readdressed:
    effect, moved = project.registry.effect, dict[object, MovedLink]()
    by_item: dict[str, list[Step]] = {}
    for step in found.steps:
        by_item.setdefault(step.item.id, []).append(step)
    for steps in by_item.values():
        shown = without_twins(step.old for step in steps)
        for item, old, new in (step for step in steps if step.old in shown):
            rel = project.registry.relation(old.rel).name
            words = effect(old.rel, old.target), effect(new.rel, new.target)
            link = MovedLink(item.id, item.label, old.scope, rel, *words, item=item.safe())
            moved[item.id, old.scope, old.rel, old.target] = link
    old_path, new_path = map(text.line, rename)
    if moved:
        summary = f"{verb} {text.count(len(moved), 'link')} from {old_path} to {new_path}"
        if not any(listing.matching(project, rename.new)):
            notes.insert(0, f"Nothing is at {new_path} yet.")
    else:
        summary = f"Nothing to move from {old_path} to {new_path}"
    return Readdressed(
        *rename,
        summary=summary,
        created=bool(moved) and verb == MOVED,
        proposed=verb == PROPOSED,
        moved=list(moved.values()),
        notes=notes,
    )
