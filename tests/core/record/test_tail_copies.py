"""The copies of a tree that git does not hold."""

import stat

import pytest

from forge import Record, keep, snapshot, swap
from mnema.record import copies, layout


@pytest.fixture
def ana(tmp_path):
    return Record(tmp_path / "record").tail()


def kept(tail):
    """Bring the copies up to date, and give the entries that the tail's copy then holds."""
    tree = str(tail.record.path)
    copies.keep(tree, layout.listing(tree))
    return copies.read(tree).get(tail.id, {}).get(f"tails/{tail.id}/{tail.segment.name}")


def is_cut(tail):
    return copies.is_cut(tree := str(tail.record.path), layout.listing(tree))


def test_a_copy_follows_what_is_signed_and_never_shrinks(ana):
    first = ana.segment.read_bytes()
    assert (kept(ana), is_cut(ana)) == (first, False)
    ana.note(signed=False)
    assert (kept(ana), is_cut(ana)) == (first, False)
    ana.sign()
    whole = ana.segment.read_bytes()
    assert kept(ana) == whole
    keep(ana.segment, 0)
    keep(ana.checkpoints, 0)
    assert (kept(ana), is_cut(ana)) == (whole, True)
    assert len(snapshot(ana.record.path / copies.FOLDER)) == 1


def test_only_the_files_that_differ_are_put_back(ana):
    ana.note()
    whole = kept(ana)
    swap(ana.segment, b"Words", b"Sword")

    assert copies.restore(str(ana.record.path)) == [
        f"{ana.record.path}/tails/{ana.id}/{ana.segment.name}"
    ]
    assert ana.segment.read_bytes() == whole


def test_the_copy_of_a_tail_that_is_gone_goes_too(ana):
    kept(ana)
    ana.remove()

    assert (kept(ana), snapshot(ana.record.path / copies.FOLDER)) == (None, {})


@pytest.mark.needs("posix")
def test_a_copy_is_private(ana):
    kept(ana)
    (copy,) = snapshot(ana.record.path / copies.FOLDER)

    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
