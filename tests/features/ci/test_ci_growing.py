"""`mnema ci` by one index: it agrees with the full way, and does not look at old tails."""

import os
import random
import shutil
from collections import Counter
from unittest import mock

import pytest

from forge import ANA, BEN, CAL, Record, anchor, keep, swap, time
from mnema import git
from mnema.index.verified import DoubtError, cache_file
from mnema.record import keys, layout, signatures, verify
from mnema_features.ci import base_index, judging, snapshots

STAGED, BASE, HEAD = ("--staged",), ("--base", "main"), ("--base", "main", "--head", "HEAD")


def both_ways(clone, *options):
    """The codes of the failures, and whether the quick way gave them. The full way must agree."""
    asked = "ci", *options, "--notes-need-approval", "--json"
    with mock.patch.object(snapshots, "Copy", wraps=snapshots.Copy) as copied:
        quick = clone.mnema(*asked, code=None).json
    if not copied.called:
        with mock.patch.object(judging, "GrowingSnapshots", side_effect=DoubtError):
            assert quick == clone.mnema(*asked, code=None).json
    failed = {found["code"] for found in quick["findings"] if found["level"] == "fail"}
    return sorted(failed), not copied.called


def acts(clone, note):
    """What a team does to a record, each as a function."""
    public, why = ("--scope", "public"), ("--reason", "No.")
    commands = [
        ("memory", "Locks are slow", "--recall", "locks", "--at", "db", *public),
        ("memory", "A secret", "--sealed", "--at", "db", *public),
        ("retract", note, *why),
        ("decision", "record", "No floats", "Why.", "--refuses", "db/a", "--accept", "Yes."),
        ("decision", "supersede", "ADR-2", "ADR-3", *why),
        ("decision", "amend", "ADR-3", "--title", "Plain words", *why),
        ("link", "ADR-3", "site", "--rel", "changes-with"),
        ("unlink", "ADR-1", "src/billing", "--rel", "refuses-a-write", *why),
        ("switch", "off", "edit-asks-a-person"),
        ("decision", "retire", "ADR-1", "--reason", "No.", "--which", "claude"),
    ]
    return [lambda command=command: clone.mnema(*command) for command in commands]


def test_both_ways_agree_on_what_a_team_does(guarded):
    note = guarded.json("memory", "Use the race flag", "--recall", "tests", "--scope", "public")
    guarded.commit()
    guarded.git("switch", "-qc", "work")
    rng, todo = random.Random(1), acts(guarded, note["id"])
    rng.shuffle(todo)
    for number, act in enumerate(todo):
        act()
        guarded.write(rng.choice(["db/a", "docs/a.md", "src/billing/a.py"]), str(number))
        guarded.git("add", "-A")
        assert both_ways(guarded, *STAGED) == ([], True)
        guarded.commit()
        if number == 2:
            assert both_ways(guarded, *BASE)[1]
            guarded.git("switch", "-q", "main")
            guarded.decide("Meanwhile", "--asks", "docs")
            guarded.commit()
            assert both_ways(guarded, *STAGED) == ([], True)
            guarded.git("switch", "-q", "work")
    assert both_ways(guarded, *BASE) == both_ways(guarded, *HEAD)
    assert both_ways(guarded, *BASE)[1]


def test_a_stamp_on_an_old_tail_changes_nothing(project):
    project.decide("Frozen", "--refuses", ".")
    project.commit()
    project.git("switch", "-qc", "work")
    stamp = f"{project.segments()[0].parent.relative_to(project.root)}/witness/{'0' * 64}.ots"
    for path in (stamp, ".mnema/witness/a.tsr", ".mnema/tails/left-behind/witness/a.ots"):
        project.write(path, "pending")
    project.git("add", "-A")
    assert both_ways(project, *STAGED) == ([], True)
    project.commit()
    for options in (STAGED, BASE, HEAD):
        assert both_ways(project, *options) == ([], True)
    assert project.json("pages") == {"written": [], "removed": [], "saved": None}

    project.git("branch", "-f", "main")
    assert both_ways(project, *BASE)[0] == []
    project.write(stamp, "rewritten")
    assert both_ways(project, *BASE)[0] == ["stamp-removed"]
    project.git("checkout", "--", stamp)
    (project / f"{stamp}.link").symlink_to("elsewhere")
    project.commit()
    assert both_ways(project, *HEAD) == (["broken"], False)


def test_forgetting_a_note_leaves_no_word_in_the_index_of_another_commit(project):
    project.commit()
    project.git("switch", "-qc", "work")
    note = project.json("memory", "zebrafish", "--sealed", "--scope", "public")["id"]
    project.commit()
    for branch in ("main", "work"):
        project.mnema("ci", "--staged")
        project.git("switch", "-q", branch)

    project.mnema("forget", note)

    indexes = project.person.mnema_home.glob("cache/index/*")
    assert [file.name for file in indexes if b"zebrafish" in file.read_bytes()] == []


@pytest.fixture
def forged(repo):
    """A committed record of two tails, with the index of `ci --staged` built."""
    repo.person.mnema_home.mkdir()
    repo.record = Record(repo / ".mnema")
    repo.founding = repo.record.tail()
    repo.old = repo.record.tail(found=False)
    repo.old.note("old", "Keep cents")
    repo.old.note("older", "Keep euros")
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.mnema("ci", "--staged")
    return repo


def new_tail(clone, key=ANA, **options):
    tail = clone.record.tail(key, **{"found": key is not ANA} | options)
    tail.note("new", "First")
    tail.note("newer", "Second")
    return tail


def key_file(clone, key):
    return clone / f".mnema/keys/{key.fingerprint}.pub"


def spoil_signature(path):
    signature = path.read_bytes().partition(b'"sig":"')[2][:128]
    swap(path, signature, signature[::-1])


def revoke(clone):
    payload = {"revokedFp": ANA.fingerprint, "reason": "Lost."}
    clone.record.tail(found=False).add("key.revoked", anchor(ANA), payload, at=time(101))


DAMAGE = {
    "an edit to an old tail": lambda c: swap(c.old.segment, b"cents", b"coins"),
    "an old tail that is cut": lambda c: [keep(f, 0) for f in (c.old.segment, c.old.checkpoints)],
    "an old tail that is removed": lambda c: shutil.rmtree(c.old.folder),
    "an old key that is removed": lambda c: key_file(c, ANA).unlink(),
    "a second segment in an old tail": lambda c: (c.old.folder / "000002.jsonl").write_text("{}\n"),
    "an edit to a new tail": lambda c: swap(new_tail(c).segment, b"First", b"Worst"),
    "a bad signature before a good one": lambda c: spoil_signature(new_tail(c).checkpoints),
    "an unsigned line": lambda c: keep(new_tail(c).checkpoints, 0),
    "a tail without its key": lambda c: (new_tail(c, BEN), key_file(c, BEN).unlink()),
    "a tail without its founding": lambda c: new_tail(c, BEN, found=False),
    "a tail of another record": lambda c: new_tail(c, name=True),
    "a key under another name": lambda c: key_file(c, BEN).write_bytes(keys.public_pem(CAL.public)),
    "a revocation before old events": revoke,
}


def test_damage_is_left_to_the_full_way(forged):
    for name, damage in DAMAGE.items():
        damage(forged)
        forged.git("add", "-A")
        failed, is_quick = both_ways(forged, *STAGED)
        assert {"broken", "cut"} & {*failed}, name
        assert not is_quick, name
        forged.git("reset", "-q", "--hard")
    new_tail(forged, CAL)
    forged.git("add", "-A")
    assert both_ways(forged, *STAGED) == ([], True)


def test_an_event_that_the_base_cites_may_change_its_order(forged, tmp_path):
    late = new_tail(forged)
    forged.record.tail(found=False).note("early", at=time(101), after=[late.head])
    late.folder.rename(tmp_path / "late")
    forged.commit()
    (tmp_path / "late").rename(late.folder)
    forged.git("add", "-A")

    assert both_ways(forged, *STAGED) == ([], False)


def test_a_file_in_place_of_a_folder_meets_the_guards_below_it(forged):
    guard = forged.record.tail(found=False)
    guard.decide("1")
    guard.move("1", "accept")
    for address in ("src/billing/a.py", "srcs/b.py"):
        guard.link("1", address)
    forged.commit()
    forged.write("src")
    forged.git("add", "-A")

    assert [found["path"] for found in forged.json("ci", "--staged")["findings"]] == ["src"]


def test_only_a_comparison_with_the_base_reads_the_checkout(forged):
    times = forged.old.segment.stat()
    forged.git("update-index", "--assume-unchanged", forged.old.segment)
    swap(forged.old.segment, b"cents", b"coins")
    os.utime(forged.old.segment, ns=(times.st_atime_ns, times.st_mtime_ns))
    new_tail(forged)

    assert both_ways(forged, *STAGED) == ([], True)
    assert both_ways(forged, *BASE) == (["broken", "cut"], False)


@pytest.mark.parametrize("damage", ["edit", "signature", "partial removal", "removed founding"])
def test_a_kept_index_does_not_hide_damage_that_was_committed(forged, damage):
    {
        "edit": lambda: swap(forged.old.segment, b"cents", b"coins"),
        "signature": lambda: spoil_signature(new_tail(forged).checkpoints),
        "partial removal": forged.old.proof.unlink,
        "removed founding": lambda: shutil.rmtree(forged.founding.folder),
    }[damage]()
    forged.commit()

    assert "broken" in both_ways(forged, *STAGED)[0]


def test_an_index_waits_for_the_signatures_that_workers_check(forged, monkeypatch):
    monkeypatch.setattr(signatures, "MIN_PARALLEL_BYTES", 0)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    os.unlink(cache_file(str(forged / ".mnema")))
    spoil_signature(forged.old.checkpoints)
    forged.commit()

    for _ in range(2):
        assert "broken" in both_ways(forged, *STAGED)[0]


def test_an_index_is_not_built_from_files_that_the_commit_lacks(forged):
    os.unlink(cache_file(str(forged / ".mnema")))
    swap(forged.old.segment, b"cents", b"coins")
    forged.commit()
    swap(forged.old.segment, b"coins", b"cents")

    assert "broken" in both_ways(forged, *STAGED)[0]


@pytest.mark.parametrize("start", [0, 8192 * 2])
def test_a_damaged_index_changes_no_answer(forged, start):
    new_tail(forged)
    forged.git("add", "-A")
    wanted = forged.json("ci", "--staged")
    with open(cache_file(str(forged / ".mnema")), "r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 200_000)

    assert forged.json("ci", "--staged") == wanted
    assert both_ways(forged, *STAGED) == ([], True)


def test_a_machine_with_no_home_is_left_without_one(forged, tmp_path):
    for options in (STAGED, BASE):
        forged.mnema("ci", *options, env={"HOME": str(tmp_path / "absent")})

    assert not (tmp_path / "absent").exists()


def test_a_plugins_check_is_given_every_note(forged, monkeypatch):
    def notes():
        seen = []
        spy = lambda bases, *_, **__: seen.extend(bases[0].tree("public").items()) or []  # noqa: E731
        with mock.patch.object(judging.verdicts, "checked", spy):
            forged.mnema("ci", "--staged")
        return [item.id for item in seen]

    assert notes() == []
    monkeypatch.setattr(base_index, "OWN_CHECKS", "nobody.")
    assert notes() == ["old", "older"]


def work_of_staged(clone):
    """How many signatures, listings and verifications a check takes, and git's lines of output."""
    counted = Counter()

    def counting(module, name, size=lambda _: 1):
        real = getattr(module, name)

        def call(*args, **options):
            counted[name] += size(result := real(*args, **options))
            return result

        return mock.patch.object(module, name, call)

    with (
        counting(keys, "verifies"),
        counting(layout, "listing"),
        counting(verify, "Verification"),
        counting(git, "run", lambda said: said.count(b"\n") + said.count(b"\0")),
    ):
        clone.mnema("ci", "--staged")
    return counted


def test_the_work_follows_the_commit_and_not_the_record(forged):
    def work():
        forged.mnema("ci", "--staged")
        new_tail(forged)
        forged.git("mv", "README.md", "moved.md")
        forged.git("add", "-A")
        with_a_tail = work_of_staged(forged)
        forged.commit()
        after_a_commit = work_of_staged(forged)
        forged.git("reset", "-q", "--hard", "HEAD~")
        return with_a_tail, after_a_commit, work_of_staged(forged)

    guard = forged.record.tail(found=False)
    guard.decide("1")
    guard.link("1", "README.md", "governs")
    forged.commit()
    small = work()
    for number in range(30):
        forged.record.tail(found=False).note(f"n{number}")
    forged.commit()

    assert work() == small
    assert [counted["verifies"] for counted in small] == [3, 3, 0]
    assert not any(counted["listing"] or counted["Verification"] for counted in small)
