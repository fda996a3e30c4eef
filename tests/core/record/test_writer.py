import itertools
import os
import stat
from pathlib import Path

import pytest

from forge import Record, extend, lines, snapshot
from mnema import files
from mnema.errors import LimitError, MnemaError
from mnema.index import write_state
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.transaction import Transaction
from mnema.record import append, canonical, hashes, keyring, keys
from mnema.record.tail import entry_line
from mnema.sdk import installed_plugins

NOTE = "memory.captured", "n", {"content": "Words"}


class Crash(BaseException):
    """Stands for the process dying: nothing in the writer handles it."""


@pytest.fixture
def record(project):
    return Record(project / ".mnema")


def write(record, *ids, which=None):
    with (
        Project(str(record.path.parent), installed_plugins()) as project,
        Transaction(project, Actor(which)) as transaction,
    ):
        for id in ids:
            transaction.add("public", "memory.captured", id, {"content": "Words"})


def written(record):
    assert record.verify().level == "fully-signed"
    return {item.id for item in record.index().items()}


def fail(patch, step, error):
    """Stop at the writer's nth step: before a file write, half way through it, or after it."""
    steps, real = itertools.count(), files.write

    def broken(path, data, **options):
        for part in (None, data[: len(data) // 2], data):
            if next(steps) == step:
                if part is not None:
                    real(path, part, **options)
                raise error
        real(path, data, **options)

    patch.setattr(files, "write", broken)


def test_first_write_makes_a_private_key_and_the_layout(project, record):
    (key,) = project.person.mnema_home.glob("identity/keys/*.key")
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    (tail,) = (record.path / "tails").iterdir()
    assert tail.name.startswith(f"{key.stem}-")
    assert sorted(os.listdir(tail)) == ["000001.jsonl", "checkpoints.jsonl", "tailproof.json"]
    assert os.listdir(record.path / "keys") == [f"{key.stem}.pub"]
    assert record.verify().name == hashes.record_name(tail.name)


@pytest.mark.parametrize("new_tail", [False, True])
def test_every_byte_is_synced_before_the_write_returns(project, record, monkeypatch, new_tail):
    write(record, "first")
    if new_tail:
        project.commit()
    before, synced = snapshot(record.path), set()
    monkeypatch.setattr(os, "fsync", lambda fd: synced.add(os.fstat(fd)[1:7:5]))
    write(record, "a", "b")
    changed = [path for path, data in snapshot(record.path).items() if before.get(path) != data]
    page, *signed = sorted(changed)
    assert (page.parent.name, len(signed)) == ("pages", 2 + new_tail)
    changed += [signed[0].parent, record.path / "tails", page.parent] * new_tail
    assert {path.stat()[1:7:5] for path in changed} <= synced
    assert record.verify().checkpoints == 3


@pytest.mark.parametrize("commit", ["never", "before", "between"])
def test_a_crash_at_any_step_leaves_all_of_an_act_or_none(project, record, monkeypatch, commit):
    for step in range(12):
        write(record, "start")
        if commit == "before":
            project.commit()
        with monkeypatch.context() as patch:
            fail(patch, step, Crash)
            with pytest.raises(Crash):
                write(record, f"a{step}", f"b{step}")
        assert record.verify().problems == []
        if commit == "between":
            project.commit()
        write(record, f"next{step}")
        ids = written(record)
        assert f"next{step}" in ids
        assert (f"a{step}" in ids) == (f"b{step}" in ids)
        if commit == "between":
            assert project.json("verify", "--since", "HEAD")["ok"]


def test_a_full_disk_is_refused_and_leaves_nothing(record, monkeypatch):
    for step in range(9):
        write(record, "start")
        before = snapshot(record.path)
        with monkeypatch.context() as patch:
            fail(patch, step, OSError(28, "No space left on device"))
            with pytest.raises(MnemaError, match="No space left on device; nothing was recorded"):
                write(record, "a")
        assert snapshot(record.path) == before


@pytest.mark.parametrize("crashed", [False, True])
def test_foreign_unsigned_lines_are_neither_signed_nor_cut(project, record, monkeypatch, crashed):
    write(record, "first")
    if crashed:
        with monkeypatch.context() as patch:
            fail(patch, 3, Crash)
            with pytest.raises(Crash):
                write(record, "ours")
    (segment,) = project.segments()
    first = canonical.loads(lines(segment)[0][:-1])
    body = canonical.dumps(
        first["event"] | dict(zip(("kind", "subject", "payload"), NOTE, strict=True))
    )
    place = segment.parent.name, 1, first["link"]["hash"]
    extend(segment, entry_line(body, hashes.entry(body, *place), *place) + b"\n")
    before = snapshot(segment.parent)
    write(record, "next")
    assert snapshot(segment.parent) == before
    assert (record.verify().unsigned, [i.id for i in record.index().items()]) == (
        1,
        ["first", "next"],
    )


def test_a_restored_or_full_tail_is_not_extended(project, record, monkeypatch):
    write(record, "first")
    (segment,) = project.segments()
    early = snapshot(segment.parent)
    write(record, "cut")
    for path, data in early.items():
        path.write_bytes(data)
    write(record, "a")
    assert snapshot(segment.parent) == early
    monkeypatch.setattr(append, "MAX_FILE", 10)
    write(record, "b")
    assert (len(project.segments()), written(record)) == (3, {"first", "a", "b"})


@pytest.mark.parametrize(
    ("draft", "error", "said"),
    [
        (("task.created", "t", {}), MnemaError, "lacks 'title'"),
        (("check.passed", "r", {"commit": "c", "command": "c"}), MnemaError, "checker keys"),
        (("task.created", "t", {"title": "x" * 65_537}), LimitError, "64 KiB"),
        (("ext.big", "t", {"all": ["x " * 30_000] * 18}), LimitError, "1 MiB"),
        (("ext.odd", "t", {"number": float("nan")}), MnemaError, "no canonical form"),
    ],
)
def test_a_refused_act_writes_to_no_tree(project, record, draft, error, said):
    before = snapshot(project.root)

    def attempt():
        with (
            Project(str(project.root), installed_plugins()) as opened,
            Transaction(opened, Actor()) as transaction,
        ):
            transaction.add("private", *NOTE)
            transaction.add("public", *draft)

    with pytest.raises(error, match=said):
        attempt()
    assert snapshot(project.root) == before


def test_an_enrolled_key_writes_as_its_identity_until_revoked(repo):
    record, key = Record(repo / ".mnema"), keyring.signer()
    ana = record.tail()
    ana.enrol(key)
    write(record, "a")
    assert record.index().item("a").who == ana.who
    ana.revoke(key, after=[entry.hash for entry in record.index().events.of("a")])
    with pytest.raises(MnemaError, match="may no longer write"):
        write(record, "b")
    assert written(record) == {"a"}


def test_an_agents_key_writes_only_under_its_name(repo):
    record = Record(repo / ".mnema")
    record.tail().enrol_agent(keyring.signer(), "bot")
    with pytest.raises(MnemaError, match="outside its enrolment"):
        write(record, "a")
    write(record, "b", which="bot")
    assert written(record) == {"b"}


def test_an_unreadable_key_is_named_and_never_replaced(record):
    key = Path(keyring.key_file())
    key.write_text("damaged")
    with pytest.raises(MnemaError, match="is not a private key"):
        write(record, "a")
    assert key.read_text() == "damaged"


def cited(segment):
    return len(canonical.loads(lines(segment)[0][:-1])["event"].get("after", ()))


def test_a_write_cites_few_tails_however_many_homes_wrote_side_by_side(project, record):
    record.name = record.verify().name
    for number in range(40):
        record.tail(keys.Signer(bytes([number + 1]) * 32))
    before = set(project.segments())

    write(record, "mine")

    (segment,) = set(project.segments()) - before
    assert cited(segment) <= write_state.MAX_FRONTIER + 1


def test_a_founding_shares_its_tail_with_nothing(project, record, teammate):
    project.person = teammate
    project.decide("One")
    project.decide("Two")

    held = [path.read_bytes() for path in record.path.glob("tails/*/0*.jsonl")]
    assert sorted((data.count(b"\n"), b"founded" in data) for data in held) == [
        (1, True),
        (1, True),
        (6, False),
    ]
