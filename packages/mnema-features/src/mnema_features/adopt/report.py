"""What `adopt` reports."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import frozen

from mnema.sdk import Item, Project
from mnema_features.adopt import codeowners
from mnema_features.adopt.guards import Guard, Inferred
from mnema_features.adopt.reading import PROPOSING, Reading
from mnema_features.adr import report
from mnema_features.adr.sources import Source


@frozen
class ProposedGuard:
    """An enforceable rule that comes with a proposal, and its `effect` in words."""

    rel: str
    target: str
    effect: str


@frozen
class Adoption:
    """One thing that was found. `kind` is adr, instructions, generated or codeowners.

    `source` is its file, or what shows that a file is generated. `action` is as for an import;
    `updated` is a proposal from an earlier import that has now gained its guards.
    """

    kind: str
    source: str
    action: str
    id: str | None
    label: str | None
    state: str | None
    title: str | None
    governs: list[str]
    guards: list[ProposedGuard]
    notes: list[str]


@frozen
class Adopted:
    """What `adopt` found, and how many of those are `new` proposals or have gained a guard."""

    found: list[Adoption]
    new: int
    notes: list[str]
    dry_run: bool


class Outcome(NamedTuple):
    """What became of a decision that was inferred."""

    inferred: Inferred
    action: str
    item: Item | None = None


def describe(
    project: Project, found: Reading, inferred: list[Outcome], with_codeowners: bool, dry_run: bool
) -> Adopted:
    """The report, once the transaction is over."""
    everything = [
        *(_of_source(project, "adr", source, ()) for source in found.adrs),
        *(_of_source(project, "instructions", one, found.guards[one]) for one in found.rules),
        *(_of_outcome(project, outcome, dry_run) for outcome in inferred),
    ]
    unused = None if with_codeowners else codeowners.find(found.repository)
    offer = f"To have agents ask before a change that {unused} covers: mnema adopt --codeowners"
    notes = [offer] if unused else []
    return Adopted(everything, sum(one.action in PROPOSING for one in everything), notes, dry_run)


def _of_source(project: Project, kind: str, source: Source, guards: Sequence[Guard]) -> Adoption:
    file = report.describe(project, source)
    return Adoption(
        kind=kind,
        source=source.shown,
        action=file.action,
        id=file.id,
        label=file.label,
        state=file.state,
        title=file.title,
        governs=list(source.document.governs) if source.document else [],
        guards=_described(project, guards if file.action in PROPOSING else ()),
        notes=file.notes,
    )


def _of_outcome(project: Project, outcome: Outcome, dry_run: bool) -> Adoption:
    inferred, action, item = outcome
    is_new = action == "new"
    return Adoption(
        kind=inferred.kind,
        source=inferred.source,
        action=action,
        id=item.id if item and not (dry_run and is_new) else None,
        label=item.label if item else None,
        state=item.state if item else None,
        title=None if action == "failed" else inferred.title,
        governs=[],
        guards=_described(project, inferred.guards if is_new else ()),
        notes=[] if action == "unchanged" else list(inferred.notes),
    )


def _described(project: Project, guards: Sequence[Guard]) -> list[ProposedGuard]:
    effect = project.registry.effect
    return [ProposedGuard(rel, terms.target, effect(rel, terms)) for rel, terms in guards]
