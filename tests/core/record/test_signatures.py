"""The workers take the signatures off the reader. tests/faults/test_bytes.py has their faults."""

import os

import pytest

from forge import Record, swap
from mnema.record import layout, signatures
from mnema.record.folder import TreeFolder
from mnema.record.signatures import MIN_PARALLEL_BYTES, Workers


def set_cores(monkeypatch, count):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(count), raising=False)


@pytest.mark.parametrize(
    ("size", "cores", "shared"),
    [((1 << 20) + 1, 2, True), (1 << 20, 2, False), (1 << 30, 1, False), (1 << 30, 8, True)],
)
def test_only_much_work_on_several_cores_is_shared(monkeypatch, size, cores, shared):
    set_cores(monkeypatch, cores)

    assert signatures.worth_sharing(size) == shared


def test_workers_take_every_tail_and_suspect_no_sound_one(tmp_path, monkeypatch):
    record = Record(tmp_path / "record")
    ana, bare = record.tail(), record.tail(found=False)
    for number in range(3):
        ana.note(f"note{number}")
    folder = TreeFolder(str(record.path), layout.listing(str(record.path)))
    size = ana.checkpoints.stat().st_size
    set_cores(monkeypatch, 2)
    assert size < MIN_PARALLEL_BYTES
    assert Workers(folder).sizes == {}
    for name, value in ("MIN_PARALLEL_BYTES", 0), ("MIN_SPAN_BYTES", 1), ("MAX_SPANS", 3):
        monkeypatch.setattr(signatures, name, value)

    workers = Workers(folder)

    assert (workers.suspect_tails(), workers.sizes) == (set(), {ana.id: size, bare.id: 0})


def test_the_proof_of_a_tail_with_no_checkpoint_is_checked(tmp_path, monkeypatch):
    record = Record(tmp_path / "record")
    record.tail()
    bare = record.tail(found=False)
    swap(bare.proof, bare.name.encode(), b"0" * 64)
    set_cores(monkeypatch, 2)
    monkeypatch.setattr(signatures, "MIN_PARALLEL_BYTES", 0)
    workers = Workers(TreeFolder(str(record.path), layout.listing(str(record.path))))
    job = bare.id, str(bare.folder), bare.key.public.hex(), 0, 0

    assert workers.suspect_tails() == signatures.failing_tails([job]) == {bare.id}


def test_no_worker_is_sent_through_a_symlink(tmp_path, monkeypatch):
    ana = Record(tree := tmp_path / "record").tail()
    ana.proof.symlink_to(ana.proof.rename(tmp_path / "moved"))
    set_cores(monkeypatch, 2)
    monkeypatch.setattr(signatures, "MIN_PARALLEL_BYTES", 0)

    assert Workers(TreeFolder(str(tree), layout.listing(str(tree)))).sizes == {}
