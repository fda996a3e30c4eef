"""Vectors and records that the TypeScript implementation wrote."""

import json
import shutil
from collections import Counter
from functools import reduce

import pytest

from forge import snapshot
from mnema.index.tree import Tree
from mnema.model.fold import Fold
from mnema.record import canonical, hashes, keys
from mnema.record.tail import message_of
from mnema_features.integrity.verify import report

# Tails, events, checkpoints, keys; then moves applied and the name's start.
RECORDS = {
    "named-by-its-genesis": ((2, 5, 3, 2), 0, "56eec5ae"),
    "written-by-the-frontier": ((10, 18, 13, 2), 6, "16e5f552"),
    "four-tails-unicode": ((4, 57, 48, 3), 25, ""),
}


@pytest.fixture
def vectors(shared):
    return json.loads((shared / "format/vectors.json").read_bytes())


@pytest.fixture
def adopt(shared, repo):
    def copy(name):
        shutil.copytree(
            shared / "format/records" / name, repo / ".mnema", copy_function=shutil.copyfile
        )
        for folder in (repo / ".mnema").glob("**/"):
            folder.chmod(0o755)
        tree = Tree("public", str(repo / ".mnema"))
        tree.refresh()
        return tree

    return copy


def test_hash_vectors(vectors):
    events = [canonical.dumps(each["event"]) for each in vectors["events"]]
    assert list(map(hashes.digest, events)) == [each["sha256"] for each in vectors["events"]]
    for each in vectors["entryHashes"]:
        found = hashes.entry(events[each["event"]], each["tail"], each["seq"], each["prev"])
        assert found == each["hash"]
    for each in vectors["contentRoots"]:
        root = reduce(hashes.extend_root, [events[n] for n in each["events"]], hashes.EMPTY_ROOT)
        assert root.hex() == each["root"]


def test_canonical_vectors(vectors):
    for each in vectors["canonical"]:
        spelt = each["canonical"].encode()
        assert canonical.dumps(canonical.loose(each["json"].encode())[0]) == spelt
        assert canonical.dumps(canonical.loads(spelt)) == spelt


def test_signature_vectors(vectors):
    signed = vectors["signed"]
    key = keys.public_key(signed["publicKey"].encode())
    assert keys.fingerprint(key) == signed["fingerprint"]
    assert hashes.record_name(signed["genesisTail"]) == signed["record"]
    for each in signed["objects"]:
        message = message_of(canonical.dumps(each["stored"]))
        assert hashes.digest(message) == each["messageSha256"]
        assert keys.verifies(key, message, each["stored"]["sig"])
    for each in vectors["ed25519"]:
        key = bytes.fromhex(each["publicKey"])
        assert keys.verifies(key, each["message"].encode(), each["sig"]) == each["valid"], each


@pytest.mark.parametrize("name", RECORDS)
def test_record_verifies_and_takes_our_write(adopt, repo, name):
    counts, moves, record = RECORDS[name]
    tree = adopt(name)
    found, events = report("public", tree.tree), tree.events
    assert (found.level, (found.name or "")[:8]) == ("fully-signed", record)
    assert (found.tails, found.events, found.checkpoints, found.keys) == counts
    subjects = {entry.subject for entry in events.where("1")}
    assert sum(len(Fold(events.of(each), events).applied) for each in subjects) == moves

    before = snapshot(repo / ".mnema")
    repo.decide("Ours", "--refuses", "ours")
    after = report("public", tree.tree)
    assert (after.level, after.tails) == ("fully-signed", found.tails + 2)
    assert after.name.startswith(record)
    assert repo.verdict("ours/a.py") == "refuse"
    assert before.items() <= snapshot(repo / ".mnema").items()


def states(tree):
    return Counter((item.kind, item.state) for item in tree.items())


def test_text_without_a_birth(adopt):
    assert states(adopt("named-by-its-genesis"))["decision", "unborn"] == 1


def test_states_of_the_frontier_record(adopt):
    tree = adopt("written-by-the-frontier")
    decisions = {item.adr: item.state for item in tree.items(kind="decision")}
    assert decisions == {"ADR-1": "accepted", "ADR-2": "proposed"}
    found = states(tree)
    assert found["task", "IN_PROGRESS"] == found["memory", "retracted"] == 1
    assert found["memory", "active"] == 3
    assert tree.switches()["agent-accepts"] is False
    assert "a key with no tail: a declared backup" in [
        note.message for note in report("public", tree.tree).notes
    ]


def test_states_and_verdicts_of_the_unicode_record(adopt, repo):
    found = states(adopt("four-tails-unicode"))
    decisions = {state: number for (kind, state), number in found.items() if kind == "decision"}
    assert decisions == {"accepted": 4, "superseded": 1, "rejected": 1, "proposed": 1}
    assert found["skill", "adopted"] == found["task", "DONE"] == 1
    verdicts = {"src/generated/a.py": "refuse", "db/migrations/1.sql": "ask"}
    governed = "src/billing/a.py", "docs/décisions/schéma.md", "tests/a.py", "src/net/a.py"
    verdicts |= dict.fromkeys(governed, "governs")
    verdicts |= dict.fromkeys(("src/menu/a.py", "src/a.py", "src/billing2/a.py"), "none")
    assert {path: repo.verdict(path) for path in verdicts} == verdicts
