"""While git has left a record incomplete, or merged two, the index still equals a rebuild."""

import random
from contextlib import closing

import pytest

from faults import SOAK
from forge import ANA, BEN, CAL, Record, contents
from mnema_features.integrity.relink import signed_again


def assert_equals_a_rebuild(record):
    with closing(record.index()) as kept, closing(record.index(rebuilt=True)) as rebuilt:
        assert contents(kept) == contents(rebuilt)


def sign_again(tail, name):
    """Give a tail another record's name, as a relink does, or a checkout of one."""
    for file, data in signed_again(tail.key, tail.id, tail.checkpoints.read_bytes(), name).items():
        (tail.folder / file).write_bytes(data)


def test_the_served_record_takes_the_name_of_the_other(tmp_path):
    record = Record(tmp_path / ".mnema")
    larger, smaller = record.tail(ANA), record.tail(BEN, name=True)
    larger.decide("1")
    assert_equals_a_rebuild(record)

    sign_again(larger, smaller.name)

    assert_equals_a_rebuild(record)


@pytest.mark.parametrize("seed", range(100 if SOAK else 4))
def test_any_tails_of_three_records_come_and_go(tmp_path, seed):
    chance, record = random.Random(seed), Record(tmp_path / ".mnema")
    tails = [record.tail(key, name=True) for key in (ANA, BEN, CAL)]
    names = [tail.name for tail in tails]
    for step in range(20):
        key, name = chance.choice([ANA, BEN, CAL]), chance.choice(names)
        action = chance.choice(["add", "add", "add", "remove", "rename", "lose a key"])
        if action == "add":
            tails.append(record.tail(key, found=chance.random() < 0.2, name=name))
            for number in range(chance.randint(1, 2)):
                tails[-1].decide(f"{step}{number}")
        elif action == "remove" and len(tails) > 1:
            tails.pop(chance.randrange(len(tails))).remove()
        elif action == "rename":
            sign_again(chance.choice(tails), name)
        else:
            (record.path / f"keys/{key.fingerprint}.pub").unlink(missing_ok=True)
        assert_equals_a_rebuild(record)
