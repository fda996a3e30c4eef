import pytest

from forge import ANA, BEN, Record, snapshot


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "record")


def test_a_relink_joins_two_records_once_it_is_signed(record):
    home, stray = record.tail(), record.tail(name=True)
    home.relink(stray, signed=False)
    assert record.problems() == [("two-records", "tails", 0)]
    home.sign()
    assert record.problems() == []
    assert record.notes() == ["relink"]
    assert record.verify().name == record.index().meta["name"] == home.name
    stray.remove()
    assert record.problems() == []
    assert record.notes() == ["relink"]


def outsider(home, _):
    record = home.record
    record.tail(BEN).relink(record.tail(BEN, name=True))


@pytest.mark.parametrize(
    ("flaw", "play"),
    [
        ("different keys", lambda h, s: h.relink(h.record.tail(BEN, name=True))),
        ("relinked twice", lambda h, s: (h.relink(s), h.relink(s))),
        ("names it states", lambda h, s: h.relink(s, {"from": "0" * 64})),
        ("its own record", lambda h, s: h.relink(h.record.tail(ANA))),
        ("does not end where", lambda h, s: (h.relink(s), s.note())),
        ("no standing", outsider),
    ],
)
def test_bad_relink(record, flaw, play):
    play(record.tail(), record.tail(name=True))
    assert record.problems()[0][0] == "relink"
    assert flaw in record.verify().problems[0].message


def start(repo, name, person=None):
    clone = repo.clone(name, person)
    clone.mnema("init", "-y")
    clone.decide(name)
    clone.commit()
    return clone


def pull(clone, other):
    clone.git("pull", "-q", "--no-rebase", "--no-edit", other.root, "main")


def mend(clone):
    assert "`mnema tail relink`" in clone.mnema("verify", code=1).out
    segments = {path: path.read_bytes() for path in clone.segments()}
    assert clone.json("tail", "relink")["ok"]
    assert segments.items() <= snapshot(clone / ".mnema").items()
    clone.commit()


def titles(clone):
    assert clone.json("verify")["level"] == "fully-signed"
    return sorted(decision["title"] for decision in clone.json("decision", "list")["decisions"])


@pytest.mark.parametrize("authors", [1, 2])
@pytest.mark.parametrize("mender", [0, 1])
def test_two_inits(repo, teammate, authors, mender):
    clones = [start(repo, "a"), start(repo, "b", teammate if authors == 2 else None)]
    ours, theirs = clones[mender], clones[1 - mender]
    pull(ours, theirs)
    assert "`mnema tail relink`" in ours.mnema("decision", "list").err
    mend(ours)
    pull(theirs, ours)
    theirs.decide("c")
    theirs.commit()
    ours.decide("d")
    ours.commit()
    pull(ours, theirs)
    assert titles(ours) == ["a", "b", "c", "d"]


@pytest.mark.parametrize("authors", [1, 2])
def test_an_older_third_init_arrives_after_a_relink(repo, teammate, authors):
    oldest = start(repo, "a", teammate if authors == 2 else None)
    ours, other = start(repo, "b"), start(repo, "c")
    pull(ours, other)
    mend(ours)
    pull(ours, oldest)
    if authors == 2:
        assert len(ours.json("tail", "relink", "--no-reissue", code=1)["waiting"]) == 1
        ours.person = teammate
    mend(ours)
    assert titles(ours) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "options", [("--reason", ""), ("--reason", "ghp_" + "a1B2" * 9), ("--which", "bot")]
)
def test_a_refused_relink_writes_nothing(repo, options):
    ours = start(repo, "a")
    pull(ours, start(repo, "b"))
    before = snapshot(ours / ".mnema")
    ours.mnema("tail", "relink", *options, code=1)
    assert snapshot(ours / ".mnema") == before


def test_signing_again_cuts_nothing_from_the_base(repo, teammate):
    ours = start(repo, "a")
    base = ours.git("rev-parse", "HEAD")
    pull(ours, start(repo, "b", teammate))
    mend(ours)

    assert "checkpoints" in ours.git("diff", "--name-only", "--diff-filter=M", base)
    assert ours.json("verify", "--since", base)["ok"]
    assert ours.json("ci", "--base", base)["ok"]
