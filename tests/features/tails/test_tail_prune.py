"""`mnema tail prune`, and what the other commands make of a prune."""

import re
import shlex
import shutil

import pytest

from forge import BEN, CAL, Record, snapshot
from mnema.errors import MnemaError
from mnema.sdk import Actor, Project, Transaction, installed_plugins
from mnema_features.tails import pruning
from terminals import at_terminal
from workshop import Clone


@pytest.fixture
def shop(project):
    """Two commits of the record. The second has ADR-1 alone, which refuses src."""
    project.commit()
    project.decide("Keep out of src", "--refuses", "src")
    project.commit()
    return project


@pytest.fixture
def forged(tmp_path, sandbox):
    return Clone(tmp_path / "forged", sandbox), Record(tmp_path / "forged/.mnema")


def newest(project, *options):
    return project.json("tail", "list", *options)["tails"][0]


def prune(project, *args, code=0):
    return project.json("tail", "prune", *args, "--reason", "By mistake", "--yes", code=code)


def plan(project, *tails):
    return project.json("tail", "prune", *(tail.id for tail in tails), "--dry-run", code=None)


def findings(project, base, *options, code=1):
    found = project.json("ci", "--base", base, *options, code=code)["findings"]
    return [(finding["code"], finding["level"]) for finding in found]


def test_a_prune_is_signed_and_keeps_a_copy_that_undoes_it(shop):
    tail, before = newest(shop), snapshot(shop / ".mnema")

    done = prune(shop, tail["id"][-8:])

    assert done["entries"] == ['ADR-1 "Keep out of src" goes. It is accepted.']
    assert done["guards"] == ['ADR-1 "Keep out of src" no longer refuses writes to src.']
    assert shop.verdict("src/a.py") == "none"
    assert shop.json("verify")["trees"][0]["notes"] == []
    assert shop.json("pages") == {"written": [], "removed": [], "saved": None}
    mark = shop.json("export", "--format", "ocsf", "--with-text")["events"][-1]["entity"]
    assert mark["uid"] == tail["who"]
    assert mark["data"] == {
        "tail": tail["id"],
        "throughHash": tail["head"],
        "eventCount": tail["events"],
        "reason": "By mistake",
    }

    shutil.copytree(done["saved"], shop / ".mnema", dirs_exist_ok=True)

    assert before.items() <= snapshot(shop / ".mnema").items()
    assert shop.verdict("src/a.py") == "refuse"
    assert "(marked as pruned)" in shop.mnema("tail", "list").out


def test_nothing_goes_before_a_person_has_seen_the_losses_and_agreed(shop):
    tail, before = newest(shop)["id"], snapshot(shop / ".mnema")
    command = "tail", "prune", tail, "--reason", "By mistake"

    unasked = shop.mnema(*command, code=1).out
    declined = at_terminal(shop, *command, typed="n\n", code=1)

    assert "no longer refuses writes to src" in unasked
    assert "--yes" in unasked
    assert declined.index("no longer refuses") < declined.index("Prune?")
    assert "--reason" in shop.mnema("tail", "prune", tail, "--yes", code=1).err
    assert "person's act" in shop.mnema(*command, "--yes", "--which", "bot", code=1).err
    assert shop.before_command(f"mnema tail prune {tail} --reason x -y").decision == "deny"
    assert shop.json("tail", "prune", tail, "--dry-run", "--which", "bot")["guards"]
    assert snapshot(shop / ".mnema") == before
    assert "Pruned 1 tail" in at_terminal(shop, *command, typed="y\n")


def test_ci_holds_a_prune_for_approval_and_names_the_guard(shop):
    base = shop.git("rev-parse", "HEAD")
    prune(shop, newest(shop)["id"])
    shop.write("src/a.py")
    shop.commit()

    said = shop.mnema("ci", "--base", base, code=1).out

    assert 'because "By mistake"; the record loses 4 events, with ADR-1' in said
    assert "which refuses writes to src, is retired" in said
    assert findings(shop, base, "--approved-by", "Reviewer", code=0) == [
        *(("pruned", "approved"), ("retired", "approved"), ("guarded", "approved"))
    ]
    (problem,) = shop.json("verify", "--since", base, code=1)["trees"][0]["problems"]
    assert (problem["code"], "By mistake" in problem["message"]) == ("pruned", True)
    assert shop.json("verify", "--since", "HEAD")["ok"]


def test_an_approved_prune_hides_no_forged_page(shop):
    base = shop.git("rev-parse", "HEAD")
    prune(shop, newest(shop)["id"])
    shop.write(".mnema/pages/forged.md", "All is well.\n")
    shop.commit()

    assert ("page", "fail") in findings(shop, base, "--approved-by", "Reviewer")


def test_ci_names_a_guard_that_the_base_added_to_a_pruned_decision(shop):
    shop.git("switch", "-q", "-c", "pruning")
    prune(shop, newest(shop)["id"])
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.mnema("link", "ADR-1", "db", "--rel", "refuses-a-write")
    shop.commit()

    said = shop.mnema("ci", "--base", "main", "--head", "pruning", code=1).out

    assert "which refuses writes to db, is retired" in said


def test_a_tail_that_cites_a_pruned_one_raises_no_alarm(shop):
    tail = newest(shop)["id"]
    shop.decide("Written next")

    prune(shop, tail)

    assert shop.json("verify")["trees"][0]["notes"] == []


@pytest.mark.parametrize(
    ("which", "change"),
    [("bot", {}), (None, {"throughHash": "0" * 64}), (None, {"eventCount": 1})],
    ids=["an agent's", "another end", "too short"],
)
def test_a_false_mark_excuses_no_cut(shop, which, change):
    base, tail = shop.git("rev-parse", "HEAD"), newest(shop)
    shutil.rmtree(shop / ".mnema/tails" / tail["id"])
    mark = {"tail": tail["id"], "throughHash": tail["head"], "eventCount": tail["events"]}
    opened = Project(str(shop.root), installed_plugins())
    with opened, Transaction(opened, Actor(which)) as transaction:
        transaction.add("public", "tail.pruned", tail["who"], mark | {"reason": "x"} | change)
    shop.commit()

    assert set(findings(shop, base, "--approved-by", "Reviewer")) == {("cut", "fail")}
    assert shop.json("tail", "restore")["tails"] == [tail["id"]]


def test_a_teammate_who_pulls_a_prune_is_told_and_nothing_brings_it_back(shop, teammate):
    other = shop.clone("other", teammate)
    prune(shop, newest(shop)["id"])
    shop.commit()
    # The mark of the first prune must outlive the tail that holds it.
    prune(shop, newest(shop)["id"])
    shop.commit()
    other.git("pull", "-q")

    said = other.mnema("doctor", code=None).out

    assert "2 tails left the record" in said
    assert "has lost" not in said
    assert other.json("tail", "restore")["tails"] == []
    assert other.json("tail", "repair")["mended"] == []


@pytest.mark.git_optional
@pytest.mark.parametrize("scope", ["public", "private"])
def test_the_tail_that_is_being_written_can_go(project, teammate, scope):
    Clone(project.root, teammate).decide("Theirs", "--scope", scope)
    project.decide("Ours", "--scope", scope)

    prune(project, newest(project, "--scope", scope)["id"], "--scope", scope)

    left = project.json("export", "--format", "json", "--scope", scope)["decisions"]
    assert [item["title"] for item in left] == ["Theirs"]
    assert project.json("verify")["level"] == "fully-signed"


def test_a_failed_write_puts_the_tails_back(shop, monkeypatch):
    tail, before = newest(shop)["id"], snapshot(shop / ".mnema")

    def refuse(*args):
        raise MnemaError("the disk is full")

    monkeypatch.setattr("mnema.record.append.TailWriter._create", refuse)

    assert "the disk is full" in prune(shop, tail, code=1)["error"]["message"]
    assert snapshot(shop / ".mnema") == before
    assert shop.verdict("src/a.py") == "refuse"


@pytest.mark.git_optional
def test_a_record_that_changed_during_the_question_is_not_pruned(project):
    project.decide("First")
    tail = newest(project)["id"]

    opened = Project(str(project.root), installed_plugins())
    with opened, pytest.raises(MnemaError, match="changed meanwhile"):
        pruning.prune(opened, Actor(), "public", [tail], "Why", lambda _: project.decide("New"))


def test_an_enrolment_that_other_tails_need_stays(forged):
    project, record = forged
    founding, enrolling = record.tail(), record.tail(found=False)
    laptop = record.tail(BEN, found=False, who=founding.who)
    laptop.note(after=[enrolling.enrol(BEN)])
    before = snapshot(record.path)

    refused = prune(project, enrolling.id, code=1)

    assert refused["obstacles"] == [
        f"Other tails need an enrolment that would go: {laptop.id[-8:]}"
    ]
    assert snapshot(record.path) == before
    both = plan(project, enrolling, laptop)
    assert (both["ok"], both["entries"]) == (True, ["1 note goes."])
    assert BEN.fingerprint[:12] in both["keys"][0]
    assert "No tail would be left" in plan(project, founding, enrolling, laptop)["obstacles"][0]


def test_a_revocation_and_a_relink_stay(forged):
    project, record = forged
    ana, revoking, relinking = record.tail(), record.tail(found=False), record.tail(found=False)
    ana.enrol(CAL)
    revoking.revoke(CAL)
    relinking.relink(record.tail(name=True))

    assert "could sign again" in plan(project, revoking)["obstacles"][0]
    assert "different records" in plan(project, relinking)["obstacles"][0]


def test_a_decision_goes_only_with_the_tails_that_act_on_it(forged):
    project, record = forged
    record.tail()
    writing, accepting = record.tail(found=False), record.tail(found=False)
    accepting.move("1", "accept", after=[writing.decide("1")])

    assert plan(project, writing)["obstacles"][0].endswith(accepting.id[-8:])
    assert plan(project, writing, accepting)["ok"]


def test_what_would_come_back_is_said_too(forged):
    project, record = forged
    ana, later = record.tail(), record.tail(found=False)
    ana.decide("1")
    ana.move("1", "accept")
    ana.link("1")
    later.decide("2", "The successor")
    later.add("channel.switched", "edit-refuses-a-write", {"on": False})
    ana.move("1", "supersede", "accepted", change={"by": "2"}, after=[later.head])

    planned = plan(project, later)

    assert planned["entries"][0] == 'ADR-1 "A title" is superseded, and would be accepted again.'
    assert planned["guards"] == [
        'ADR-1 "A title" again refuses writes to src.',
        "The switch edit-refuses-a-write would be at its default.",
    ]


def test_a_tail_is_named_by_enough_of_its_id(forged):
    project, record = forged
    first, second = record.tail(), record.tail(found=False)
    second.note()

    def named(typed):
        return project.mnema("tail", "prune", typed, "--dry-run", code=None)

    assert named(f".mnema/tails/{second.id}/").code == 0
    assert "names 2 tails" in named(first.id[:12]).err
    assert "mnema tail list" in named(second.id[-2:]).err


@pytest.fixture
def undone(shop):
    """The tail of ADR-1, which was pruned and copied back, each in a commit."""
    tail = newest(shop)["id"]
    saved = prune(shop, tail)["saved"]
    shop.commit()
    shutil.copytree(saved, shop / ".mnema", dirs_exist_ok=True)
    shop.commit()
    return tail


def test_a_prune_that_was_undone_excuses_no_later_loss(shop, undone):
    base = shop.git("rev-parse", "HEAD")
    shutil.rmtree(shop / ".mnema/tails" / undone)

    said = shop.mnema("doctor", code=None).out
    shop.commit()

    assert ("has lost 4 committed events" in said, "left the record" in said) == (True, False)
    assert set(findings(shop, base, "--approved-by", "Reviewer")) == {("cut", "fail")}
    assert shop.json("verify", "--since", base, code=1)["trees"][0]["problems"][0]["code"] == (
        "removed"
    )
    assert shop.json("tail", "restore")["tails"] == [undone]


def test_a_loss_after_an_undone_prune_is_not_committed_and_is_repaired(shop, undone):
    shutil.rmtree(shop / ".mnema/tails" / undone)

    assert "has lost events" in shop.mnema("record", "commit", code=1).err
    shop.mnema("tail", "repair")
    assert shop.verdict("src/a.py") == "refuse"


def test_a_tail_that_came_back_can_be_pruned_again(shop, undone):
    base = shop.git("rev-parse", "HEAD")
    prune(shop, undone)

    assert shop.json("record", "commit")["commit"]
    assert ("pruned", "approved") in findings(shop, base, "--approved-by", "Reviewer", code=0)
    assert shop.json("tail", "restore")["tails"] == []


def test_the_mark_of_an_undone_prune_is_not_written_again(shop, undone):
    prune(shop, newest(shop)["id"])

    assert "(marked as pruned)" not in shop.mnema("tail", "list").out


def test_the_plan_says_which_earlier_prunes_would_be_signed_again(shop):
    first = newest(shop)["id"]
    prune(shop, first)
    shop.commit()

    (said,) = prune(shop, newest(shop)["id"])["entries"]

    assert said == f"The earlier prune of {first[-8:]} would be recorded again, in your name."


def test_a_broken_base_that_has_a_prune_can_still_be_repaired(shop):
    prune(shop, newest(shop)["id"])
    (key,) = (key for key in (shop / ".mnema/keys").glob(f"{newest(shop)['id'][:64]}.pub"))
    held = key.read_bytes()
    key.unlink()
    base = shop.commit()
    key.write_bytes(held)
    shop.commit()

    assert ("pruned", "approved") in findings(shop, base, "--approved-by", "Reviewer", code=0)


@pytest.fixture
def crossed(project):
    """The branch `pruning` prunes a proposal, which `main` accepts and gives a guard."""
    project.commit()
    project.decide("Keep out of src", accept=False)
    project.commit()
    project.git("switch", "-qc", "pruning")
    prune(project, newest(project)["id"])
    project.commit()
    project.git("switch", "-q", "main")
    project.mnema("decision", "accept", "ADR-1", "--note", "Yes")
    project.mnema("link", "ADR-1", "src", "--rel", "refuses-a-write")
    project.commit()
    return project


def test_ci_names_the_prune_that_strands_an_acceptance(crossed):
    (found,) = crossed.json("ci", "--base", "pruning", code=1)["findings"]

    assert found["code"] == "stranded"
    for words in 'ADR-1 "Keep out of src"', "By mistake", "refuses writes to src", "merge the base":
        assert words in found["message"]
    assert ("stranded", "fail") in findings(crossed, "main", "--head", "pruning")
    crossed.git("merge", "-q", "--no-edit", "pruning")
    assert ("stranded", "fail") in findings(crossed, "pruning")


@pytest.mark.parametrize(("way", "verdict"), [("git", "refuse"), ("mnema", "none")])
def test_each_way_out_of_a_stranded_acceptance_works(crossed, way, verdict):
    crossed.git("merge", "-q", "--no-edit", "pruning")
    asked = ("verify",), ("doctor",), ("tail", "repair")

    said = [crossed.mnema(*command, code=None).out for command in asked]

    assert all("By mistake" in each and "tail repair" not in each for each in said)
    (command,) = {found for each in said for found in re.findall(f"`{way} ([ct][^`]*)`", each)}
    if way == "git":
        crossed.git(*shlex.split(command))
    else:
        crossed.mnema(*shlex.split(command), "--yes")
    crossed.mnema("record", "commit")
    assert crossed.verdict("src/a.py") == verdict
    assert "not-born" not in crossed.mnema("verify").out
    assert "stranded" not in dict(findings(crossed, "pruning", code=0))


def test_a_shallow_clone_is_told_of_the_prune_too(crossed, tmp_path):
    crossed.git("merge", "-q", "--no-edit", "pruning")
    crossed.git("clone", "-q", "--depth=1", crossed.root.as_uri(), tmp_path / "shallow")

    said = Clone(tmp_path / "shallow", crossed.person).mnema("verify").out

    assert ("By mistake" in said, "a clone that has" in said) == (True, True)
