"""The page's verifier and fold against ours, on our test tables and on random histories."""

import json
import random
import shutil

import attrs
import pytest

import record_cases
from browser.stories import retire, unlink_for_all
from forge import ANA, BEN, CAL, swap, time
from mnema.sdk import Fold, installed_plugins, rels
from mnema_features.integrity.remarks import MemoryHistory
from mnema_features.site import contents, render, snapshot

COUNTS = ("level", "events", "unsigned", "tails", "checkpoints", "keys", "name")
VERIFY = "async (files) => ({...await verifyRecord(JSON.parse(files)), entries: null})"


@pytest.fixture
def agree(tab, record, tmp_path):
    """Asserts that both readers give one verdict on `record`, and returns its level."""
    if not tab.run("() => 'verifyRecord' in window"):
        blank = snapshot.Snapshot({}, [], "broken", None)
        page = render.page("Reader", blank, contents.fold([], installed_plugins()), {})
        (tmp_path / "reader.html").write_text(page, encoding="utf-8")
        tab.open(tmp_path / "reader.html")

    def check():
        ours = attrs.asdict(record.verify(), recurse=False)
        theirs = tab.run(VERIFY, render.embedded(snapshot.signed_files(str(record.path))))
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
    check = "async ([key, v]) => (await verifierOf(Uint8Array.from(key)))(v.message, v.sig)"
    found = {v["case"]: tab.run(check, [[*bytes.fromhex(v["publicKey"])], v]) for v in vectors}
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


def tangle(record, chance):
    """Three writers' acts on pairs of decisions, each of which may or may not see another's."""
    tails, pick = [record.tail(), record.tail(BEN), record.tail(CAL)], chance.choice
    states = ["proposed", "proposed", "accepted"]
    ended = ["superseded", "superseded", "rejected", "accepted"]
    for round in range(50):
        ids = [f"{round}{letter}" for letter in "ab"]
        for id in ids if round % 4 else ():
            pick(tails).decide(id)
        for _ in range(22):
            tail, id = pick(tails[: 1 + round % 3]), pick(ids)
            options = {"after": [pick(tails).head] if chance.random() < 0.5 else ()}
            options |= {"which": "bot"} if chance.random() < 0.2 else {}
            options |= {"at": time(round)} if chance.random() < 0.1 else {}
            by, words = (
                {"by": pick([*ids, *ids, f"{pick(ids)}-retired"])},
                f"Words {chance.random()}",
            )
            act, *args = pick(
                [
                    (tail.decide, id, words),
                    (tail.move, id, "accept"),
                    (tail.move, id, pick(["accept", "reject"]), pick(states)),
                    (tail.move, id, "supersede", pick(states), "decision", by),
                    (tail.move, id, "supersede", "proposed", "decision", by),
                    (retire, tail, id, pick(states)),
                    (tail.move, id, "restore", pick(ended)),
                    (tail.move, id, "reopen", pick(ended)),
                    (tail.link, id, words, pick([*rels.AMENDS.values(), rels.RULE])),
                    (tail.link, id, words, rels.AMENDED_BECAUSE),
                    (tail.link, id, f"ADR-{chance.randrange(40)}", "amends-label"),
                    (tail.link, id, pick(["rule", "alternatives", "title"]), rels.CLEARS),
                    (tail.link, id, pick("xy")),
                    (tail.link, id, pick("xy"), pick(["refuses-a-write", "changes-with"])),
                    (tail.unlink, id, pick("xy")),
                    (unlink_for_all, tail, id, pick("xy")),
                    (tail.note, id, words),
                    (tail.add, "note.retracted", id, {"reason": "Old"}),
                ]
            )
            act(*args, **options)


FOLD = """async () => {
    const record = await verifyRecord(JSON.parse(document.getElementById("files").textContent));
    return (await foldRecord(record.entries)).decision.map((item) => [
        item.id, item.state, item.inForce, item.title, item.body, item.rule, item.alternatives,
        item.adr, item.which, item.successor, item.diverged,
        item.links.map(({rel, target, who}) => [rel, target, who]),
    ]);
}"""


def folded_by_us(record):
    entries = snapshot.take(str(record.path)).entries
    history = MemoryHistory(entries)
    for id in dict.fromkeys(entry.subject for entry in entries):
        fold = Fold([entry for entry in entries if entry.subject == id], history)
        links = [[link.rel, link.target, link.who] for link in fold.links]
        for one in (item for item in fold.items if item.kind == "decision"):
            texts = one.title, one.body, one.rule, one.alternatives, one.adr
            rest = one.which, one.superseded_by, one.diverged
            yield [id, one.state, one.in_force, *texts, *rest, links]


def test_both_readers_fold_a_tangled_history_alike(tab, record, publish):
    tangle(record, random.Random(1))
    assert tab.verified(publish()).run(FOLD) == list(folded_by_us(record))
    standings = {"in force", "not in force", "superseded", "rejected", "retired"}
    assert standings <= set(tab.texts(".standing"))
    assert {"amended", "renumbered", "restored", "reopened"} <= set(tab.texts(".step > b"))
