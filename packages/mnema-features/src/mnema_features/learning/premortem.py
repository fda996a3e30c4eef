"""Before a plan is carried out: how similar attempts failed, and the rules that it touches."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import (
    Item,
    MnemaError,
    Project,
    content,
    matching,
    paths,
    rules,
    text,
    visibility,
    wording,
    words,
)
from mnema_features.recall.engine import Recall
from mnema_features.recall.similarity import stems
from mnema_features.work import runs

NOTHING = (
    "Nothing in the record bears on this plan: no similar attempt failed, and it touches no rule."
)
BYTES_A_TOKEN = 4
COMMON = 2000


class Lesson(NamedTuple):
    id: str
    kind: str
    text: str


class Premortem(NamedTuple):
    failures: list[Lesson]
    rules: list[Lesson]
    omitted: int
    text: str


def premortem(project: Project, plan: str, budget: int = 800) -> Premortem:
    if budget < 100:
        raise MnemaError("the budget must be at least 100 tokens")
    plan, recall = content("plan", plan), Recall(project.require())
    named = list(_paths(project, plan))
    cued = [hit.item for hit in (*recall.prompt(plan), *recall.writing(named))]
    near = list(dict.fromkeys([*cued, *related(project, plan)]))
    failures = [each for item in near if (each := _failure(project, item, plan))]
    touched = [*_rules(project, plan, named)]
    known = {each.id for each in (*touched, *failures)}
    touched += [
        Lesson(e.id, e.kind, f"{wording.cite(e)} {wording.reasons(e, 300)}")
        for e in near
        if e.in_force and e.id not in known
    ]
    room, kept = budget * BYTES_A_TOKEN - 200, set[Lesson]()
    # The two lists take turns, so that neither crowds the other out.
    for _, lesson in sorted([*enumerate(touched), *enumerate(failures)], key=lambda pair: pair[0]):
        if len(lesson.text.encode()) + 3 <= room:
            room -= len(lesson.text.encode()) + 3
            kept.add(lesson)
    omitted = len({*failures, *touched} - kept)
    failures, touched = ([each for each in own if each in kept] for own in (failures, touched))
    lines = []
    for heading, own in (
        ("How similar attempts failed:", failures),
        ("Rules that it touches:", touched),
    ):
        lines += [heading] * bool(own) + [f"- {each.text}" for each in own]
    lines += [f"({omitted} more left out of the budget.)"] * bool(omitted)
    return Premortem(
        failures, touched, omitted, "\n".join([*lines, wording.DATA]) if lines else NOTHING
    )


def related(project: Project, said: str) -> list[Item]:
    """Items that share two telling words with a text, or its only one. The closest come first."""
    terms = [each for each in words.terms(said) if each not in words.EVERYDAY][:200]
    found = []
    for tree in project.trees():
        rows = matching.sharing(tree, terms, COMMON)
        shares = {row: len({term[:5] for term in own}) for row, own in rows.items()}
        enough = [row for row in rows if shares[row] >= min(2, len(terms))]
        found += [(shares[row], item) for row, item in matching.items(tree, enough).items()]
        # One word is enough where it is the very option that was turned down.
        lone = matching.items(tree, [row for row in rows if row not in enough][:COMMON]).values()
        found += [
            (1, item) for item in lone if item.kind == "decision" and _turned_down(item, said)
        ]
    found.sort(key=lambda pair: (pair[0], pair[1].at, pair[1].id), reverse=True)
    return [item for _, item in found if "quarantined" not in item.flags]


def _failure(project: Project, item: Item, plan: str) -> Lesson | None:
    if item.kind == "correction" and item.state == "active" and visibility.current(project, item):
        return Lesson(
            item.id,
            item.kind,
            f"{wording.name(item)} ({wording.standing(item)}): {wording.quote(item.body, 450)}",
        )
    if item.kind == "run" and (run := runs.view(project, item)).status in ("failed", "abandoned"):
        summary = wording.quote(run.summary or "no summary", 250)
        said = f"{wording.quote(run.goal or '', 150)} {run.status}: {summary}"
        return Lesson(
            item.id, item.kind, f"{wording.name(item)} by {text.line(run.agent, 40)}, {said}"
        )
    if item.kind == "decision" and item.state in ("rejected", "superseded"):
        last = project.tree(item.scope).events.find(subject=item.id, kind="decision.transitioned")[
            -1
        ]
        why = " ".join(map(str, last.payload.get("fields", {}).values()))
        return Lesson(item.id, item.state, f"{wording.cite(item)}: {wording.quote(why, 250)}")
    if item.in_force and _turned_down(item, plan):
        return Lesson(item.id, "turned-down", f"{wording.cite(item)} {wording.reasons(item, 400)}")
    return None


def _turned_down(item: Item, plan: str) -> bool:
    options = " ".join(e for e in words.terms(item.alternatives or "") if e not in words.EVERYDAY)
    own = stems(options) - stems(item.title)
    return bool(own) and len(own & stems(plan)) >= (1 if len(own) <= 4 else 2)


def _paths(project: Project, plan: str) -> Iterator[str]:
    for word in dict.fromkeys(each.rstrip(".:") for each in re.findall(r"[\w./*-]+", plan)[:5000]):
        plausible = "/" in word or "." in word or os.path.lexists(os.path.join(project.root, word))
        if plausible and (parts := paths.segments(word, project.root)):
            yield paths.spell(parts)


def _rules(project: Project, plan: str, named: list[str]) -> Iterator[Lesson]:
    said = set(words.sequence(plan))
    found = [rule for path in named[:200] for rule in rules.covering(project, path)]
    found += [
        rule
        for rule in rules.every(project, project.registry.guard_rels("command"))
        if said.issuperset(words.sequence(rule.address))
    ]
    for rule in dict.fromkeys(sorted(found, key=lambda rule: rules.VERDICTS.index(rule.verdict))):
        item = rule.item
        yield Lesson(
            item.id,
            rule.verdict,
            f"{wording.cite(item)} {rule.effect}. {wording.reasons(item, 200)}",
        )
