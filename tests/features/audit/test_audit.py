import pytest

from forge import BEN, Record, anchor
from mcp_client import TOKEN
from mnema.model.moves import birth
from mnema_features.audit import refs


@pytest.fixture
def record(repo):
    return Record(repo / ".mnema")


def edges(repo, *args):
    return {(e["subject"], e["rel"], e["target"]) for e in repo.json("refs", *args)["edges"]}


def test_refs_follow_direction_and_depth_through_a_loop(repo, record):
    ana = record.tail()
    for id in "abc":
        ana.decide(id)
    ana.link("a", "b", "relates-to")
    ana.link("b", "c", "derived-from")
    ana.move("a", "supersede", change={"by": "c"})
    ana.add("observation.recorded", "o", {"about": "a", "topic": "Speed", "text": "Slow"})
    out, back = {("a", "relates-to", "b")}, {("c", "supersedes", "a"), ("o", "about", "a")}

    assert edges(repo, "a", "--direction", "out") == out
    assert edges(repo, "a", "--direction", "in") == back
    assert edges(repo, "a") == out | back
    assert edges(repo, "a", "--depth", 10) == out | back | {("b", "derived-from", "c")}
    assert "relates-to" in repo.mnema("refs", "a").out
    assert "from 1 to 10" in repo.mnema("refs", "a", "--depth", 0, code=1).err


def test_refs_stop_at_their_bound(repo, record, monkeypatch):
    monkeypatch.setattr(refs, "MAX_EDGES", 2)
    ana = record.tail()
    ana.decide("a")
    for path in "xyz":
        ana.link("a", path, "governs")

    found = repo.json("refs", "a")

    assert len(found["edges"]) == 2
    assert found["truncated"]


def test_accountability_filters_signed_events(repo, record):
    ana, ben = record.tail(), record.tail(BEN)
    ana.note("one", which="claude", at="2026-03-01T23:30:00.000Z")
    ben.note("two", which="codex", at="2026-03-02T10:00:00.000Z")
    ben.note("unsigned", which="codex", at="2026-03-02T11:00:00.000Z", signed=False)

    def writers(*options):
        found = repo.json("audit", "accountability", *options)["writers"]
        return {each["which"]: each["events"] for each in found}

    assert writers("--who", anchor(BEN)[:17]) == {None: 1, "codex": 1}
    assert writers("--which", "claude") == {"claude": 1}
    assert writers("--from", "2026-03-01", "--to", "2026-03-01") == {"claude": 1}
    assert writers("--from", "2026-03-02T01:00+02:00") == {"claude": 1, "codex": 1}
    assert "agent codex: 1 event" in repo.mnema("audit", "accountability").out
    assert "ISO date" in repo.mnema("audit", "accountability", "--to", "today", code=1).err


def test_exposure_names_the_entry_and_never_the_credential(repo, record):
    ana = record.tail()
    ana.note("clean")
    ana.note("leak", f"Use {TOKEN}")
    ana.add("note.retracted", "leak", {"reason": "Oops"})
    ana.note(TOKEN)
    ana.add("ext.other", "nested", {TOKEN: [{"deep": TOKEN}]}, signed=False)

    found = repo.json("audit", "exposure")

    assert [(each["id"], each["field"]) for each in found["findings"]] == [
        ("leak", "content"),
        ("(withheld)", "subject"),
        ("nested", "payload"),
        ("nested", "deep"),
    ]
    said = repo.mnema("audit", "exposure").out
    assert "a GitHub token" in said
    assert TOKEN[-12:] not in said + str(found)


def test_antipatterns_finds_each_and_spares_its_near_miss(repo, record):
    ana, ben = record.tail(), record.tail(BEN)
    for id in ("reopened", "skipped"):
        ana.add("task.created", id, {"title": id})
        ana.add("task.transitioned", id, birth("task"))
    for action, source in (("submit", "DRAFT"), ("start", "READY"), ("complete", "IN_PROGRESS")):
        ana.move("reopened", action, source, "task")
    for id in ("reopened", "skipped"):
        ana.move(id, "reopen", "DONE", "task")
    for id in "abcdxyz":
        ana.decide(id)
    for old, new in ("ab", "bc", "cd", "xy", "yz"):
        ana.move(old, "supersede", change={"by": new})
    for id, accepter in (("own", {"which": "claude"}), ("checked", {})):
        ana.decide(id, which="claude")
        ana.move(id, "accept", **accepter)
    for id in ("left", "current"):
        ana.add("run.started", id, {"agent": "claude"})
    born = ana.decide("split")
    ana.move("split", "accept")
    ben.move("split", "reject", after=[born])

    found = repo.json("audit", "antipatterns", env={"MNEMA_RUN": "current"})["findings"]

    assert [(each["pattern"], each["id"]) for each in found] == [
        ("reopened-task", "reopened"),
        ("supersession-chain", "d"),
        ("run-never-ended", "left"),
        ("divergence", "split"),
        ("self-accepted", "own"),
    ]
    assert "reopened 1 time" in repo.mnema("audit", "antipatterns").out
