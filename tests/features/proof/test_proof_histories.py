"""A proof says what the whole record says, whatever its history, or is refused."""

import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forge import ANA, BEN, CAL, Record, time
from mnema.errors import BrokenRecordError, MnemaError
from mnema.model.moves import MOVES
from proofs import proved
from workshop import Clone


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "forged" / ".mnema")


def notes(proof):
    return " ".join(proof.notes)


@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("named-by-its-genesis", ["unborn"]),
        ("written-by-the-frontier", ["accepted", "proposed"]),
        ("four-tails-unicode", [*["accepted"] * 4, "proposed", "rejected", "superseded"]),
    ],
)
def test_the_typescript_records(shared, tmp_path, sandbox, name, states):
    shutil.copytree(shared / "format/records" / name, tmp_path / "theirs/.mnema")
    theirs, found = Clone(tmp_path / "theirs", sandbox), []
    for item in theirs.json("export", "--format", "json")["decisions"]:
        data = theirs.mnema("prove", item["id"]).out
        proof = theirs.json("prove", "--check", "-", stdin=data)
        assert (proof["title"], proof["rationale"]) == (item["title"], item["body"])
        found.append(proof["state"])

    assert sorted(found) == states


def test_the_file_has_the_typescript_shape(record):
    ana = record.tail()
    ana.decide("1")
    ana.decide("2", "The successor")
    ana.move("1", "supersede", change={"by": "2"}, which="bot")
    ana.note()

    value = json.loads(proved(record, "1").content)

    place = {"tail": ana.id, "who": ana.who}
    assert value["manifest"] == {
        "decision": "1",
        "adr": "ADR-1",
        "title": "A title",
        "rationale": "Why",
        "state": "superseded",
        "record": record.name,
        "moves": [
            {"action": "create", "from": None, "to": "proposed", "seq": 2, "at": time(102)} | place,
            {"action": "supersede", "from": "proposed", "to": "superseded", "seq": 5}
            | {"at": time(105), "by": "2", "which": "bot", **place},
        ],
    }
    (tail,) = value["tails"]
    lines = [line for signed in tail["ranges"] for line in signed["entries"]]
    assert lines == ana.segment.read_text().splitlines()[:-1]
    assert value["keys"] == [(record.path / f"keys/{ANA.fingerprint}.pub").read_text()]


def test_a_second_machine_an_agent_and_a_revocation(record):
    ana = record.tail()
    laptop, bot = (record.tail(key, found=False, who=ana.who) for key in (BEN, CAL))
    ana.enrol(BEN)
    bot.decide("1", which="bot", after=[ana.enrol_agent(CAL)])
    laptop.move("1", "accept", after=[bot.head, ana.head])
    ana.revoke(BEN, after=[laptop.head])

    proof = proved(record, "1")

    assert [(act.action, act.key, act.attested) for act in proof.acts] == [
        ("record", CAL.fingerprint, True),
        ("accept", BEN.fingerprint, False),
    ]
    assert proof.notes == [
        f"The key {BEN.fingerprint[:12]} was revoked or retired after it signed."
    ]


def test_a_slow_clock_brings_in_what_the_move_cited(record):
    ana, ben = record.tail(), record.tail(BEN, found=False)
    ben.add("identity.founded", ben.who, {"foundingFp": BEN.fingerprint}, at=time(1))
    ana.decide("1")
    ben.move("1", "accept", after=[ana.note()], at=time(2))
    ana.note("later")

    proof = proved(record, "1")

    assert proof.state == "accepted"
    assert [one.subject for one in proof.neighbours if one.kind == "memory.captured"] == ["note"]


def test_what_was_cited_stays_out_where_it_changes_nothing(record):
    ana, ben = record.tail(), record.tail(BEN)
    ana.decide("1")
    ben.move("1", "accept", after=[ana.note()])

    assert proved(record, "1").disclosed == {"identity.founded": 2}


def test_an_order_that_rests_on_a_third_tail_is_refused(record):
    ana, cal, ben = record.tail(), record.tail(CAL), record.tail(BEN, found=False)
    ben.add("identity.founded", ben.who, {"foundingFp": BEN.fingerprint}, at=time(1))
    ben.move("1", "accept", after=[cal.note(after=[ana.decide("1")])], at=time(2))

    with pytest.raises(MnemaError, match=r"can have no proof: the order .* whole record"):
        proved(record, "1")


def test_an_accept_that_crossed_a_reject_is_not_in_force(record):
    ana, ben = record.tail(), record.tail(BEN)
    born = ana.decide("1")
    ben.move("1", "reject", after=[born])
    ana.move("1", "accept")

    proof = proved(record, "1")

    assert proof.state == "accepted"
    assert "It is not in force" in notes(proof)


def test_an_agents_amendment_that_does_not_count_is_not_shown(record):
    ana, ben = record.tail(), record.tail(BEN)
    born = ana.decide("1")
    ana.link("1", "Slipped in", "amends-title", which="bot")
    ben.link("1", "docs", "governs", after=[born])

    proof = proved(record, "1")

    assert (proof.title, proof.notes) == ("A title", [])


def test_a_relinked_tail_is_proved_in_the_record_that_it_joined(record):
    ours, theirs = record.tail(), record.tail(name=True)
    theirs.decide("1")
    theirs.note()
    ours.relink(theirs)

    proof = proved(record, "1")

    assert proof.record == ours.name != theirs.name
    assert "written in another record" in notes(proof)


def test_unsigned_moves_and_missing_keys_are_refused(record):
    ana = record.tail()
    ana.decide("1")
    ana.move("1", "accept", signed=False)
    with pytest.raises(BrokenRecordError, match="not signed"):
        proved(record, "1")

    ana.sign()
    record.tail(BEN, found=False).note()
    with pytest.raises(BrokenRecordError, match="incomplete"):
        proved(record, "1")


def test_a_line_that_the_format_cannot_quote_is_refused(record):
    record.tail().decide("1", "A break\n\u0303 and a tilde")

    with pytest.raises(MnemaError, match="combining mark"):
        proved(record, "1")


ACTS = [*MOVES["decision"], "amends-title", "amends-label", "governs", "note"]
STEPS = st.tuples(
    st.integers(0, 2), st.sampled_from(ACTS), st.booleans(), st.sampled_from([None, None, "bot"])
)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, max_size=8))
def test_any_history_is_proved_as_the_index_reads_it(tmp_path_factory, steps):
    record = Record(tmp_path_factory.mktemp("history") / ".mnema")
    tails = [record.tail(key) for key in (ANA, BEN, CAL)]
    tails[0].decide("1")
    tails[1].decide("2")
    for number, (writer, act, has_pulled, which) in enumerate(steps):
        options = {"after": [one.head for one in tails if has_pulled and one is not tails[writer]]}
        options |= {"which": which} if which else {}
        if act in MOVES["decision"]:
            sources, by = MOVES["decision"][act].sources, act == "supersede" and "2"
            tails[writer].move(
                "1", act, sources[number % len(sources)], change={"by": by}, **options
            )
        else:
            tails[writer].link("note" if act == "note" else "1", f"ADR-{number}", act, **options)

    proof, item = proved(record, "1"), record.index().item("1")

    assert (proof.label, proof.title, proof.state) == (item.adr, item.title, item.state)
    assert ("not in force" in notes(proof)) == (item.state == "accepted" and not item.in_force)
