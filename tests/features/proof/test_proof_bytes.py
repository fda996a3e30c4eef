"""No change to a proof's bytes passes, and a file that was saved again says so."""

import codecs
import json

import pytest

from forge import ANA, BEN, CAL, Record
from mnema.errors import LimitError
from mnema.record import canonical, keys
from mnema_features.proof import checking, file
from mnema_features.proof.file import BadProofError
from proofs import proof_of, stored_tail


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "forged" / ".mnema")


@pytest.fixture
def small(record):
    """One key, one tail and one range."""
    tail = record.tail(found=False)
    tail.add("identity.founded", tail.who, {"foundingFp": ANA.fingerprint}, signed=False)
    tail.decide("1", "Café", signed=False)
    tail.sign()
    return proof_of(record, "1")


@pytest.fixture
def team(record):
    """Ana writes, Ben accepts, and Ana amends. Returns the proof's JSON and the tails."""
    ana, ben, cal = record.tail(), record.tail(BEN), record.tail(CAL)
    ana.note()
    ben.move("1", "accept", after=[ana.decide("1")])
    ana.link("1", "A better title", "amends-title", after=[ben.head])
    ana.note("later")
    return json.loads(proof_of(record, "1")), ana, ben, cal


def refusal(value):
    data = value if isinstance(value, bytes) else canonical.dumps(value) + b"\n"
    with pytest.raises(BadProofError) as caught:
        checking.check(data)
    return str(caught.value)


def passes(data):
    try:
        checking.check(data)
    except BadProofError:
        return False
    return True


@pytest.mark.parametrize(
    "change",
    [
        lambda byte: bytes([byte ^ 1]),
        lambda byte: bytes([byte ^ 0x20]),
        lambda byte: b"",
        lambda byte: bytes([byte, byte]),
    ],
    ids=["lowest bit", "case", "deleted", "doubled"],
)
def test_a_change_at_any_offset_fails(small, change):
    changed = ((at, small[:at] + change(byte) + small[at + 1 :]) for at, byte in enumerate(small))

    assert passes(small)
    assert [at for at, data in changed if passes(data)] == []


def test_a_key_has_one_spelling(small):
    value = json.loads(small)
    (pem,) = value["keys"]
    last = pem.index("=") - 1
    slack = pem[:last] + chr(ord(pem[last]) + 1) + pem[last + 1 :]

    assert "not an Ed25519 public key" in refusal(value | {"keys": [slack]})
    for spelt in (pem.replace("\n", "\r\n"), pem.rstrip(), pem + "\n", pem.replace("MC", "M\nC")):
        assert "spelt another way" in refusal(value | {"keys": [spelt]})


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda data: data.replace(b"\n", b"\r\n"), "CRLF"),
        (lambda data: codecs.BOM_UTF8 + data, "byte order mark"),
        (lambda data: data.decode().encode("utf-16"), "UTF-16"),
        (lambda data: data.decode().encode("utf-16-be"), "UTF-16"),
        (lambda data: data.decode().encode("cp1252"), "not UTF-8"),
        (lambda data: data[:-1], "final line feed is missing"),
        (lambda data: json.dumps(json.loads(data), indent=2).encode() + b"\n", "spaced"),
        (lambda data: data[:1000], "cut short"),
        (lambda data: b"", "empty"),
        (lambda data: b"[]\n", "no proof"),
        (lambda data: b"[" * 100_000, "nested"),
        (lambda data: data.replace(b"proof/1", b"proof/2"), "'mnema-proof/2'"),
    ],
)
def test_a_file_that_was_saved_again_names_the_cause(small, save, cause):
    assert cause in refusal(save(small))


def test_a_file_past_the_limit_is_not_parsed():
    with pytest.raises(LimitError, match="16 MiB"):
        checking.check(b"[" * (file.MAX_BYTES + 1))


def test_each_key_is_needed_once_and_in_order(team):
    value, *_ = team
    spare = sorted((ANA, BEN, CAL), key=lambda key: key.fingerprint)

    assert "signs nothing" in refusal(
        value | {"keys": [keys.public_pem(key.public).decode() for key in spare]}
    )
    assert "lacks the key" in refusal(value | {"keys": value["keys"][1:]})
    for field in ("keys", "tails"):
        for changed in (value[field][::-1], value[field] + value[field][-1:]):
            assert "repeated, out of place" in refusal(value | {field: changed})


def test_a_spare_range_or_tail_fails_though_it_is_signed(team):
    value, ana, _, cal = team
    longer = [stored_tail(ana) if tail["tail"] == ana.id else tail for tail in value["tails"]]
    more = sorted([*value["tails"], stored_tail(cal)], key=lambda tail: tail["tail"])
    pems = [keys.public_pem(key.public).decode() for key in (ANA, BEN, CAL)]
    pems.sort(key=lambda pem: keys.fingerprint(keys.public_key(pem.encode())))

    assert "does not need" in refusal(value | {"tails": longer})
    assert "does not need" in refusal(value | {"tails": more, "keys": pems})


def test_no_range_or_tail_can_be_dropped(team):
    value, *_ = team
    for number, tail in enumerate(value["tails"]):
        before, after, held = value["tails"][:number], value["tails"][number + 1 :], tail["ranges"]
        refusal(value | {"tails": before + after})
        for at in range(len(held)):
            for kept in (held[:at] + held[at + 1 :], held[:at], held[at + 1 :]):
                refusal(value | {"tails": [*before, tail | {"ranges": kept}, *after]})


def test_a_line_cannot_move_to_another_range(team):
    value, *_ = team
    first, second, *_ = value["tails"][0]["ranges"]
    first["entries"].append(second["entries"].pop(0))

    assert "out of place" in refusal(value)


def test_an_unsigned_line_cannot_ride_along(record):
    tail = record.tail()
    tail.decide("2")
    value = json.loads(proof_of(record, "2"))
    tail.move("2", "accept", signed=False)
    value["tails"][0]["ranges"][-1]["entries"].append(tail.segment.read_text().splitlines()[-1])

    assert "unsigned" in refusal(value)


def test_the_manifest_must_be_what_the_lines_say(team):
    value, *_ = team
    manifest = value["manifest"]
    birth, accept = manifest["moves"]
    claims = {
        "moves": {"moves": [birth], "state": "proposed"},
        "state": {"state": "rejected"},
        "record": {"record": None},
        "alternatives": {"alternatives": None},
        "extra": {"extra": 1},
    }

    for field, claim in claims.items():
        assert f"field '{field}'" in refusal(value | {"manifest": manifest | claim})
    assert accept["seq"] == 1
    assert "'moves'" in refusal(
        value | {"manifest": manifest | {"moves": [birth, accept | {"seq": True}]}}
    )
    assert "lines amend it" in refusal(value | {"manifest": manifest | {"title": "A title"}})
    assert "no text" in refusal(value | {"manifest": manifest | {"decision": "note"}})


def test_a_key_that_nobody_enrolled_proves_nothing(record, small):
    stranger = record.tail(BEN, found=False, who=json.loads(small)["manifest"]["moves"][0]["who"])
    stranger.move("1", "accept")
    value = json.loads(small)
    value["tails"] = sorted([*value["tails"], stored_tail(stranger)], key=lambda one: one["tail"])
    both = sorted((ANA, BEN), key=lambda key: key.fingerprint)
    value["keys"] = [keys.public_pem(key.public).decode() for key in both]

    assert "is not enrolled" in refusal(value)


def test_tails_of_two_records_prove_nothing(record, small):
    other = record.tail(name=True)
    other.move("1", "accept")
    value = json.loads(small)
    value["tails"] = sorted([*value["tails"], stored_tail(other)], key=lambda one: one["tail"])

    assert "different records" in refusal(value)
