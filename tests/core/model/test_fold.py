import pytest

from forge import BEN, Record, time
from mnema.model.moves import birth


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "record")


@pytest.fixture
def ana(record):
    return record.tail()


@pytest.fixture
def ben(record, ana):
    return record.tail(BEN)


def standing(record, id="d"):
    item = record.index().item(id)
    return item.state, item.in_force, record.notes()


@pytest.mark.parametrize(
    ("kind", "story"),
    [
        ("skill", "review reviewed adopt adopted deprecate deprecated"),
        ("skill", "review reviewed reject rejected"),
        ("task", "submit READY start IN_PROGRESS block BLOCKED unblock IN_PROGRESS complete DONE"),
        (
            "task",
            "submit READY start IN_PROGRESS submit_review IN_REVIEW request_changes IN_PROGRESS "
            "submit_review IN_REVIEW approve DONE reopen IN_PROGRESS cancel CANCELED",
        ),
    ],
)
def test_state_machine(record, ana, kind, story):
    ana.add(f"{kind}.transitioned", "d", birth(kind))
    state, words = birth(kind)["to"], story.split()
    for action, reached in zip(words[::2], words[1::2], strict=True):
        ana.move("d", action, state, kind)
        assert standing(record) == (reached, reached == "adopted", [])
        state = reached


def supersede(tail, by, source="proposed", **options):
    return tail.move("d", "supersede", source, change={"by": by}, **options)


@pytest.mark.parametrize(
    ("cause", "play"),
    [
        ("not-born", lambda t: t.move("other", "accept")),
        ("born-twice", lambda t: t.add("decision.transitioned", "d", birth("decision"))),
        ("not-in-the-table", lambda t: t.move("d", "accept", "rejected")),
        ("not-in-the-table", lambda t: t.move("d", "accept", change={"to": "superseded"})),
        ("proof-missing", lambda t: t.move("d", "accept", change={"fields": {"reason": "r"}})),
        ("successor", lambda t: t.move("d", "accept", change={"by": "e"})),
        ("successor", lambda t: supersede(t, None)),
        ("successor", lambda t: supersede(t, "d")),
        ("successor", lambda t: supersede(t, "nothing")),
        ("not-the-state-seen", lambda t: supersede(t, "e", "accepted")),
    ],
)
def test_skipped_move(record, ana, cause, play):
    ana.decide("d")
    ana.decide("e")
    play(ana)
    assert standing(record) == ("proposed", False, [cause])


def test_a_successor_may_be_born_later(record, ana):
    ana.decide("d")
    supersede(ana, "e")
    assert standing(record) == ("proposed", False, ["successor"])
    ana.decide("e")
    assert standing(record) == ("superseded", False, [])


def test_a_skipped_birth_makes_no_successor(record, ana):
    ana.decide("d")
    ana.add("decision.transitioned", "e", birth("decision") | {"by": "d"})
    supersede(ana, "e")
    assert standing(record) == ("proposed", False, ["successor", "successor"])


@pytest.mark.parametrize(
    ("first", "last", "state", "in_force"),
    [
        ("accept", "reject", "rejected", False),
        ("reject", "accept", "accepted", False),
        ("accept", "accept", "accepted", True),
    ],
)
def test_concurrent_moves(record, ana, ben, first, last, state, in_force):
    born = ana.decide("d")
    ana.move("d", first)
    ben.move("d", last, after=[born])
    assert standing(record) == (state, in_force, ["divergence"])


def test_a_move_against_what_its_tail_saw_is_skipped(record, ana, ben):
    ana.decide("d")
    ben.note(after=[ana.move("d", "accept")])
    ben.move("d", "reject")
    assert standing(record) == ("accepted", True, ["not-the-state-seen"])


def test_sight_reaches_through_a_cited_unsigned_entry(record, ana, ben):
    ana.decide("d")
    ana.move("d", "accept")
    ben.move("d", "reject", after=[ana.note(signed=False)])
    assert standing(record) == ("accepted", True, ["unsigned", "not-the-state-seen"])


def test_sight_is_not_transitive(record, ana, ben):
    ana.decide("d")
    between = record.tail().note(after=[ana.move("d", "accept")])
    ben.move("d", "reject", after=[between])
    assert standing(record) == ("rejected", False, ["divergence"])


def test_a_backdated_text_does_not_replace_the_accepted_one(record, ana):
    ana.decide("d", "Agreed")
    ana.move("d", "accept")
    other = record.tail(BEN, found=False)
    other.add("identity.founded", other.who, {"foundingFp": BEN.fingerprint}, at=time(0))
    other.text("d", "Slipped in", at=time(1))
    assert (record.index().item("d").title, record.notes()) == ("Agreed", ["rewritten"])


def test_unsigned_and_unknown_events_change_nothing(record, ana):
    ana.decide("d")
    ana.add("x.transitioned", "d", {"from": "proposed", "to": "accepted", "action": "accept"})
    ana.move("d", "accept", signed=False)
    assert standing(record) == ("proposed", False, ["unsigned", "unknown-kind"])


def test_a_note_is_its_first_writers(record, ana, ben):
    ana.note("d", "First")
    ana.note("d", "Second")
    ben.note("d", "Taken")
    ben.add("note.retracted", "d", {"reason": "r"})
    assert record.index().item("d").body == "Second"
    assert standing(record) == ("active", False, ["not-the-owner"] * 2)
    ana.add("note.retracted", "d", {"reason": "r"})
    assert record.index().item("d").state == "retracted"


def test_a_link_stands_per_identity(record, ana, ben):
    def owners(_):
        return {link.who for link in record.index().links()}

    assert owners(ana.link("d")) == owners(ben.unlink("d")) == {ana.who}
    assert owners(ben.link("d")) == {ana.who, ben.who}
    assert owners(ana.unlink("d")) == {ben.who}
    assert owners(ana.link("d")) == {ana.who, ben.who}


def test_a_run_ends_once(record, ana):
    for kind, payload in ("ended", {}), ("started", {"agent": "a"}), ("ended", {}), ("ended", {}):
        ana.add(f"run.{kind}", "d", payload)
    assert standing(record) == ("ended", False, ["not-born", "ended-twice"])


def test_colliding_labels_are_noted(record, ana, ben):
    ana.decide("d")
    ben.add("decision.recorded", "e", {"title": "t", "rationale": "r", "adr": "ADR-d"})
    assert record.notes() == ["label"]
