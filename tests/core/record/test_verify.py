import json

import pytest

from forge import ANA, BEN, Record, extend, keep, lines, places, swap, time
from mnema.record import append, canonical, hashes
from mnema.record.tail import message_of

SEGMENT, LEDGER, PROOF = "000001.jsonl", "checkpoints.jsonl", "tailproof.json"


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


def change_last(path, signer=None, **changes):
    """Change a signed object's fields, dropping those given None, and perhaps sign it again."""
    *before, last = lines(path)
    value = {key: each for key, each in (json.loads(last) | changes).items() if each is not None}
    if signer:
        value["sig"] = signer.sign(message_of(canonical.dumps(value)))
    path.write_bytes(b"".join(before) + canonical.dumps(value) + b"\n")


def rehash_last(tail):
    *before, last = lines(tail.segment)
    value = json.loads(last.replace(b"Second", b"Forged"))
    body, link = canonical.dumps(value["event"]), value["link"]
    link["hash"] = hashes.entry(body, tail.id, link["seq"], link["prev"])
    tail.segment.write_bytes(b"".join(before) + canonical.dumps(value) + b"\n")


def change_link(tail, /, **changes):
    change_last(tail.segment, link=json.loads(lines(tail.segment)[-1])["link"] | changes)


REFUSALS = {
    "not UTF-8": (lambda t: swap(t.segment, b"First", b"\xff"), "unreadable", SEGMENT, 2),
    "not JSON": (lambda t: extend(t.segment, b"<<<<<<<\n"), "unreadable", SEGMENT, 4),
    "long line": (lambda t: extend(t.segment, b"x" * 2**21), "unreadable", SEGMENT, 4),
    "entry field": (lambda t: change_last(t.segment, more=1), "unreadable", SEGMENT, 3),
    "event field": (lambda t: t.note(more=1), "unreadable", SEGMENT, 4),
    "missing field": (lambda t: t.add("task.created", "t", {}), "unreadable", SEGMENT, 4),
    "ill-typed field": (lambda t: t.note(content=1), "unreadable", SEGMENT, 4),
    "version": (lambda t: t.note(v=2), "unreadable", SEGMENT, 4),
    "scheme": (lambda t: change_last(t.checkpoints, ANA, scheme="x/3"), "unreadable", LEDGER, 3),
    "value": (lambda t: swap(t.segment, b"First", b"Worst"), "hash", SEGMENT, 2),
    "gap": (lambda t: keep(t.segment, 0, 2), "chain", SEGMENT, 2),
    "fork": (lambda t: keep(t.segment, 0, 1, 1, 2), "chain", SEGMENT, 3),
    "prev": (lambda t: change_link(t, prev="0" * 64), "chain", SEGMENT, 3),
    "tail": (lambda t: change_link(t, tail="other"), "chain", SEGMENT, 3),
    "no proof": (lambda t: t.proof.unlink(), "proof", PROOF, 0),
    "bad proof": (lambda t: change_last(t.proof, BEN), "signature", PROOF, 1),
    "signature": (lambda t: change_last(t.checkpoints, BEN), "signature", LEDGER, 3),
    "root": (rehash_last, "root", LEDGER, 3),
    "ledger prev": (lambda t: change_last(t.checkpoints, ANA, prev="0"), "checkpoint", LEDGER, 3),
    "range": (lambda t: keep(t.checkpoints, 0, 2), "checkpoint", LEDGER, 2),
    "cut entry": (lambda t: keep(t.segment, 0, 1), "checkpoint", LEDGER, 3),
    "event signer": (lambda t: t.note(signerFp=BEN.fingerprint), "signer", SEGMENT, 4),
    "ledger signer": (lambda t: change_last(t.checkpoints, ANA, signerFp="f"), "signer", LEDGER, 3),
    "own agent": (lambda t: t.note(which=f"\ufeff{t.who} "), "signer", SEGMENT, 4),
    "two names": (lambda t: change_last(t.checkpoints, ANA, record="0" * 64), "name", LEDGER, 3),
    "older scheme": (
        lambda t: change_last(t.checkpoints, ANA, record=None, scheme="mnema-checkpoint/1"),
        *("name", LEDGER, 3),
    ),
    "two records": (lambda t: t.record.tail(BEN, name=True), "two-records", "tails", 0),
    "no key": (lambda t: (t.record.path / "keys/a.pub").write_text("x"), "key", "a.pub", 0),
}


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


NOTES = {
    "empty tail": (lambda t: t.record.tail(found=False), ["empty"]),
    "stray": (lambda t: (t.folder / "x.orig").touch(), ["stray"]),
    "finder's files": (lambda t: [(t.folder / n).touch() for n in (".DS_Store", "._a")], []),
    "blank line": (lambda t: extend(t.segment, b"\n"), []),
    "key alone": (lambda t: t.record.publish(BEN), ["keyless"]),
    "torn entry": (lambda t: extend(t.segment, b'{"event":{"at'), ["torn"]),
    "torn checkpoint": (lambda t: extend(t.checkpoints, b'{"con'), ["torn"]),
    "unknown kind": (lambda t: t.add("x.new", "s", {"a": 1.5}, v=3), ["unknown-kind"]),
    "absent citation": (lambda t: t.note(after=["0" * 64]), ["absent"]),
    "clock": (lambda t: t.record.tail(BEN).note(after=[t.head], at=time(0)), ["clock"]),
    "agent": (lambda t: t.note(which="bot"), ["agents"]),
}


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
