"""Damaged and unusual records, which both our verifier and the site's must judge alike."""

import json

from forge import ANA, BEN, CAL, anchor, extend, keep, lines, swap, time
from mnema.record import canonical, hashes
from mnema.record.tail import message_of

SEGMENT, LEDGER, PROOF = "000001.jsonl", "checkpoints.jsonl", "tailproof.json"


def change_last(path, signer=None, **changes):
    """Change a signed object's fields, dropping those given None, and perhaps sign it again."""
    *before, last = lines(path)
    value = {key: each for key, each in (json.loads(last) | changes).items() if each is not None}
    if signer:
        value["sig"] = signer.sign(message_of(canonical.dumps(value)))
    path.write_bytes(b"".join(before) + canonical.dumps(value) + b"\n")


def rehash_last(tail):
    *before, last = lines(tail.segment)
    value = json.loads(last.replace(b"Second", b"Forged"))
    body, link = canonical.dumps(value["event"]), value["link"]
    link["hash"] = hashes.entry(body, tail.id, link["seq"], link["prev"])
    tail.segment.write_bytes(b"".join(before) + canonical.dumps(value) + b"\n")


def change_link(tail, /, **changes):
    change_last(tail.segment, link=json.loads(lines(tail.segment)[-1])["link"] | changes)


REFUSALS = {
    "not UTF-8": (lambda t: swap(t.segment, b"First", b"\xff"), "unreadable", SEGMENT, 2),
    "not JSON": (lambda t: extend(t.segment, b"<<<<<<<\n"), "unreadable", SEGMENT, 4),
    "long line": (lambda t: extend(t.segment, b"x" * 2**21), "unreadable", SEGMENT, 4),
    "entry field": (lambda t: change_last(t.segment, more=1), "unreadable", SEGMENT, 3),
    "event field": (lambda t: t.note(more=1), "unreadable", SEGMENT, 4),
    "missing field": (lambda t: t.add("task.created", "t", {}), "unreadable", SEGMENT, 4),
    "ill-typed field": (lambda t: t.note(content=1), "unreadable", SEGMENT, 4),
    "version": (lambda t: t.note(v=2), "unreadable", SEGMENT, 4),
    "scheme": (lambda t: change_last(t.checkpoints, ANA, scheme="x/3"), "unreadable", LEDGER, 3),
    "value": (lambda t: swap(t.segment, b"First", b"Worst"), "hash", SEGMENT, 2),
    "gap": (lambda t: keep(t.segment, 0, 2), "chain", SEGMENT, 2),
    "fork": (lambda t: keep(t.segment, 0, 1, 1, 2), "chain", SEGMENT, 3),
    "prev": (lambda t: change_link(t, prev="0" * 64), "chain", SEGMENT, 3),
    "tail": (lambda t: change_link(t, tail="other"), "chain", SEGMENT, 3),
    "no proof": (lambda t: t.proof.unlink(), "proof", PROOF, 0),
    "bad proof": (lambda t: change_last(t.proof, BEN), "signature", PROOF, 1),
    "signature": (lambda t: change_last(t.checkpoints, BEN), "signature", LEDGER, 3),
    "root": (rehash_last, "root", LEDGER, 3),
    "ledger prev": (lambda t: change_last(t.checkpoints, ANA, prev="0"), "checkpoint", LEDGER, 3),
    "range": (lambda t: keep(t.checkpoints, 0, 2), "checkpoint", LEDGER, 2),
    "cut entry": (lambda t: keep(t.segment, 0, 1), "checkpoint", LEDGER, 3),
    "event signer": (lambda t: t.note(signerFp=BEN.fingerprint), "signer", SEGMENT, 4),
    "ledger signer": (lambda t: change_last(t.checkpoints, ANA, signerFp="f"), "signer", LEDGER, 3),
    "own agent": (lambda t: t.note(which=f"\ufeff{t.who} "), "signer", SEGMENT, 4),
    "two names": (lambda t: change_last(t.checkpoints, ANA, record="0" * 64), "name", LEDGER, 3),
    "older scheme": (
        lambda t: change_last(t.checkpoints, ANA, record=None, scheme="mnema-checkpoint/1"),
        *("name", LEDGER, 3),
    ),
    "two records": (lambda t: t.record.tail(BEN, name=True), "two-records", "tails", 0),
    "no key": (lambda t: (t.record.path / "keys/a.pub").write_text("x"), "key", "a.pub", 0),
}


NOTES = {
    "empty tail": (lambda t: t.record.tail(found=False), ["empty"]),
    "stray": (lambda t: (t.folder / "x.orig").touch(), ["stray"]),
    "finder's files": (lambda t: [(t.folder / n).touch() for n in (".DS_Store", "._a")], []),
    "blank line": (lambda t: extend(t.segment, b"\n"), []),
    "key alone": (lambda t: t.record.publish(BEN), ["keyless"]),
    "torn entry": (lambda t: extend(t.segment, b'{"event":{"at'), ["torn"]),
    "torn checkpoint": (lambda t: extend(t.checkpoints, b'{"con'), ["torn"]),
    "unknown kind": (lambda t: t.add("x.new", "s", {"a": 1.5}, v=3), ["unknown-kind"]),
    "absent citation": (lambda t: t.note(after=["0" * 64]), ["absent"]),
    "clock": (lambda t: t.record.tail(BEN).note(after=[t.head], at=time(0)), ["clock"]),
    "agent": (lambda t: t.note(which="bot"), ["agents"]),
}


# Each story starts from Ana's founded tail, and ends in a refusal or in none.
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
