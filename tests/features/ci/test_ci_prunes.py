"""Whose act it is when a prune, a reissue or the undoing of a prune changes a guard."""

import itertools
import json
import os
import shutil

import pytest

from forge import BEN, CAL, Record, time
from mnema.record import keyring
from mnema.sdk import Actor, Project, Transaction, installed_plugins
from signed_changes import land, unlisted
from ssh_keys import SIGNERS, tied

pytestmark = pytest.mark.needs("posix")
GUARD, SWITCH = ("--rel", "refuses-a-write"), "edit-refuses-a-write"


@pytest.fixture
def ana(project):
    """On the branch `work`. The base lists her alone, and its newest tail has ADR-1 on src."""
    project.write(SIGNERS, tied(project, "ana").line())
    project.commit()
    project.decide("Cents", "--refuses", "src")
    land(project)
    return project


@pytest.fixture
def ben(ana, teammate):
    """Someone who is not listed, in the same checkout."""
    return type(ana)(ana.root, teammate)


def tails(clone):
    return clone.json("tail", "list")["tails"]


def prune(clone, tail):
    return clone.json("tail", "prune", tail["id"], "--reason", "By mistake", "--yes")


def remove_and_mark(clone, tail, reason="By mistake"):
    """Prune as the TypeScript mnema does, which looks for no obstacles."""
    shutil.rmtree(clone / ".mnema/tails" / tail["id"])
    mark = {"tail": tail["id"], "throughHash": tail["head"], "eventCount": tail["events"]}
    return "tail.pruned", tail["who"], mark | {"reason": reason}


def forged(clone, key, **options):
    record = Record(clone / ".mnema")
    record.serial = itertools.count(len(os.listdir(clone / ".mnema/tails")))
    record.name = record.verify().name
    return record.tail(key, **options)


def heads(clone):
    return [tail["head"] for tail in tails(clone)]


@pytest.mark.parametrize(
    ("commands", "words"),
    [
        ([], "is loosened"),
        ([("switch", "off", SWITCH), ("switch", "on", SWITCH)], "is switched off"),
        ([("unlink", "ADR-1", "src", *GUARD, "--reason", "No")], "now refuses writes to src"),
        ([("decision", "retire", "ADR-1", "--reason", "Old")], "now refuses writes to src"),
    ],
    ids=["a guard", "a switch", "an unlink", "an ending"],
)
def test_only_a_listed_person_prunes_what_changes_a_guard(ana, ben, commands, words):
    for command in commands:
        ana.mnema(*command)
        land(ana)
    tail = tails(ana)[0]

    prune(ben, tail)
    (said,) = unlisted(ben)
    assert words in said
    assert "belongs to no listed person" in said
    assert "A listed person can do it instead" in said

    ana.git("reset", "-q", "--hard", "main")
    prune(ana, tail)
    assert unlisted(ana) == []


def test_anyone_prunes_what_bears_on_no_guard(ana, ben):
    ana.mnema("link", "ADR-1", "docs", "--rel", "governs")
    land(ana)
    prune(ben, tails(ana)[0])
    ben.commit()
    ana.mnema("unlink", "ADR-1", "src", *GUARD, "--reason", "No")
    ana.mnema("link", "ADR-1", "lib", *GUARD)

    assert unlisted(ana) == []


def test_pruning_a_successor_brings_back_a_guard(ana, ben):
    ana.decide("Successor")
    ana.commit()
    successor = tails(ana)[0]
    id, by = (ana.json("show", label)["id"] for label in ("ADR-1", "ADR-2"))
    own = forged(ana, keyring.held(), found=False)
    own.move(id, "supersede", "accepted", change={"by": by}, after=heads(ana))
    land(ana)

    prune(ben, successor)

    assert "now refuses writes to src" in unlisted(ben)[0]


def test_a_prune_that_only_reorders_two_switches_counts(ana, ben):
    off, between, on = (forged(ana, keyring.held(), found=False) for _ in range(3))
    off.add("channel.switched", SWITCH, {"on": False}, after=heads(ana), at="2999" + time(0)[4:])
    between.note(after=[off.head])
    on.add("channel.switched", SWITCH, {"on": True}, after=[between.head, tails(ana)[1]["head"]])
    land(ana)

    assert "would be off" in prune(ben, {"id": between.id})["guards"][0]
    assert "belongs to no listed person" in unlisted(ben)[0]


def test_a_reissue_that_changes_a_guard_is_the_act_of_whoever_signed_it(ana):
    for state in "off", "on":
        ana.mnema("switch", state, SWITCH)
        land(ana)
    tail = tails(ana)[0]
    (line,) = (ana / ".mnema/tails" / tail["id"] / "000001.jsonl").read_text().splitlines()
    event = json.loads(line)["event"]
    mark = remove_and_mark(ana, tail)
    stranger = forged(ana, BEN)
    stranger.add(event["kind"], SWITCH, event["payload"], at=event["at"])
    stranger.add(*mark)
    own = forged(ana, keyring.held(), found=False)
    own.add("channel.switched", SWITCH, {"on": False}, after=heads(ana))

    assert BEN.fingerprint[:12] in unlisted(ana)[0]


@pytest.mark.parametrize(("code", "reason"), [("pruned", "Old"), ("reissued", "reissued: old")])
def test_only_a_listed_person_removes_a_revocation(ana, code, reason):
    own = forged(ana, keyring.held(), found=False)
    own.enrol(CAL, after=heads(ana))
    revoking = forged(ana, keyring.held(), found=False)
    revoking.revoke(CAL, after=[own.head])
    land(ana)
    (tail,) = (tail for tail in tails(ana) if tail["id"] == revoking.id)

    forged(ana, BEN).add(*remove_and_mark(ana, tail, reason))

    assert f"the revocation of key {CAL.fingerprint[:12]} is removed" in unlisted(ana)[0]
    found = ana.json("ci", "--base", "main", code=1)["findings"]
    assert found[0]["code"] == code
    assert found[0]["message"].endswith(f"with the revocation of key {CAL.fingerprint[:12]}")

    ana.git("reset", "-q", "--hard", "main")
    mark, opened = remove_and_mark(ana, tail), Project(str(ana.root), installed_plugins())
    with opened, Transaction(opened, Actor()) as transaction:
        transaction.add("public", *mark)
    assert unlisted(ana) == []


def test_the_plan_names_a_tie_that_would_go(ana, ben):
    tied(ben, "ben")
    land(ben)
    tying = tails(ana)[0]
    assert "is no longer tied to the SSH key SHA256:" in str(
        ana.json("tail", "prune", tying["id"], "--dry-run")["keys"]
    )


def test_pruning_a_lapsed_guard_drops_it(ana, ben):
    ana.decide("Successor")
    land(ana)
    ana.mnema("decision", "supersede", "ADR-1", "ADR-2", "--reason", "Newer", "--carry")
    ana.commit()
    ana.git("switch", "-q", "main")
    ana.mnema("link", "ADR-1", "lib", *GUARD)
    ana.commit()
    linking = tails(ana)[0]
    ana.git("merge", "-q", "--no-edit", "work")
    land(ana)

    prune(ben, linking)

    assert "a lapsed guard" in unlisted(ben)[0]


def test_copying_a_pruned_switch_back_is_nobodys_act(ana):
    ana.mnema("switch", "off", SWITCH)
    land(ana)
    saved = prune(ana, tails(ana)[0])["saved"]
    land(ana)

    shutil.copytree(saved, ana / ".mnema", dirs_exist_ok=True)

    assert "a pruned tail is back" in unlisted(ana)[0]


def test_a_guard_that_is_copied_back_passes_once_it_is_linked_again(ana):
    saved = prune(ana, tails(ana)[0])["saved"]
    land(ana)
    shutil.copytree(saved, ana / ".mnema", dirs_exist_ok=True)
    assert "`mnema unlink` and `mnema link`" in unlisted(ana)[0]

    ana.mnema("unlink", "ADR-1", "src", *GUARD, "--reason", "To sign it again")
    ana.mnema("link", "ADR-1", "src", *GUARD)

    assert unlisted(ana) == []
