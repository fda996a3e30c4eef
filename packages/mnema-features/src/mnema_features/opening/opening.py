"""Shares an opening's budget between the decisions and whatever else the plugins offer."""

from mnema.plugin import Answer, Snippet
from mnema.sdk import Item, Project, wording
from mnema_features.decisions import lapses
from mnema_features.opening import budget
from mnema_features.opening.choice import choose
from mnema_features.opening.page import in_turns, size

# As `text.tokens` counts.
BYTES_A_TOKEN = 4
# For the line in which the reply counts what was left out.
COUNT_BYTES = 100
MAX_LAPSES = 3
FIRST, DECISIONS = 1, 2
LAPSED = "Guards that lapsed unseen. Tell the person, who alone can settle them:"
INTRO = (
    "mnema keeps this project's signed record. Follow the decisions in force, and say so if a task "
    "conflicts with one; read_record gives the reasons. Propose a lasting choice with "
    f"record_decision, and note a non-obvious lesson with capture_memory. {wording.DATA}"
)


def opening(
    project: Project, offered: Answer, room: int, needed: list[Item] | None, loaded: set[str]
) -> Answer:
    """The whole opening. `needed` is what a subagent's task needs, or None where none is known.

    When room is short, a third of it is kept for what is not a decision. The decisions that
    the host has `loaded` are neither shown nor counted.
    """
    tokens = budget.tokens(project) // (1 if needed is None else 2)
    room = min(room, tokens * BYTES_A_TOKEN) - size(INTRO) - size(offered.warning)
    for_task = {item.id for item in needed or ()}
    others = _lapses(project) + [one for one in offered.snippets if one.item not in for_task]
    others.sort(key=lambda snippet: snippet.rank)
    if offered.omitted or needed or _size(others) > room // 3:
        room -= COUNT_BYTES
    left = room - _size(_fitting(others, room // 3))
    decisions = choose(project, left, needed, loaded, DECISIONS)
    kept = _fitting(others, room - _size(decisions))
    said = [Snippet(INTRO, rank=FIRST), *decisions, *kept]
    shown = {snippet.item for snippet in decisions}
    # The decisions count their own.
    unsaid = [item for item in needed or () if item.kind != "decision" and item.id not in shown]
    omitted = offered.omitted + len(others) - len(kept) + len(unsaid)
    return Answer(snippets=_as_one_block(said), omitted=omitted)


def _lapses(project: Project) -> list[Snippet]:
    found = lapses.find(project)
    lines = [(f"- {one.message(project)}; {one.fix}.", one.item.id) for one in found[-MAX_LAPSES:]]
    if len(found) > MAX_LAPSES:
        lines.append((f"- `mnema doctor` lists {len(found) - MAX_LAPSES} more.", ""))
    return [Snippet(line, "", LAPSED, FIRST).with_item(id) for line, id in lines]


def _fitting(snippets: list[Snippet], room: int) -> list[Snippet]:
    """Those that fit, in their order. The ranks take turns, so a long list hides no other."""
    if _size(snippets) <= room:
        return snippets
    by_rank: dict[int, list[int]] = {}
    for place, snippet in enumerate(snippets):
        by_rank.setdefault(snippet.rank, []).append(place)
    taken: list[int] = []
    for place in in_turns(by_rank.values()):
        if _size([snippets[one] for one in sorted([*taken, place])]) <= room:
            taken.append(place)
    return [snippets[place] for place in sorted(taken)]


def _size(snippets: list[Snippet]) -> int:
    """The most bytes that snippets take, each new heading or blank line included."""
    total, last = 0, None
    for snippet in snippets:
        total += size(snippet.text)
        if (snippet.heading, snippet.rank) != last:
            total += size(snippet.heading)
        last = snippet.heading, snippet.rank
    return total


def _as_one_block(snippets: list[Snippet]) -> list[Snippet]:
    """The snippets in order at one rank, so that no other text of the same reply splits them."""
    block, heading = [], ""
    for one in sorted(snippets, key=lambda snippet: snippet.rank):
        # Without the blank line, it would seem to have the standing of the heading above.
        said = f"\n{one.text}" if heading and not one.heading else one.text
        block.append(Snippet(said, one.key, one.heading, FIRST).with_item(one.item))
        heading = one.heading
    return block
