"""Records at the very edge of a rule, on either side of it."""

import calendar
import itertools
import json
import os
import stat

import pytest

from forge import ANA, BEN, CAL, Record, anchor, extend, keep, lines, places, swap, time
from mnema.record import append, canonical, hashes, keys, kinds, layout, naming
from mnema.record.entry import BreakError, Finding
from mnema.record.folder import TreeFolder
from mnema.record.tail import Cursor, TailReader, entry_line, is_tail, message_of
from mnema.record.verify import Verification

LEDGER = "checkpoints.jsonl"
PEM = keys.public_pem(BEN.public)


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "record")


@pytest.fixture
def ana(record):
    return record.tail()


def messages(findings):
    return [each.message for each in findings]


def reader(tail, cursor=None):
    path = str(tail.record.path)
    return TreeFolder(path, layout.listing(path)).reader(tail.id, cursor)


def resign(path, old, new):
    """Change the bytes of the last signed object, and give it a signature that holds."""
    *before, last = lines(path)
    assert old in last
    line = last.replace(old, new).removesuffix(b"\n")
    line = line.replace(json.loads(last)["sig"].encode(), ANA.sign(message_of(line)).encode())
    path.write_bytes(b"".join(before) + line + b"\n")


def unname(tail):
    for path in tail.proof, tail.checkpoints:
        resign(path, b'"record":"%b",' % tail.name.encode(), b"")
        resign(path, b'/2"', b'/1"')
    last = hashes.digest(message_of(lines(tail.checkpoints)[-1][:-1]))
    tail.cursor = tail.cursor._replace(last_checkpoint=last)


def test_a_seed_gives_the_key_of_the_formats_example():
    seed = bytes.fromhex("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
    assert keys.Signer(seed).fingerprint.startswith("06e3fd8fda29bb60ab59557de61edb0a")


def test_a_first_entry_follows_null():
    link = {"hash": "h", "prev": None, "seq": 0, "tail": "t"}
    assert entry_line(b"{}", "h", "t", 0, None) == canonical.dumps({"event": {}, "link": link})


def test_a_signature_has_one_spelling_and_one_message():
    signed = ANA.sign(b"ab")
    claims = (b"ab", signed), (b"ab", signed.upper()), (b"b", signed + b"a".hex())
    assert [keys.verifies(ANA.public, *each) for each in claims] == [True, False, False]


KEY_FILES = {
    "empty": lambda path: path.touch(),
    "another label": lambda path: path.write_bytes(PEM.replace(b"PUBLIC", b"SECRET")),
    "another curve": lambda path: path.write_bytes(PEM.replace(b"K2Vw", b"K2Vu")),
    "a later curve": lambda path: path.write_bytes(PEM.replace(b"K2Vw", b"K2Vx")),
    "padded to 4 KiB": lambda path: path.write_bytes(PEM.ljust(4096, b"\n")),
}


@pytest.mark.parametrize("case", KEY_FILES)
def test_a_key_file_that_holds_no_key(record, ana, case):
    KEY_FILES[case](record.path / f"keys/{BEN.fingerprint}.pub")
    assert messages(record.verify().problems) == ["not an Ed25519 public key"]


def test_a_key_is_not_read_through_a_symlink(record, ana, tmp_path):
    key = record.path / f"keys/{ANA.fingerprint}.pub"
    key.symlink_to(key.rename(tmp_path / "moved"))
    assert [each.code for each in record.verify().problems] == ["symlink", "key", "key"]


def test_a_folder_not_named_as_a_tail(record, ana):
    ana.folder.rename(f"{ana.folder}0")
    assert record.problems() == [("layout", f"{ana.id}0", 0)]


def test_a_witness_folder_is_no_stray(record, ana):
    (ana.folder / "witness").mkdir()
    assert record.notes() == []


@pytest.mark.parametrize(
    ("kind", "sound", "unsound"),
    [
        ("state", [None, "a"], ["", 1]),
        ("list", [["a"]], ["a", {"a": 1}, [1], []]),
        ("seq", [0], [-1, 0.5, True, "0"]),
        ("hash", ["0" * 64], ["0" * 63, "A" * 64, 0]),
        ("time", ["2000-02-29T00:00:00.000Z"], ["2100-02-29T00:00:00.000Z", 0]),
        ("proof", [{"note": "a"}], ["a", ["note"], {}]),
    ],
)
def test_a_field_takes_only_its_type(kind, sound, unsound):
    fitting = [each for each in sound + unsound if not kinds.fields_error({"x": each}, f"x:{kind}")]
    assert fitting == sound


def last_is(to):
    return lambda t: resign(t.checkpoints, b'"toSeq":2', b'"toSeq":' + to)


def change_proof(old, new):
    return lambda t: resign(t.proof, old, new)


UNREADABLE, START = "the line is ", "the checkpoint should start at entry 2"
BREAKS = {
    "gap": (lambda t: keep(t.segment, 0, 2), "a gap: entry 2 stands where 1 should"),
    "fork": (lambda t: keep(t.segment, 0, 0), "a fork: entry 0 stands where 1 should"),
    "link field": (lambda t: swap(t.segment, b'"seq":1,', b""), "the entry lacks 'seq'"),
    "payload": (
        lambda t: t.add("task.created", "t", {}),
        "the payload of task.created lacks 'title'",
    ),
    "span overlaps": (lambda t: resign(t.checkpoints, b'"fromSeq":2', b'"fromSeq":1'), START),
    "span is empty": (last_is(b"1"), START),
    "end with a leading zero": (last_is(b"02"), UNREADABLE),
    "end with a sign": (last_is(b"+2"), UNREADABLE),
    "end in another script": (last_is(b"\xb2"), UNREADABLE),
    "end of 5000 digits": (last_is(b"9" * 5000), UNREADABLE),
    "quotes in a signature": (
        lambda t: swap(t.checkpoints, lines(t.checkpoints)[2].split(b'"sig":"')[1][:9], b'"' * 9),
        UNREADABLE,
    ),
    "first prev a word": (
        lambda t: (
            keep(t.checkpoints, 0),
            resign(t.checkpoints, b'"prev":null', b'"prev":"None"'),
            resign(t.checkpoints, b'"toSeq":0', b'"toSeq":2'),
        ),
        "the checkpoint does not follow the one before",
    ),
    "proof a list": (lambda t: t.proof.write_bytes(b"[]\n"), "unknown scheme None"),
    "proof scheme": (change_proof(b"tail/2", b"tail/3"), "unknown scheme 'mnema-tail/3'"),
    "proof field": (
        change_proof(b'{"record"', b'{"a":1,"record"'),
        "the signed object has an extra field 'a'",
    ),
    "proof too long": (
        lambda t: extend(t.proof, b"x" * canonical.MAX_LINE),
        "the line is over the 1 MiB limit",
    ),
}


@pytest.mark.parametrize("case", BREAKS)
def test_a_break_is_named_for_its_cause(record, ana, case):
    damage, start = BREAKS[case]
    ana.note("one")
    ana.note("two")
    damage(ana)
    assert [each[: len(start)] for each in messages(record.verify().problems)] == [start]


def test_a_torn_line_may_be_as_long_as_the_limit(record, ana):
    extend(ana.segment, b"x" * canonical.MAX_LINE)
    assert record.notes() == ["torn"]


def test_a_whole_last_line_needs_no_line_end(record, ana):
    for path in ana.segment, ana.checkpoints:
        path.write_bytes(path.read_bytes()[:-1])
    assert (record.notes(), record.verify().level) == ([], "fully-signed")


def test_an_unnamed_tail_takes_the_name_in_a_later_checkpoint(record, ana):
    unname(ana)
    assert messages(record.verify().notes) == ["the record is unnamed"]
    ana.note()
    assert (record.notes(), record.verify().name) == ([], ana.name)
    resign(ana.checkpoints, ana.name.encode(), b"None")
    assert places(record.verify().problems) == [("unreadable", LEDGER, 2)]


def test_reading_goes_on_from_a_cursor_across_segments(ana):
    for number in range(3):
        ana.note(f"note{number}")
    entries, signed = lines(ana.segment), ana.checkpoints.read_bytes()
    keep(ana.segment, 0)
    keep(ana.checkpoints, 0, 1)
    (ana.folder / "000002.jsonl").write_bytes(entries[1])
    first = reader(ana)
    assert [entry.seq for entry, _ in first] == [0, 1]
    extend(ana.folder / "000002.jsonl", entries[2])
    (ana.folder / "000003.jsonl").write_bytes(entries[3])
    ana.checkpoints.write_bytes(signed)
    assert [entry.seq for entry, _ in reader(ana, first.cursor)] == [2, 3]


def test_a_quick_reading_checks_the_newest_signature(ana):
    ana.note()
    swap(ana.checkpoints, json.loads(lines(ana.checkpoints)[1])["sig"].encode(), b"0" * 128)
    with pytest.raises(BreakError) as raised:
        list(reader(ana))
    assert places([raised.value.finding]) == [("signature", LEDGER, 2)]


def test_a_proof_at_the_limit_is_not_too_long(record, ana):
    ana.proof.write_bytes(b'"%b"\n' % (b"x" * (canonical.MAX_LINE - 2)))
    assert messages(record.verify().problems) == ["unknown scheme None"]


def second(ana, **options):
    """A tail in which Ben's key signs for Ana."""
    return ana.record.tail(BEN, found=False, who=ana.who, **options)


def check(tail):
    tail.add("check.passed", "rule", {"commit": "c", "command": "c"})


def found(tail, key):
    tail.add("identity.founded", tail.who, {"foundingFp": key.fingerprint})


def unsigned_agent(ana):
    ana.enrol_agent(BEN)
    keep(ana.checkpoints, *range(len(lines(ana.checkpoints)) - 1))


def bot(ana):
    second(ana).note(which="bot")


STRANGER = f"key {BEN.fingerprint[:12]} is not enrolled for {anchor(ANA)[:17]} at this point"
UNFOUNDED = "the identity is not founded by its own key"
AUTHORITY = {
    "account": (None, lambda a: a.add("account.linked", a.who, {"service": "s", "account": "a"})),
    "stranger signs twice": (STRANGER, lambda a: ((b := second(a)).note(), b.note())),
    "founding into another's identity": (UNFOUNDED, lambda a: found(second(a), BEN)),
    "founding with another's key": (UNFOUNDED, lambda a: found(second(a), ANA)),
    "consent with no key file": (
        f"key {BEN.fingerprint[:12]} did not consent to its enrolment",
        lambda a: (a.enrol(BEN), os.remove(a.record.path / f"keys/{BEN.fingerprint}.pub")),
    ),
    "agent named as its enroller": (
        "the agent's name is padded, or is its enroller's",
        lambda a: a.enrol_agent(BEN, a.who),
    ),
    "agent enrolled unsigned": (None, lambda a: (unsigned_agent(a), bot(a))),
    "revoked key made agent": (None, lambda a: (a.revoke(BEN), a.enrol_agent(BEN), bot(a))),
    "revoked key made agent unsigned": (
        STRANGER,
        lambda a: (a.revoke(BEN), unsigned_agent(a), bot(a)),
    ),
    "checker signs for a person": (
        "checker keys, and only they, sign check results",
        lambda a: (a.enrol_checker(BEN), check(second(a))),
    ),
    "checker under another anchor": (
        "the subject is not the checker's anchor",
        lambda a: a.add("checker.retired", a.who, {"checkerFp": BEN.fingerprint, "reason": "r"}),
    ),
    "checker retired unsigned": (
        None,
        lambda a: (
            a.enrol_checker(BEN),
            a.retire_checker(BEN, signed=False),
            check(a.record.tail(BEN, found=False)),
        ),
    ),
}


@pytest.mark.parametrize("story", AUTHORITY)
def test_who_may_sign(record, ana, story):
    refusal, play = AUTHORITY[story]
    play(ana)
    assert messages(record.verify().problems) == [refusal] * bool(refusal)


@pytest.mark.parametrize(
    ("play", "shut_out"),
    [
        (lambda a: a.enrol_checker(BEN), True),
        (lambda a: a.retire_checker(BEN), True),
        (lambda a: a.revoke(BEN), True),
        (lambda a: (a.revoke(BEN), a.enrol(BEN)), False),
        (lambda a: a.revoke(CAL), False),
    ],
    ids=["checker", "retired", "revoked", "restored", "stranger"],
)
def test_which_keys_are_shut_out(record, ana, play, shut_out):
    play(ana)
    assert Verification(str(record.path)).roster.shut_out(BEN.fingerprint) == shut_out


def ben_relinks(ana):
    stray = second(ana, name=True)
    stray.note()
    second(ana).relink(stray)


def enrolled_in(tail):
    tail.enrol(BEN)
    return tail


def enrolled_in_a_tail_that_left(ana):
    left = enrolled_in(ana.record.tail())
    ana.record.tail(name=True).relink(left)
    ben_relinks(ana)


def relinked_in_turn(ana):
    middle = ana.record.tail(name=True)
    middle.relink(ana.record.tail(name=True))
    ana.relink(middle)


STANDING = "its key has no standing in the record it joins"
RELINKS = {
    "enrolled in a later tail": (None, lambda a: ben_relinks(enrolled_in(a.record.tail()))),
    "enrolled in another record": (
        STANDING,
        lambda a: ben_relinks(enrolled_in(a.record.tail(name=True))),
    ),
    "enrolled in a tail that left": (STANDING, enrolled_in_a_tail_that_left),
    "retired since": (STANDING, lambda a: (ben_relinks(enrolled_in(a)), a.retire_checker(BEN))),
    "from a relinked tail": ("a tail is relinked twice, or from a relinked tail", relinked_in_turn),
    "into a third record": (
        "the tails do not carry the names it states",
        lambda a: a.relink(a.record.tail(name=True), {"into": "0" * 64}),
    ),
}


@pytest.mark.parametrize("story", RELINKS)
def test_who_may_relink(record, ana, story):
    shape_error, play = RELINKS[story]
    play(ana)
    # Where the relink fails, the record is left with two names as well.
    refusals = [f"a bad relink: {shape_error}"] if shape_error else []
    assert messages(record.verify().problems)[: 1 if shape_error else None] == refusals


def backup(ana, **options):
    ana.enrol(CAL)
    ana.add("backup.declared", ana.who, {"backupFp": CAL.fingerprint}, **options)


def prune(ana):
    gone = ana.record.tail(CAL)
    payload = {"tail": gone.id, "throughHash": gone.head, "eventCount": 1, "reason": "r"}
    ana.add("tail.pruned", gone.who, payload)
    gone.remove()


UNSIGNED = "no signature covers the last 1 of its events"
NO_TAIL = "a key with no tail: it has not written yet, or its tail was removed"
NOTES = {
    "backup": (backup, ["a key with no tail: a declared backup"]),
    "backup unsigned": (lambda a: backup(a, signed=False), [UNSIGNED, NO_TAIL]),
    "pruned": (prune, ["a key with no tail: pruned"]),
    "one tail unnamed": (lambda a: unname(a.record.tail()), ["1 of its tails name no record"]),
    "cites its own moment": (lambda a: a.note(after=[a.note(at=time(500))], at=time(500)), []),
    "extension": (lambda a: a.add("ext.new", "s", {}), []),
}


@pytest.mark.parametrize("case", NOTES)
def test_what_a_sound_record_is_told(record, ana, case):
    change, notes = NOTES[case]
    change(ana)
    report = record.verify()
    assert (report.problems, messages(report.notes)) == ([], notes)


def test_a_value_is_called_changed_only_where_one_was(record, ana):
    ana.note()
    keep(ana.segment, 1)
    swap(ana.segment, b"\n", b"\r\n")
    (problem,) = record.verify().problems
    assert problem.code == "unreadable"
    assert "a value was changed" not in problem.message


def test_a_changed_value_is_said_once(record, ana):
    ana.note()
    swap(ana.segment, b"Words", b"Forged")
    assert messages(record.verify().problems) == [
        "the entry does not match its hash: a value was changed"
    ]


LOW, HIGH = "0" * 64, "f" * 64


@pytest.mark.parametrize("other", [LOW, HIGH], ids=["low", "high"])
def test_a_wrong_value_is_refused_whichever_way_it_sorts(tmp_path, other):
    def refusal(case, play):
        record = Record(tmp_path / case)
        play(record.tail())
        return messages(record.verify().problems)[0]

    def relinking(**change):
        return lambda a: a.relink(a.record.tail(name=True), change)

    def signing(field, old):
        before, after = (f'"{field}":"{value}'.encode() for value in (old, other))
        return lambda a: resign(a.proof, before, after)

    def rooting(ana):
        resign(ana.checkpoints, lines(ana.checkpoints)[0][16:80], other.encode())

    plays = {
        "root": (rooting, "differ from those that were signed"),
        "event": (lambda a: a.note(signerFp=other), "names another key"),
        "signer": (signing("signerFp", ANA.fingerprint), "another tail or by another key"),
        "tail": (signing("tail", ANA.fingerprint), "another tail or by another key"),
        "into": (relinking(into=other), "do not carry the names"),
        "from": (relinking(**{"from": other}), "do not carry the names"),
        "through": (relinking(throughHash=other), "does not end where it states"),
    }
    said = {case: refusal(case, play) for case, (play, _) in plays.items()}
    assert {case: said[case] for case in plays if plays[case][1] not in said[case]} == {}


def test_only_six_digits_name_a_file_of_entries():
    names = "000001.jsonl", "00000a.jsonl", "a00001.jsonl", "00001.jsonl", "0000001.jsonl"
    names += "000001.jsonx", "000001.jsonl~", "00000\u0663.jsonl", ".jsonl"
    assert [name for name in names if layout.is_segment(name)] == ["000001.jsonl"]


def test_a_file_that_is_gone_hides_no_later_one(ana):
    assert [*layout.marks(str(ana.folder), ["gone", LEDGER])] == [LEDGER]


def test_a_folder_with_only_stamps_is_a_stray_and_an_empty_one_a_broken_tail(record, ana):
    (folder := ana.folder.with_name(f"{ANA.fingerprint}-{'0' * 32}")).mkdir()
    assert [code for code, *_ in record.problems()] == ["proof"]
    (folder / "witness").mkdir()
    assert record.notes() == ["stray"]


def test_a_key_signs_for_the_identity_that_enrolled_it(tmp_path):
    for host, guest in (ANA, BEN), (BEN, ANA):
        record = Record(tmp_path / host.fingerprint)
        record.tail(host).enrol(guest)
        record.tail(guest)
        assert Verification(str(record.path)).roster.identity(guest.fingerprint) == anchor(host)


def test_a_broken_tail_adds_nothing_to_the_counts(record, ana):
    record.tail(BEN).proof.unlink()
    found = Verification(str(record.path))
    assert (found.checkpoints, found.unsigned) == (1, 0)


def test_each_entry_keeps_its_own_subject_and_time(record, ana):
    written = [("b", time(500)), ("a", time(400)), ("c", time(600))]
    for subject, at in written:
        ana.note(subject, at=at)
    entries = Verification(str(record.path)).entries
    assert [(entry.subject, entry.at) for entry in entries[1:]] == written


def test_a_day_is_real_only_if_the_calendar_has_it():
    for month, day in itertools.product(range(14), (0, 1, 28, 29, 30, 31, 32)):
        is_real = 1 <= month <= 12 and 1 <= day <= calendar.monthrange(2026, month)[1]
        stamp = {"at": f"2026-{month:02}-{day:02}T00:00:00.000Z"}
        assert (not kinds.fields_error(stamp, "at:time")) == is_real, stamp


def test_usual_signed_lines_are_read_without_the_parser(ana, monkeypatch):
    for number in range(11):
        ana.note(f"note{number}")
    monkeypatch.delattr(TailReader, "_parse_signed")
    assert len([*reader(ana)]) == 12


def test_a_tail_of_the_gates_log_is_known_by_its_name(tmp_path):
    writers = (append.TailWriter(str(tmp_path), ANA, "", log) for log in (True, False))
    tails = [writer.new_tail() for writer in writers]
    assert [*map(layout.is_log, tails)] == [True, False]
    assert all(map(is_tail, tails))


@pytest.mark.needs("posix")
def test_a_writers_memo_is_private(tmp_path):
    writer = append.TailWriter(str(tmp_path / "tree"), ANA, "")
    writer.append(writer.new_tail(), Cursor(), LOW, [{}])
    assert stat.S_IMODE(os.stat(writer.memo).st_mode) == 0o600


def test_a_tail_that_cannot_be_opened_is_a_finding(record, ana):
    listed = layout.listing(str(record.path))
    ana.segment.unlink()
    assert places(Verification(str(record.path), listed).breaks) == [("unreadable", ana.id, 0)]


@pytest.mark.parametrize("name", [LOW, HIGH], ids=["low", "high"])
def test_a_key_under_another_name(record, ana, name):
    (record.path / f"keys/{name}.pub").write_bytes(PEM)
    assert messages(record.verify().problems) == ["the key does not match its name"]


def test_a_finding_says_where_it_is_if_it_can():
    found = (
        Finding("code", "bad", "a", 2, "mend it"),
        Finding("code", "bad", "a"),
        Finding("", "bad"),
    )
    assert [*map(str, found)] == ["a:2: bad; mend it", "a: bad", "bad"]


def test_a_missing_key_is_named(record, ana):
    (record.path / f"keys/{ANA.fingerprint}.pub").unlink()
    assert f"keys/{ANA.fingerprint}.pub" in record.verify().problems[0].message


@pytest.mark.parametrize("larger", [0, 1])
def test_of_two_records_the_smaller_is_left_out(record, larger):
    tails = record.tail(), record.tail(BEN, name=True)
    tails[larger].note()
    assert [*Verification(str(record.path)).gaps] == [tails[1 - larger].id]


@pytest.mark.parametrize(("one", "other"), [(ANA, BEN), (BEN, ANA)], ids=["ana", "ben"])
def test_neither_of_two_people_acts_for_the_other(tmp_path, one, other):
    founding, retiring = Record(tmp_path / "founding"), Record(tmp_path / "retiring")
    found(founding.tail(one, found=False, who=anchor(other)), one)
    retiring.tail(one).enrol_agent(CAL)
    retiring.tail(other).retire_agent(CAL)
    assert messages(founding.verify().problems) == [UNFOUNDED]
    assert "is no agent of this identity" in retiring.verify().problems[0].message


def test_a_founding_in_a_later_tail_gives_no_standing(record):
    tail = record.tail()
    entries = Verification(str(record.path)).entries
    standing = [
        naming.belongs(ANA.fingerprint, name, {tail.id}, entries) for name in (LOW, tail.name, HIGH)
    ]
    assert standing == [False, True, False]
