"""The page's verifier against ours, on the tables that test ours."""

import json
import shutil

import attrs
import pytest

import record_cases
from forge import ANA, BEN, swap
from mnema.sdk import installed_plugins
from mnema_features.site import contents, render, snapshot

COUNTS = ("level", "events", "unsigned", "tails", "checkpoints", "keys", "name")
VERIFY = "async (files) => ({...await verifyRecord(JSON.parse(files)), entries: null})"


@pytest.fixture
def agree(tab, record, tmp_path):
    """Asserts that both readers give one verdict on `record`, and returns its level."""
    if not tab.page.evaluate("'verifyRecord' in window"):
        blank = snapshot.Snapshot({}, [], "broken", None)
        page = render.page("Reader", blank, contents.fold([], installed_plugins()), {})
        (tmp_path / "reader.html").write_text(page, encoding="utf-8")
        tab.open(tmp_path / "reader.html")

    def check():
        ours = attrs.asdict(record.verify(), recurse=False)
        theirs = tab.page.evaluate(VERIFY, render.embedded(snapshot.signed_files(str(record.path))))
        codes = [fault.code.replace("reformatted", "unreadable") for fault in ours["problems"][:1]]
        assert [fault["code"] for fault in theirs["problems"][:1]] == codes
        for name in COUNTS[:1] if codes else COUNTS:
            assert theirs[name] == ours[name], name
        return theirs["level"]

    return check


@pytest.fixture
def tail(record):
    made = record.tail()
    made.note("one", "First")
    made.note("two", "Second")
    return made


@pytest.mark.parametrize(
    "name", ["named-by-its-genesis", "written-by-the-frontier", "four-tails-unicode"]
)
def test_shared_record(shared, record, name, agree, tab, publish):
    source = shared / "format/records" / name
    shutil.copytree(source, record.path, copy_function=shutil.copyfile)
    record.path.chmod(0o755)
    assert agree() == "fully-signed"
    assert tab.open(publish()).verdict() == ("verified", [])


@pytest.mark.usefixtures("agree")
def test_ed25519_vectors(shared, tab):
    vectors = json.loads((shared / "format/vectors.json").read_bytes())["ed25519"]
    check = "async (v) => (await verifierOf(fromHex(v.publicKey)))(v.message, v.sig)"
    found = {vector["case"]: tab.page.evaluate(check, vector) for vector in vectors}
    assert found == {vector["case"]: vector["valid"] for vector in vectors}


def respell(old, new):
    return lambda tail: swap(tail.segment, old, new)


def upper_case(tail):
    record_cases.change_last(tail.proof, sig=json.loads(tail.proof.read_bytes())["sig"].upper())


TAMPERED = {
    **{name: case[0] for name, case in record_cases.REFUSALS.items()},
    "CRLF": respell(b"\n", b"\r\n"),
    "BOM": respell(b"{", b"\xef\xbb\xbf{"),
    "needless escape": respell(b"First", b"\\u0046irst"),
    "not NFC": respell(b"First", "e\u0301".encode()),
    "lone surrogate": respell(b"First", b"\\ud800"),
    "repeated key": respell(b'"v":1', b'"v":1,"v":1'),
    "float": respell(b'"v":1', b'"v":1.0'),
    "no such day": lambda tail: tail.note(at="2026-02-30T00:00:00.000Z"),
    "empty text": lambda tail: tail.note(content=""),
    "inherited field name": lambda tail: tail.note(constructor="x"),
    "upper-case signature": upper_case,
    "key removed": lambda tail: (tail.record.path / f"keys/{ANA.fingerprint}.pub").unlink(),
}


@pytest.mark.parametrize("case", TAMPERED)
def test_tampered(agree, tail, case):
    TAMPERED[case](tail)
    assert agree() in ("unreadable", "broken")


@pytest.mark.parametrize("case", record_cases.NOTES)
def test_harmless(agree, tail, case):
    record_cases.NOTES[case][0](tail)
    assert agree() == "fully-signed"


@pytest.mark.parametrize("story", record_cases.STORIES)
def test_authority(agree, record, story):
    refusal, play = record_cases.STORIES[story]
    play(record.tail())
    assert (agree() == "broken") == bool(refusal)


RELINKS = {
    "sound": lambda home, stray: home.relink(stray),
    "unsigned": lambda home, stray: home.relink(stray, signed=False),
    "twice": lambda home, stray: (home.relink(stray), home.relink(stray)),
    "wrong name": lambda home, stray: home.relink(stray, {"from": "0" * 64}),
    "grown since": lambda home, stray: (home.relink(stray), stray.note()),
    "another's tail": lambda home, _: home.relink(home.record.tail(BEN, name=True)),
    "outsider": lambda home, _: home.record.tail(BEN).relink(home.record.tail(BEN, name=True)),
}


@pytest.mark.parametrize("case", RELINKS)
def test_relink(agree, record, case):
    RELINKS[case](record.tail(), record.tail(name=True))
    assert agree() == ("fully-signed" if case == "sound" else "broken")


def test_levels(agree, tail):
    tail.note(signed=False)
    assert agree() == "signed-through-last-checkpoint"
    tail.checkpoints.unlink()
    assert agree() == "hash-chain-only"
