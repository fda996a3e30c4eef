"""Keys under a passphrase, sealed text, and where an agent's key is found."""

import base64
import hashlib
import json
import stat
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from forge import ANA, BEN
from mnema import places
from mnema.errors import MnemaError
from mnema.record import keyring, keys, protected, seals


def test_protected_bytes_open_by_the_fields_that_they_state():
    fields, data = protected.encrypt(b"plain", "cafe\u0301", b"context", 4)
    salt, iv, tag = (base64.b64decode(fields.pop(name)) for name in ("salt", "iv", "tag"))
    key = hashlib.scrypt("caf\u00e9".encode(), salt=salt, n=4, r=8, p=1, dklen=32)

    assert fields == {"v": 1, "kdf": "scrypt", "N": 4, "r": 8, "p": 1}
    assert (len(salt), len(iv), len(tag)) == (16, 12, 16)
    assert AESGCM(key).decrypt(iv, data + tag, b"context") == b"plain"


def test_a_protected_key_costs_what_the_format_says():
    assert json.loads(keys.unarmour(protected.LABEL, protected.protect(b"a", "b")))["N"] == 32768


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({}, None),
        ({"r": 64, "p": 1}, "^$"),
        ({"r": 65}, "limit"),
        ({"p": 65}, "limit"),
        ({"N": (1 << 17) + 1, "r": 4, "p": 4}, "limit"),
        ({"N": 0}, "version"),
        ({"p": -1}, "version"),
        ({"p": True}, "version"),
        ({"v": 0}, "version"),
        ({"v": 2}, "version"),
        ({"salt": "AA*AA"}, "damaged"),
        ({"tag": None}, "damaged"),
    ],
)
def test_only_fit_parameters_are_tried(change, why):
    fields, data = protected.encrypt(b"plain", "secret", b"", 4)
    if why is None:
        assert protected.decrypt(fields, data, "secret", b"") == b"plain"
    else:
        with pytest.raises(ValueError, match=why):
            protected.decrypt(fields | change, data, "secret", b"")


@pytest.mark.parametrize(
    "body", [b"{", b"{}", b"[]", b'{"data": "AA*AA"}', b'{"data": ""}', b"[" * 5000], ids=len
)
def test_damaged_armour_is_called_damaged(body):
    with pytest.raises(ValueError, match="damaged"):
        protected.unprotect(keys.armour(protected.LABEL, body), "secret")


def test_pem_is_what_other_programs_read():
    assert load_pem_private_key(ANA.pem(), None).private_bytes_raw() == ANA.seed
    wrapped = keys.armour("A", data := bytes(range(100))).split(b"\n")[1:-2]
    assert [len(line) for line in wrapped] == [64, 64, 8]
    assert base64.b64decode(b"".join(wrapped)) == data


def test_sealed_text_opens_with_its_own_key_until_that_is_destroyed():
    sealed, other = seals.seal("a", ["caf\u00e9"]), seals.seal("b", 1)

    assert "\n" not in sealed
    assert seals.unseal("a", sealed) == ["caf\u00e9"]
    assert [seals.unseal("a", each) for each in (other, seals.PREFIX + "A")] == [None, None]
    seals.destroy("a")
    seals.destroy("a")
    assert (seals.unseal("a", sealed), seals.unseal("b", other)) == (None, 1)


@pytest.mark.needs("posix")
def test_a_seals_key_is_private_and_is_overwritten(tmp_path):
    seals.seal("a", 1)
    file = Path(seals.key_file("a"))
    (twin := tmp_path / "twin").hardlink_to(file)

    assert [stat.S_IMODE(each.stat().st_mode) for each in (file, file.parent)] == [0o600, 0o700]
    seals.destroy("a")
    assert twin.read_bytes() == bytes(32)


def test_an_unreadable_key_says_what_to_do():
    own = keyring.store(places.home("identity", "keys"), ANA, b"junk")
    with pytest.raises(MnemaError, match="restore it from a backup"):
        keyring.load(own)
    with pytest.raises(MnemaError, match="give a private key's file"):
        keyring.parse(b"junk", "another.key")


def test_an_agents_key_is_given_by_name_path_folder_or_text(tmp_path, monkeypatch):
    def found(given):
        monkeypatch.setenv(keyring.AGENT_KEY, given)
        return keyring.agent().fingerprint

    keyring.store(places.home("agents", "ci", "keys"), ANA)
    for folder in "a/ci", "z/ci":
        keyring.store(places.home("agents", folder, "keys"), ANA)
        file = keyring.store(str(tmp_path / folder / "keys"), BEN)

    assert found("ci") == ANA.fingerprint
    assert {*map(found, (file, "a/ci", "z/ci", f" {BEN.pem().decode()}"))} == {BEN.fingerprint}
    with pytest.raises(MnemaError, match="names no key"):
        found("absent")
