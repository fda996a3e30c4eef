"""`mnema tail list`."""

import pytest

from forge import BEN, Record, swap
from workshop import Clone, Person


@pytest.fixture
def forged(tmp_path, sandbox):
    return Clone(tmp_path / "forged", sandbox), Record(tmp_path / "forged/.mnema")


def test_each_tail_says_what_it_holds_newest_first(forged):
    project, record = forged
    ana, ben, idle = record.tail(), record.tail(BEN), record.tail(found=False)
    idle.note()
    ben.move("1", "accept", after=[ana.decide("1", "Use \x1b[31mtabs")])

    *rows, total = project.mnema("tail", "list").out.splitlines()

    assert [row[:8] for row in rows] == [tail.id[-8:] for tail in (ben, ana, idle)]
    assert [row.rpartition("  ")[2] for row in rows] == [
        *("acts on ADR-1", 'ADR-1 "Use \\u001b[31mtabs"', "memory.captured")
    ]
    assert total == "3 tails with 6 events, in the public tree."
    about = project.json("tail", "list", "ADR-1")["tails"]
    assert [(one["id"], one["head"], one["events"]) for one in about] == [
        (ben.id, ben.head, 2),
        (ana.id, ana.head, 3),
    ]


def test_many_tails_fit_on_a_screen(forged):
    project, record = forged
    record.tail()
    for number in range(30):
        record.tail(found=False).note(f"note {number}")

    lines = project.mnema("tail", "list").out.splitlines()

    assert len(lines) == 21
    assert "31 tails" in lines[-1]
    assert "--all" in lines[-1]
    assert len(project.json("tail", "list", "--all")["tails"]) == 31
    assert len(project.json("tail", "list", "--limit", "2")["tails"]) == 2


def test_a_broken_tree_is_not_listed(forged):
    project, record = forged
    tail = record.tail()
    tail.note()
    swap(tail.segment, b"Words", b"Wards")

    assert "tail repair" in project.mnema("tail", "list", code=1).err


def test_a_founding_is_listed_as_older_than_the_act_that_came_with_it(project, tmp_path):
    for number in range(8):
        Clone(project.root, Person(tmp_path / str(number))).decide(f"First of {number}")

    listed = project.json("tail", "list")["tails"]

    assert ["identity.founded" in tail["kinds"] for tail in listed[:16]] == [False, True] * 8
