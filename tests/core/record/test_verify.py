import json

import pytest

from forge import ANA, Record, extend, keep, lines, places, swap
from mnema.record import append, canonical
from record_cases import LEDGER, NOTES, PROOF, REFUSALS, SEGMENT, change_last


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "record")


@pytest.fixture
def tail(record):
    """Three events under three checkpoints, already indexed."""
    made = record.tail()
    made.note("one", "First")
    made.note("two", "Second")
    assert record.problems() == record.notes() == []
    return made


@pytest.mark.parametrize("case", REFUSALS)
def test_refusal(record, tail, case):
    damage, *place = REFUSALS[case]
    damage(tail)
    assert record.problems() == [tuple(place)]
    assert record.verify().level == ("unreadable" if place[0] == "unreadable" else "broken")


def test_an_old_signature_is_checked_too(record, tail):
    swap(tail.checkpoints, json.loads(lines(tail.checkpoints)[0])["sig"].encode(), b"0" * 128)
    assert places(record.verify().problems) == [("signature", LEDGER, 1)]


def test_a_record_of_nothing(record):
    record.tail(found=False)
    assert places(record.verify().problems) == [("empty", "tails", 0)]


def test_misnamed_and_missing_key(record, tail):
    other = (record.path / f"keys/{ANA.fingerprint}.pub").rename(record.path / "keys/b.pub")
    assert record.problems() == [("key", "b.pub", 0), ("key", tail.id, 0)]
    other.unlink()
    assert record.problems() == [("key", tail.id, 0)]


@pytest.mark.parametrize(
    "where", ["keys", "tails", "keys/x", "tails/{}", "tails/{}/x", "tails/{}/witness/x"]
)
def test_symlink(record, tail, tmp_path, where):
    path = record.path / where.format(tail.id)
    path.parent.mkdir(exist_ok=True)
    if path.exists():
        path.rename(tmp_path / "moved")
    path.symlink_to(tmp_path / "moved")
    assert record.problems() == [("symlink", path.name, 0)]


@pytest.mark.parametrize("case", NOTES)
def test_note(record, tail, case):
    change, notes = NOTES[case]
    change(tail)
    assert (record.problems(), record.notes()) == ([], notes)
    assert record.verify().level == "fully-signed"


def test_unnamed_tail(record, tail):
    other = record.tail(found=False)
    change_last(other.proof, ANA, record=None, scheme="mnema-tail/1")
    assert record.notes() == ["empty", "unnamed"]


def test_any_split_into_segments_but_a_torn_line_only_in_the_last(record, tail):
    (tail.folder / "000002.jsonl").write_bytes(b"".join(lines(tail.segment)[1:]))
    keep(tail.segment, 0)
    assert record.problems() == record.notes() == []
    extend(tail.segment, b"{")
    assert record.problems() == [("unreadable", SEGMENT, 2)]


def test_levels(record, tail):
    tail.note(signed=False, which=tail.who)
    found = record.verify()
    assert (found.level, found.unsigned) == ("signed-through-last-checkpoint", 1)
    assert ("unsigned", SEGMENT, 4) in places(found.notes)
    tail.checkpoints.unlink()
    assert record.verify().level == "hash-chain-only"


FORMATTERS = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "BOM": lambda data: b"\xef\xbb\xbf" + data,
    "indented": lambda data: "".join(
        json.dumps(each, indent=2) + "\n" for each in canonical.loose(data)
    ).encode(),
}


@pytest.mark.parametrize("style", FORMATTERS)
def test_a_rewrite_is_told_from_a_changed_value(record, tail, style):
    tail.segment.write_bytes(FORMATTERS[style](tail.segment.read_bytes()))
    assert places(record.verify().problems) == [("reformatted", SEGMENT, 1)]
    swap(tail.segment, b"Second", b"Forged")
    (problem,) = record.verify().problems
    assert problem.code == "unreadable"
    assert problem.message.endswith("and a value was changed")


def test_no_claim_of_a_mere_rewrite_without_signatures(record, tail):
    tail.note(signed=False)
    tail.segment.write_bytes(FORMATTERS["CRLF"](tail.segment.read_bytes()))
    assert places(record.verify().problems) == [("unreadable", SEGMENT, 1)]


def test_require(repo):
    Record(repo / ".mnema").tail().note(signed=False)
    assert repo.json("verify", code=1)["level"] == "signed-through-last-checkpoint"
    assert repo.json("verify", "--require", "chained")["ok"] is True


def test_since_sees_what_leaves_a_valid_record(repo):
    record = Record(repo / ".mnema")
    tail, other = record.tail(), record.tail()
    early = tail.save()
    tail.note()
    repo.commit()
    tail.note()
    assert repo.json("verify", "--since", "HEAD")["ok"]
    tail.restore(early)
    other.remove()
    assert repo.json("verify")["ok"]
    problems = repo.json("verify", "--since", "HEAD", code=1)["trees"][0]["problems"]
    found = sorted((each["code"], each["line"]) for each in problems)
    assert found == [("removed", 0)] * 3 + [("rewritten", 2)] * 2
    assert "no commit 'nowhere'" in repo.mnema("verify", "--since", "nowhere", code=1).err


def test_checkpoints_are_counted_without_blank_lines(record, tail):
    tail.checkpoints.write_bytes(tail.checkpoints.read_bytes().replace(b"\n", b"\n\n"))
    assert record.verify().checkpoints == 3


def test_a_proof_is_for_one_tail(record, tail):
    tail.proof.write_bytes(append.sign_proof(ANA, f"{ANA.fingerprint}-{'0' * 32}", tail.name))
    assert record.problems() == [("signer", PROOF, 1)]
