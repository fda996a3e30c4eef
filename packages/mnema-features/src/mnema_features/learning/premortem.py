"""Shows how attempts like a plan failed, and the rules that it touches."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from attrs import frozen

from mnema.sdk import (
    ENDED,
    Item,
    MnemaError,
    Project,
    content,
    matching,
    rules,
    temp_fts,
    text,
    wording,
    words,
)
from mnema.sdk.results import AboutItem
from mnema_features.links.named_paths import named_paths
from mnema_features.recall.engine import Recall
from mnema_features.recall.similarity import stem_sets
from mnema_features.work import runs

NOTHING = (
    "Nothing in the record bears on this plan: no similar attempt failed, and it touches no rule."
)
BYTES_A_TOKEN, HEADING_BYTES = 4, 200
MAX_ENTRIES_A_WORD, MAX_TERMS, MAX_PATHS = 2000, 200, 200


@frozen
class Lesson(AboutItem):
    """One line of a premortem. `kind` is the item's kind, how it ended, or its rule's verdict."""

    id: str
    kind: str
    text: str


@frozen
class Premortem:
    """What bears on a plan, within the budget. `text` is all of it as a model gets it."""

    failures: list[Lesson]
    rules: list[Lesson]
    omitted: int
    text: str


def run_premortem(project: Project, plan: str, budget: int = 800) -> Premortem:
    """The premortem of a plan, in about `budget` tokens."""
    if budget < 100:
        raise MnemaError("the budget must be at least 100 tokens")
    plan, recall = content("plan", plan), Recall(project.require())
    named = list(named_paths(project, plan))
    cued = [hit.item for hit in (*recall.prompt(plan), *recall.writing(named))]
    near = list(dict.fromkeys([*cued, *related_items(project, plan)]))
    against = _turning_down(near, plan)
    failures = [found for item in near if (found := _failure(project, item, item in against))]
    touched = list(_touched_rules(project, plan, named))
    listed = {lesson.id for lesson in (*touched, *failures)}
    for item in near:
        if item.in_force and item.id not in listed:
            said = f"{wording.cite(item)} {wording.reasons(item, 300)}"
            touched.append(_lesson(item, item.kind, said))
    return _within_budget(failures, touched, budget * BYTES_A_TOKEN - HEADING_BYTES)


def related_items(project: Project, said: str) -> list[Item]:
    """The items that share two telling words with a text, or its only one, closest first."""
    terms = [term for term in words.terms(said) if term not in words.EVERYDAY][:MAX_TERMS]
    found = []
    for tree in project.trees():
        shared = matching.sharing(tree, terms, MAX_ENTRIES_A_WORD)
        with temp_fts.TempFts() as fts:
            counts = dict(zip(shared, map(len, fts.stem_sets([*shared.values()])), strict=True))
        close = {row for row in shared if counts[row] >= min(2, len(terms))}
        found += [(counts[row], item) for row, item in matching.items(tree, close).items()]
        # One word is enough where it is the very option that was turned down.
        others = [row for row in shared if row not in close][:MAX_ENTRIES_A_WORD]
        found += [(1, item) for item in _turning_down(matching.items(tree, others).values(), said)]
    found.sort(key=lambda pair: (pair[0], pair[1].at, pair[1].id), reverse=True)
    return [item for _, item in found if "quarantined" not in item.flags]


def _within_budget(failures: list[Lesson], touched: list[Lesson], room: int) -> Premortem:
    kept = set()
    # The two lists take turns, so that neither crowds the other out.
    for pair in zip_longest(touched, failures):
        for lesson in filter(None, pair):
            if (size := len(f"- {lesson.text}\n".encode())) <= room:
                room -= size
                kept.add(lesson)
    omitted = len({*failures, *touched} - kept)
    failures = [lesson for lesson in failures if lesson in kept]
    touched = [lesson for lesson in touched if lesson in kept]
    lines = []
    if failures:
        lines += ["How similar attempts failed:", *(f"- {lesson.text}" for lesson in failures)]
    if touched:
        lines += ["Rules that it touches:", *(f"- {lesson.text}" for lesson in touched)]
    if omitted:
        lines.append(f"({omitted} more left out of the budget.)")
    said = "\n".join([*lines, wording.DATA]) if lines else NOTHING
    return Premortem(failures, touched, omitted, said)


def _failure(project: Project, item: Item, turns_down_plan: bool) -> Lesson | None:
    name = wording.name(item)
    if item.kind == "correction" and item.state == "active":
        said = f"{name} ({wording.standing(item)}): {wording.quote(item.body, 450)}"
        return _lesson(item, item.kind, said)
    if item.kind == "run" and (run := runs.view(project, item)).status in ("failed", "abandoned"):
        goal, agent = wording.quote(run.goal or "", 150), text.line(run.agent, 40)
        summary = wording.quote(run.summary or "no summary", 250)
        return _lesson(item, item.kind, f"{name} by {agent}, {goal} {run.status}: {summary}")
    if item.kind == "decision" and item.state in ENDED:
        moves = project.tree(item.scope).events.find(subject=item.id, kind="decision.transitioned")
        why = " ".join(map(str, moves[-1].payload.get("fields", {}).values()))
        return _lesson(item, item.state, f"{wording.cite(item)}: {wording.quote(why, 250)}")
    if item.in_force and turns_down_plan:
        return _lesson(item, "turned-down", f"{wording.cite(item)} {wording.reasons(item, 400)}")
    return None


def _turning_down(items: Iterable[Item], plan: str) -> list[Item]:
    """The decisions whose alternatives name what a plan would do."""
    decisions = [item for item in items if item.alternatives]
    options = stem_sets(
        " ".join(set(words.terms(item.alternatives or "")) - words.EVERYDAY) for item in decisions
    )
    planned, *titles = stem_sets([plan, *(item.title for item in decisions)])
    found = []
    for item, stems, title in zip(decisions, options, titles, strict=True):
        rejected = stems - title
        if len(rejected & planned) >= (1 if len(rejected) <= 4 else 2):
            found.append(item)
    return found


def _touched_rules(project: Project, plan: str, named: list[str]) -> Iterator[Lesson]:
    planned = set(words.sequence(plan))
    found = [rule for path in named[:MAX_PATHS] for rule in rules.covering(project, path)]
    on_commands = rules.every(project, project.registry.guard_rels("command"))
    found += [rule for rule in on_commands if planned.issuperset(words.sequence(rule.address))]
    for rule in dict.fromkeys(sorted(found, key=lambda rule: rules.VERDICTS.index(rule.verdict))):
        said = f"{wording.cite(rule.item)} {rule.effect}. {wording.reasons(rule.item, 200)}"
        yield _lesson(rule.item, rule.verdict, said)


def _lesson(item: Item, kind: str, said: str) -> Lesson:
    return Lesson(item.id, kind, said, item=item)
