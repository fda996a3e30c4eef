"""Who may sign. Each story starts from Ana's founded tail, and ends in a refusal or in none."""

import pytest

from forge import ANA, BEN, CAL, Record, anchor, time

PASSED = "check.passed", "rule", {"commit": "c", "command": "c"}


def second(ana, key=BEN):
    return ana.record.tail(key, found=False, who=ana.who)


def checker(ana):
    return ana.record.tail(BEN, found=False)


def bot(ana):
    return second(ana).note(which="bot")


def backup(ana):
    return ana.add("backup.declared", ana.who, {"backupFp": BEN.fingerprint})


STRANGER, CONSENT, OUTSIDE = "is not enrolled", "did not consent", "outside its enrolment"
STORIES = {
    "anyone founds": (None, lambda a: a.record.tail(BEN).note()),
    "never enrolled": (STRANGER, lambda a: second(a).note()),
    "enrolled": (None, lambda a: (a.enrol(BEN), second(a).note())),
    "enrolled too late": (STRANGER, lambda a: (second(a).note(), a.enrol(BEN))),
    "slow clock": (None, lambda a: second(a).note(after=[a.enrol(BEN)], at=time(0))),
    "no consent": (CONSENT, lambda a: a.enrol(BEN, consent=CAL)),
    "founding another": (
        "not founded by its own key",
        lambda a: a.add("identity.founded", a.who, {"foundingFp": BEN.fingerprint}),
    ),
    "revoking in another identity": (
        "about another identity",
        lambda a: a.add("key.revoked", anchor(BEN), {"revokedFp": "f", "reason": "r"}),
    ),
    "revoked": (STRANGER, lambda a: (a.enrol(BEN), a.revoke(BEN), second(a).note())),
    "revoked later": (None, lambda a: (a.enrol(BEN), second(a).note(), a.revoke(BEN))),
    "revoked backdated": (
        STRANGER,
        lambda a: (a.enrol(BEN), second(a).note(at=time(999)), a.record.index(), a.revoke(BEN)),
    ),
    "revoked unsigned": (
        None,
        lambda a: (a.enrol(BEN), a.revoke(BEN, signed=False), second(a).note()),
    ),
    "restored": (None, lambda a: (a.enrol(BEN), a.revoke(BEN), a.enrol(BEN), second(a).note())),
    "restored unsigned": (
        STRANGER,
        lambda a: (a.enrol(BEN), a.revoke(BEN), a.enrol(BEN, signed=False), second(a).note()),
    ),
    "backup": (None, lambda a: (a.enrol(BEN), backup(a))),
    "backup not enrolled": (STRANGER, backup),
    "agent": (None, lambda a: (a.enrol_agent(BEN), bot(a))),
    "agent unnamed": (OUTSIDE, lambda a: (a.enrol_agent(BEN), second(a).note())),
    "agent misnamed": (OUTSIDE, lambda a: (a.enrol_agent(BEN, "other"), bot(a))),
    "agent enrols": (OUTSIDE, lambda a: (a.enrol_agent(BEN), second(a).enrol(CAL, which="bot"))),
    "agent without consent": (CONSENT, lambda a: a.enrol_agent(BEN, consent=CAL)),
    "agent padded": ("padded", lambda a: a.enrol_agent(BEN, "bot\ufeff")),
    "person made agent": ("already has a role", lambda a: a.enrol_agent(ANA)),
    "agent made person": ("cannot become", lambda a: (a.enrol_agent(BEN), a.enrol(BEN))),
    "agent retired": ("retired", lambda a: (a.enrol_agent(BEN), a.retire_agent(BEN), bot(a))),
    "agent revoked": (STRANGER, lambda a: (a.enrol_agent(BEN), a.revoke(BEN), bot(a))),
    "agent retired unsigned": (
        None,
        lambda a: (a.enrol_agent(BEN), a.retire_agent(BEN, signed=False), bot(a)),
    ),
    "another's agent retired": (
        "no agent of this identity",
        lambda a: (a.enrol_agent(BEN), a.record.tail(CAL).retire_agent(BEN)),
    ),
    "checker": (None, lambda a: (a.enrol_checker(BEN), checker(a).add(*PASSED))),
    "checker without consent": (CONSENT, lambda a: a.enrol_checker(BEN, consent=CAL)),
    "checker writes": ("only they", lambda a: (a.enrol_checker(BEN), checker(a).note())),
    "person checks": ("only they", lambda a: a.add(*PASSED)),
    "checker retired": (
        "retired",
        lambda a: (a.enrol_checker(BEN), a.retire_checker(BEN), checker(a).add(*PASSED)),
    ),
    "retired key enrolled": ("retired", lambda a: (a.retire_checker(BEN), a.enrol_checker(BEN))),
    "stranger's unknown kind": (STRANGER, lambda a: second(a).add("x.new", "s", {})),
}


@pytest.mark.parametrize("story", STORIES)
def test_authority(tmp_path, story):
    record = Record(tmp_path / "record")
    refusal, play = STORIES[story]
    play(record.tail())
    assert [code for code, *_ in record.problems()] == ["enrolment"] * bool(refusal)
    assert all(refusal in each.message for each in record.verify().problems)


def test_what_a_retired_agent_signed_is_noted_and_attested(tmp_path):
    ana = Record(tmp_path / "record").tail()
    ana.enrol_agent(BEN)
    bot(ana)
    ana.retire_agent(BEN)
    assert [note.message for note in ana.record.verify().notes] == [
        "retired; what it signed before stands",
        "agents' events: 0 declared, 1 attested",
    ]
