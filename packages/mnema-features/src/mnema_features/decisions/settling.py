"""Settles a lapsed guard: carries it to a successor, or drops it.

Either is recorded as a retraction of the lapsed link, which anyone may write.
"""

from mnema.sdk import Actor, Link, MnemaError, Project, Transaction, content, lookup, text, wording
from mnema.sdk.results import WriteResult, write_result
from mnema_features.decisions import carrying, decisions, lapses


def carry(
    project: Project, actor: Actor, name: str, to: str | None, only: str | None
) -> WriteResult:
    """Give a decision's lapsed guards to its latest successor, or to the decision `to`."""
    with Transaction(project, actor) as transaction:
        item, guards, successor, _ = _lapse(project, name, only)
        successor = lookup.find(project, to, "decision") if to else successor
        if not successor:
            raise MnemaError(f"{wording.named(item)} has no live successor; name one with --to")
        decisions.check_successor(item, successor)
        for link in guards:
            carrying.give(transaction, successor, link, link.scope)
            # A private guard must still bind on the branches where its decision does.
            if link.scope == item.scope:
                transaction.unlink(link, f"Carried to {successor.id}")
    carried = text.count(len(guards), "guard")
    summary = f"Carried {carried} from {wording.named(item)} to {wording.named(successor)}"
    return write_result(project, successor, summary, decisions.effects(project, successor))


def drop(project: Project, actor: Actor, name: str, reason: str, only: str | None) -> WriteResult:
    """Let a decision's lapsed guards go, so that they are no longer reported."""
    with Transaction(project, actor) as transaction:
        item, guards, _, _ = _lapse(project, name, only)
        for link in guards:
            transaction.unlink(link, content("reason", reason))
    effects = (project.registry.effect(link.rel, link.target) for link in guards)
    notes = [f"{item.label} no longer {effect}." for effect in effects]
    summary = f"Dropped {text.count(len(guards), 'guard')} of {wording.named(item)}"
    return write_result(project, item, summary, notes)


def _target(project: Project, link: Link) -> str:
    return (project.registry.terms(link.rel, link.target) or link).target


def _lapse(project: Project, name: str, only: str | None) -> lapses.Lapse:
    """A decision's lapse, with all its guards or `only` those on one target."""
    item = lookup.find(project, name, "decision")
    for lapse in lapses.find(project):
        guards = [link for link in lapse.guards if only in (None, _target(project, link))]
        if lapse.item.id == item.id and guards:
            return lapse._replace(guards=guards)
    where = f" on {text.line(only, 200)}" if only else ""
    raise MnemaError(
        f"{wording.named(item)} has no lapsed guard{where} in this checkout; if `mnema ci` named "
        "one, merge the base first"
    )
