import random

from forge import time
from mnema.record import order
from mnema.record.entry import Entry


def entry(tail, seq, second, *after):
    id = f"{tail:064x}-{0:032x}"
    return Entry(id, seq, f"{tail}.{seq}", True, time(second), "k", "w", "s", {}, None, None, after)


def merged(*tails):
    return [each.hash for each in order.merged(tails)]


def by_the_specification(tails):
    queues = [list(tail) for tail in tails]
    while left := {each.hash for queue in queues for each in queue}:
        ready = [queue for queue in queues if queue and left.isdisjoint(queue[0].after)]
        yield min(ready, key=lambda queue: (queue[0].at, queue[0].tail)).pop(0)


def test_a_tail_keeps_its_order_against_the_clock():
    assert merged([entry(1, 0, 5), entry(1, 1, 1)], [entry(2, 0, 3)]) == ["2.0", "1.0", "1.1"]


def test_a_citation_beats_the_clock_and_an_absent_one_is_ignored():
    tails = [entry(1, 0, 1, "2.0")], [entry(2, 0, 9)], [entry(3, 0, 2, "gone")]
    assert merged(*tails) == ["3.0", "2.0", "1.0"]


def test_the_tail_id_breaks_a_tie():
    assert merged([entry(2, 0, 1)], [entry(1, 0, 1)]) == ["1.0", "2.0"]


def test_merging_and_ranking_both_give_the_specified_order():
    for seed in range(400):
        dice, tails, ranks = random.Random(seed), [[], [], [], []], {}
        for _ in range(20):
            number = dice.randrange(4)
            tail, after = tails[number], dice.sample([*ranks, "gone"], dice.random() < 0.4)
            made = entry(number, len(tail), dice.randrange(6), *after)
            before = [*after, *(each.hash for each in tail[-1:])]
            ranks[made.hash] = order.rank(made, [ranks.get(each, b"") for each in before])
            tail.append(made)
        expected = [each.hash for each in by_the_specification(tails)]
        assert merged(*tails) == expected == sorted(ranks, key=ranks.get), seed
