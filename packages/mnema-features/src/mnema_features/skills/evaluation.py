"""The evaluation gate: the one way in which a skill is adopted or a memory suppressed.

It builds its own report by replaying recall with and without the change, and takes no argument
that could stand in for one. An act refuses an adoption that comes without such a report.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mnema.sdk import (
    NOTES,
    Item,
    MnemaError,
    Project,
    Transaction,
    corrections,
    credentials,
    lint,
    matching,
    rels,
    rules,
    text,
    visibility,
    wording,
    words,
)
from mnema_features.canaries import canaries, watching
from mnema_features.recall import CUES
from mnema_features.recall.engine import Recall
from mnema_features.skills import PROMOTED
from mnema_features.work import tasks

NARROWER = {"public": ("private", "global"), "global": ("private",), "private": ()}
MOST_CONTEXTS = 500
QUOTED = 24
KINDS = dict(zip(CUES, ("prompt", "path", "command"), strict=True))


class RejectedError(MnemaError):
    """The change did not pass. Nothing was written."""


class Report(NamedTuple):
    """Ids and counts only: a report travels with the adoption, and prompts may be private."""

    item: str
    canaries: int
    guards: int
    contexts: int
    recalled_before: int
    recalled_after: int


def commit(transaction: Transaction, item: Item, why: str, replaced: Sequence[Item] = ()) -> Report:
    """Adopt a skill in place of `replaced`, or suppress a note, if the change passes."""
    project, adopting = transaction.project, item.kind == "skill"
    overrides = {item.id: adopting} | {each.id: False for each in replaced}
    before, after = Recall(project), Recall(project, overrides)
    watched = [
        (link, item if each in replaced else each) for link, each in watching.canaries(project)
    ]
    watched = [(link, e) for link, e in watched if e.id in overrides or visibility.recalled(e)]
    guards = rules.every(project, project.registry.guard_rels())
    failures = [*_safety(project, item)] if adopting else []
    for link, wanted in watched:
        kind = link.rel.removeprefix("canary-")
        if canaries.passes(after, wanted, kind, link.target) is False:
            how = (
                "would no longer"
                if canaries.passes(before, wanted, kind, link.target)
                else "would not"
            )
            failures.append(
                f'a canary fails: the {kind} "{text.line(link.target, 80)}" '
                f"{how} bring back {wording.named(wanted)}"
            )
    kept = {(link.rel, link.target) for link in project.links(item.id)} if adopting else set()
    for rule in guards:
        if overrides.get(rule.item.id) is False and (rule.rel, rule.address) not in kept:
            failures.append(f"a guard would be lost: {wording.named(rule.item)} {rule.effect}")
    contexts = [*_contexts(project)]
    scores = [
        sum(bool(ids & canaries.brought(recall, *context)) for context, ids in contexts)
        for recall in (before, after)
    ]
    if scores[1] < scores[0]:
        failures.append(
            f"the objective falls: {scores[1]} of {len(contexts)} correction contexts would "
            f"recall their fix, against {scores[0]} now"
        )
    if failures:
        raise RejectedError(
            f"the evaluation gate rejected {wording.named(item)}:"
            + "".join(f"\n  {each}" for each in failures)
        )
    report = Report(item.id, len(watched), len(guards), len(contexts), *scores)
    transaction.link(
        item.scope, item.id, rels.EVALUATED, json.dumps(report._asdict(), separators=(",", ":"))
    )
    if adopting:
        tasks.step(transaction, item, "adopt", {"note": why})
    else:
        transaction.link(item.scope, item.id, rels.SUPPRESSED, why)
    return report


def _safety(project: Project, skill: Item) -> Iterator[str]:
    links = project.links(skill.id)
    said = "\n".join([skill.text, *(link.target for link in links if link.rel in CUES)])
    if found := credentials.find(said) or lint.injection_reason(said):
        yield f"the safety probe found {found}"
    elif "quarantined" in skill.flags:
        yield "the safety probe found text that is in quarantine"
    own = [link for link in links if link.scope == skill.scope]
    sources = [project.item(link.target, skill.scope) for link in own if link.rel == rels.DERIVED]
    # Promoting is the person's explicit act that lets text cross.
    promoted = any(link.rel == PROMOTED and not link.which for link in own)
    drawn = [each for each in sources if each and each.scope in NARROWER[skill.scope]]
    for other in [*drawn, *([] if promoted else _quoted(project, skill))][:3]:
        yield f"the safety probe found text from the narrower {other.scope} tree, in {other.label}"


def _quoted(project: Project, skill: Item) -> Iterator[Item]:
    """Standing notes of a narrower scope that the skill repeats a line of."""
    body = " ".join(words.sequence(skill.text))
    shared = "".join(
        " ".join(words.sequence(each.body)) for each in _neighbours(project, skill, [skill.scope])
    )
    for note in _neighbours(project, skill, NARROWER[skill.scope]):
        lines = corrections.parts(note.body) or note.body.split("\n")
        spelt = [" ".join(words.sequence(line)) for line in lines]
        if note.id in skill.text or any(
            len(e) >= QUOTED and e in body and e not in shared for e in spelt
        ):
            yield note


def _neighbours(project: Project, skill: Item, scopes: Sequence[str]) -> Iterator[Item]:
    for tree in project.trees(*scopes) if scopes else ():
        rows = matching.sharing(tree, words.terms(skill.text)[:400], matching.MAX_RARE)
        yield from (
            e
            for e in matching.items(tree, rows).values()
            if e.kind in NOTES and e.state == "active"
        )


def _contexts(project: Project) -> Iterator[tuple[tuple[str, str], set[str]]]:
    """Each correction's context, with the items that carry its fix."""
    for tree in project.trees():
        for item in tree.items(
            kind="correction", state="active", order="newest", limit=MOST_CONTEXTS
        ):
            cues = [(KINDS[e.rel], e.target) for e in project.links(item.id) if e.rel in KINDS]
            told = (
                [("prompt", item.about)]
                if item.about and item.about != corrections.ANYWHERE
                else []
            )
            skills = tree.links(target=item.id, rel=rels.DERIVED)
            for context in [*told, *cues[:1]]:
                yield (
                    context,
                    {item.id, *_carrying(project, item, [link.subject for link in skills])},
                )


def _carrying(project: Project, correction: Item, ids: Sequence[str]) -> Iterator[str]:
    fix = words.sequence((corrections.parts(correction.body) or ("",))[-1])[:30]
    found: Mapping[str, Item | None] = {id: project.item(id, correction.scope) for id in ids}
    yield from (
        id
        for id, each in found.items()
        if each and " ".join(fix) in " ".join(words.sequence(each.body))
    )
