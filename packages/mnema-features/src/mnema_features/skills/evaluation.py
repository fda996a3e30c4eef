"""The evaluation gate: the one way in which a skill is adopted or a note suppressed.

It builds its own report by replaying recall with and without the change, and takes no argument
that could stand in for one. A transaction refuses an adoption that comes without such a report.
"""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mnema.sdk import (
    NARROWED,
    Item,
    MnemaError,
    Project,
    Transaction,
    corrections,
    rels,
    rules,
    visibility,
    wording,
    words,
)
from mnema_features.canaries import watching
from mnema_features.canaries.canaries import Trigger, brought_back, passes
from mnema_features.recall import AT, BEFORE, RECALL
from mnema_features.recall.engine import Recall
from mnema_features.skills import safety
from mnema_features.work import tasks

MAX_CORRECTIONS, MAX_FIX_WORDS = 500, 30
TRIGGER_KINDS = {RECALL: "prompt", AT: "path", BEFORE: "command"}


class RejectedError(MnemaError):
    """The change did not pass. Nothing was written."""


class GateReport(NamedTuple):
    """What the gate measured. It travels with the adoption, so it holds no text, only counts."""

    item: str
    canaries: int
    guards: int
    contexts: int
    recalled_before: int
    recalled_after: int

    def __str__(self) -> str:
        return (
            f"It passed the gate: {self.canaries} canaries and {self.guards} guards hold, and "
            f"{self.recalled_after} of {self.contexts} correction contexts recall their fix "
            f"({self.recalled_before} before)."
        )


def commit(
    transaction: Transaction, item: Item, why: str, replaced: Sequence[Item] = ()
) -> GateReport:
    """Adopt a skill in place of `replaced`, or suppress a note, if the change passes."""
    report, failures = _evaluate(transaction.project, item, replaced)
    if failures:
        heading = f"the evaluation gate rejected {wording.named(item)}:"
        raise RejectedError("\n  ".join([heading, *failures]))
    stored = json.dumps(report._asdict(), separators=(",", ":"))
    transaction.link(item.scope, item.id, rels.EVALUATED, stored)
    if item.kind == "skill":
        tasks.step(transaction, item, "adopt", {"note": why})
    else:
        transaction.link(item.scope, item.id, rels.SUPPRESSED, why)
    return report


def _evaluate(
    project: Project, item: Item, replaced: Sequence[Item]
) -> tuple[GateReport, list[str]]:
    """The report on a change, and each way in which it fails."""
    adopting = item.kind == "skill"
    overrides = {item.id: adopting} | {old.id: False for old in replaced}
    before, after = Recall(project), Recall(project, overrides)
    failures = list(safety.probe(project, item)) if adopting else []

    canaries = 0
    for link, watched in watching.canaries(project):
        wanted, trigger = item if watched in replaced else watched, Trigger.of(link)
        if wanted.id in overrides or visibility.recalled(wanted):
            canaries += 1
            if passes(after, wanted, trigger) is False:
                how = "would no longer" if passes(before, wanted, trigger) else "would not"
                named = wording.named(wanted)
                failures.append(f"a canary fails: the {trigger} {how} bring back {named}")

    guards = rules.every(project, project.registry.guard_rels())
    links = project.links(item.id) if adopting else []
    kept = {(link.rel.removesuffix(NARROWED), rules.terms_of(project, link)) for link in links}
    for rule in guards:
        if overrides.get(rule.item.id) is False and (rule.rel, rule.terms) not in kept:
            failures.append(f"a guard would be lost: {wording.named(rule.item)} {rule.effect}")

    contexts = list(_contexts(project))
    now, then = (
        sum(not fixes.isdisjoint(brought_back(recall, trigger)) for trigger, fixes in contexts)
        for recall in (before, after)
    )
    if then < now:
        failures.append(
            f"the objective falls: {then} of {len(contexts)} correction contexts would "
            f"recall their fix, against {now} now"
        )
    return GateReport(item.id, canaries, len(guards), len(contexts), now, then), failures


def _contexts(project: Project) -> Iterator[tuple[Trigger, set[str]]]:
    """Each correction's context and first cue, with the ids of the items that carry its fix."""
    for tree in project.trees():
        newest = tree.items(
            kind="correction", state="active", order="newest", limit=MAX_CORRECTIONS
        )
        for correction in newest:
            links = tree.links(target=correction.id, rel=rels.DERIVED)
            derived = filter(None, (project.item(link.subject, tree.scope) for link in links))
            fixes = {correction.id, *(skill.id for skill in derived if _has_fix(skill, correction))}
            if correction.about and correction.about != corrections.ANYWHERE:
                yield Trigger("prompt", correction.about), fixes
            if cues := [link for link in project.links(correction.id) if link.rel in TRIGGER_KINDS]:
                yield Trigger(TRIGGER_KINDS[cues[0].rel], cues[0].target), fixes


def _has_fix(skill: Item, correction: Item) -> bool:
    _, _, fix = corrections.parts(correction.body) or ("", "", "")
    return " ".join(words.sequence(fix)[:MAX_FIX_WORDS]) in " ".join(words.sequence(skill.body))
