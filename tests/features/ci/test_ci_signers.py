"""`mnema ci` with an allowed-signers file at the base."""

import itertools
import os

import pytest

from forge import BEN, Record, time
from mnema.record import keyring
from mnema_features.accounts.openssh import PublicKey
from signed_changes import land, unlisted
from ssh_keys import SIGNERS, SshKey, tied

pytestmark = pytest.mark.needs("posix")
GUARD = "--rel", "refuses-a-write"


@pytest.fixture
def key(project):
    return tied(project, "ana")


@pytest.fixture
def ana(project, key):
    """On the branch `work`. The base lists her alone, and its ADR-1 refuses src."""
    project.decide("Cents", "--refuses", "src")
    project.write(SIGNERS, key.line())
    land(project)
    return project


@pytest.fixture
def ben(ana, teammate):
    """Someone who is not listed, in the same checkout."""
    return type(ana)(ana.root, teammate)


def forged(clone, key, **options):
    record = Record(clone / ".mnema")
    record.serial = itertools.count(len(os.listdir(clone / ".mnema/tails")))
    record.name = record.verify().name
    return record.tail(key, **options)


def heads(clone):
    return [event["hash"] for event in clone.json("timeline")["events"]]


def test_anyone_may_propose_and_a_listed_person_accepts(ana, ben):
    ben.decide("No guard")
    ben.decide("Logs", "--refuses", "logs", accept=False)
    ben.mnema("decision", "record", "Docs", "Why.", "--refuses", "docs", "--which", "bot")
    assert unlisted(ben) == []

    ana.mnema("decision", "accept", "ADR-3", "ADR-4", "--note", "Yes")
    ana.mnema("link", "ADR-1", "lib", *GUARD)
    assert unlisted(ana) == []


def test_an_unlisted_persons_guard_fails_until_a_listed_one_links_it(ana, ben):
    ana.decide("Logs", "--refuses", "logs", accept=False)
    ben.mnema("decision", "accept", "ADR-2", "--note", "Yes")
    ben.mnema("link", "ADR-1", "lib", *GUARD)
    first, second = sorted(unlisted(ben))
    assert "ADR-1" in first
    assert "tied to no SSH key" in second
    said = ben.mnema("ci", "--base", "main", code=1).out
    assert "someone who is not listed changes a guard" in said

    ana.mnema("link", "ADR-1", "lib", *GUARD)
    assert unlisted(ana) == [second]


@pytest.mark.parametrize(
    "command",
    [
        ("decision", "retire", "ADR-1", "--reason", "Old"),
        ("switch", "off", "edit-refuses-a-write"),
        ("readdress", "src", "lib"),
    ],
    ids=lambda command: command[0],
)
def test_only_a_listed_person_loosens(ana, ben, command):
    ana.write("lib/a.py")
    land(ana)
    ben.mnema(*command)
    assert "A listed person can do it instead" in unlisted(ben)[-1]

    ana.git("reset", "-q", "--hard", "main")
    ana.mnema(*command)
    assert unlisted(ana) == []


def test_an_untied_machine_of_a_listed_person_lifts_nothing(ana, ben):
    anchor = ana.json("key", "list")["anchor"]
    ana.mnema("key", "enroll", ben.json("key", "request", "--anchor", anchor)["line"])
    land(ana)
    ben.mnema("unlink", "ADR-1", "src", *GUARD, "--reason", "No")
    assert "is loosened" in unlisted(ben)[0]

    ben.mnema("key", "ssh", ana.person.home / "ana")
    assert unlisted(ben) == []


def test_a_date_that_is_slipped_into_an_old_decision_loosens_it(ana):
    shown = ana.json("show", "ADR-1")
    enrolled = forged(ana, keyring.held(), found=False).enrol(BEN, after=heads(ana))
    untied, until = forged(ana, BEN, found=False, who=shown["who"]), "2999-01-01T00:00:00.000Z"
    untied.link(shown["id"], until, "valid-until", after=[enrolled], at=shown["at"])

    assert "is loosened" in unlisted(ana)[0]


def test_only_a_listed_person_drops_a_lapsed_guard(ana, ben):
    ana.decide("Successor")
    land(ana)
    ana.mnema("decision", "supersede", "ADR-1", "ADR-2", "--reason", "Newer", "--carry")
    ana.commit()
    ana.git("switch", "-q", "main")
    ana.mnema("link", "ADR-1", "lib", *GUARD)
    ana.commit()
    ana.git("merge", "-q", "--no-edit", "work")
    land(ana)
    ben.mnema("decision", "drop", "ADR-1", "--reason", "Unneeded")

    assert "a lapsed guard" in unlisted(ben)[0]


def test_restoring_a_decision_is_accepting_its_guards(ana, ben):
    ana.mnema("decision", "retire", "ADR-1", "--reason", "Old")
    land(ana)
    ben.mnema("decision", "restore", "ADR-1", "--reason", "Needed")

    assert len(unlisted(ben)) == 1


def test_a_guard_that_is_idle_today_counts(ben):
    ben.decide("Later", "--refuses", "logs", "--valid-from", "2999-01-01")
    stranger = forged(ben, BEN)
    stranger.link(ben.json("show", "ADR-1")["id"], "x", "asks-of-a-plugin", after=heads(ben))

    assert len(unlisted(ben)) == 2


def test_a_skipped_move_cannot_be_woken_later(ana):
    id, stranger = ana.json("show", "ADR-1")["id"], forged(ana, BEN)
    stranger.move(id, "supersede", "accepted", change={"by": "unborn"}, after=heads(ana))
    assert unlisted(ana) == []
    land(ana)

    record = stranger.record
    record.tail(BEN, found=False).decide("unborn", after=[stranger.head])
    assert "no event of the change accounts for that" in unlisted(ana)[0]


def test_the_file_counts_as_the_base_has_it(ana, ben, key):
    theirs = tied(ben, "ben")
    ben.write(SIGNERS, key.line() + theirs.line())
    ben.decide("Logs", "--refuses", "logs")
    assert theirs.fingerprint in unlisted(ben)[0]
    (ben / SIGNERS).unlink()
    assert len(unlisted(ben)) == 1

    ben.git("checkout", "main", "--", SIGNERS)
    ben.commit()
    ana.git("switch", "-q", "main")
    ana.write(SIGNERS, f"\ufeff{theirs.line()}".replace("\n", "\r\n"))
    ana.commit()
    ana.git("switch", "-q", "work")
    assert unlisted(ben) == []


def test_a_change_to_the_file_needs_an_approval_and_is_no_agents(ana, key):
    ana.write(SIGNERS, key.line('namespaces="git"') + key.public)
    ana.commit()
    found = ana.json("ci", "--base", "main", code=1)["findings"]

    assert [(row["code"], row["level"]) for row in found] == [
        *(("signers", "fail"), ("signers-line", "warn"), ("signers-line", "warn"))
    ]
    assert unlisted(ana) == []
    assert ana.before_write(SIGNERS).decision == "deny"
    assert ana.before_command(f"echo x >> {SIGNERS}").decision == "deny"


def test_an_old_date_does_not_revive_a_revoked_key(ana):
    id, own = ana.json("show", "ADR-1")["id"], keyring.held()
    founded = heads(ana)
    ana.mnema("key", "backup")
    ana.mnema("key", "revoke", own.fingerprint, "--reason", "Stolen")
    land(ana)
    at = ana.json("show", "ADR-1")["history"][-1]["at"]
    thief = forged(ana, own, found=False)
    thief.link(id, "lib", after=founded, at=at)
    assert "the base has revoked it" in unlisted(ana)[0]


def test_a_key_must_be_good_today_and_a_persons_own(ana):
    id = ana.json("show", "ADR-1")["id"]
    own = forged(ana, keyring.held(), found=False)
    own.link(id, "lib", which="bot", after=heads(ana))
    assert "the agent bot did that" in unlisted(ana)[0]

    ana.write(SIGNERS, f'ana valid-before="20260102" {PublicKey.of_mnema_key(own.key.public)}')
    land(ana)
    own.record.tail(own.key, found=False).link(id, "web", after=heads(ana), at=time(0))
    assert "key has expired" in unlisted(ana)[0]


def test_what_cannot_be_checked_stops_only_changes_to_guards(ana, tmp_path, monkeypatch):
    monkeypatch.setattr("mnema_features.accounts.ssh_keygen.PROGRAM", "no-ssh-keygen")
    ana.decide("No guard")
    assert unlisted(ana) == []
    ana.mnema("link", "ADR-1", "lib", *GUARD)
    assert "install OpenSSH" in unlisted(ana)[0]

    (ana / SIGNERS).unlink()
    (ana / SIGNERS).symlink_to(SshKey.create(tmp_path / "any").path)
    land(ana)
    ana.mnema("link", "ADR-1", "web", *GUARD)
    assert "put the file itself there" in unlisted(ana)[0]


def test_a_commit_is_only_warned(ben):
    ben.decide("Logs", "--refuses", "logs")
    ben.git("add", "-A")
    (found,) = ben.json("ci", "--staged")["findings"]

    assert (found["code"], found["level"]) == ("unlisted", "warn")
