"""Pairs each reworded rule of an instructions file with its decision, where that is clear."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from mnema_features.adr import words
from mnema_features.adr.rule_files.sentences import CODE

# The share of words that two wordings have in common: to be one rule, and to be a rival for that.
ALIKE, RIVAL = 0.7, 0.6
MAX_PAIRS, MAX_WORDS, MIN_WORDS = 10_000, 200, 3


def pairs(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The places of each old and new wording that are alike, and like no other."""
    if len(old) * len(new) > MAX_PAIRS:
        return []
    before, after = ([words.bare(one).split()[:MAX_WORDS] for one in own] for own in (old, new))
    scores = {(i, j): _likeness(a, b) for i, a in enumerate(before) for j, b in enumerate(after)}
    near = [pair for pair, score in scores.items() if score >= RIVAL]
    olds, news = [i for i, _ in near], [j for _, j in near]
    return [
        (i, j) for i, j in near if scores[i, j] >= ALIKE and olds.count(i) == news.count(j) == 1
    ]


def keeps_code(old: str, new: str) -> bool:
    """Whether two wordings name the same commands, paths and code."""
    return {*CODE.findall(old)} == {*CODE.findall(new)}


def _likeness(one: list[str], other: list[str]) -> float:
    """From 0 to 1. A wording that only goes on from the other is alike."""
    shorter = min(len(one), len(other))
    if shorter >= MIN_WORDS and one[:shorter] == other[:shorter]:
        return 1
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= RIVAL else 0
