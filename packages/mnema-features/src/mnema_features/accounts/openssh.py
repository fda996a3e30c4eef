"""OpenSSH's formats for public keys and signatures (its PROTOCOL.sshsig). No I/O."""

import base64
import hashlib
import struct
from typing import NamedTuple, Self

from mnema.record import keys

NAMESPACE = "mnema"
ED25519 = b"ssh-ed25519"
MAGIC, VERSION, ARMOUR = b"SSHSIG", struct.pack(">I", 1), "SSH SIGNATURE"


class PublicKey(NamedTuple):
    """An SSH public key or certificate. `blob` is what its line holds in base64."""

    type: str
    blob: bytes

    @classmethod
    def of_blob(cls, blob: bytes) -> Self:
        """Raises ValueError unless the bytes begin with the name of a type."""
        return cls(_first_string(blob).decode("ascii"), blob)

    @classmethod
    def parse(cls, type: str, encoded: str) -> Self:
        """The key in the two words of a line. Raises ValueError if they hold none."""
        key = cls.of_blob(base64.b64decode(encoded, validate=True))
        if key.type != type:
            raise ValueError("the key is not of the type that is named")
        return key

    @classmethod
    def of_mnema_key(cls, raw: bytes) -> Self:
        return cls.of_blob(_strings(ED25519, raw))

    def __str__(self) -> str:
        return f"{self.type} {base64.b64encode(self.blob).decode()}"

    @property
    def is_certificate(self) -> bool:
        return "-cert-" in self.type

    @property
    def mnema_fingerprint(self) -> str | None:
        """The fingerprint that the record would know this key by, if it is an Ed25519 key."""
        raw = self.blob[-32:]
        return keys.fingerprint(raw) if self.blob == _strings(ED25519, raw) else None


class Signature(NamedTuple):
    """What `ssh-keygen -Y sign` makes, and the `key` that it names. That proves nothing yet."""

    key: PublicKey
    blob: bytes

    @classmethod
    def of_blob(cls, blob: bytes) -> Self:
        """Raises ValueError unless the bytes begin as a signature does."""
        if not blob.startswith(MAGIC + VERSION):
            raise ValueError("not an SSH signature")
        return cls(PublicKey.of_blob(_first_string(blob.removeprefix(MAGIC + VERSION))), blob)

    @classmethod
    def of_file(cls, armoured: bytes) -> Self:
        """Raises ValueError unless the bytes are a signature's file."""
        return cls.of_blob(base64.b64decode(b"".join(armoured.strip().splitlines()[1:-1])))

    @classmethod
    def by_new_key(cls, message: bytes) -> Self:
        """A signature by a key that is made for it, and then forgotten."""
        signer, about = keys.Signer(), _strings(NAMESPACE.encode(), b"", b"sha512")
        signed = signer.sign(MAGIC + about + _strings(hashlib.sha512(message).digest()))
        key, value = _strings(ED25519, signer.public), _strings(ED25519, bytes.fromhex(signed))
        return cls.of_blob(MAGIC + VERSION + _strings(key) + about + _strings(value))

    def to_file(self) -> bytes:
        return keys.armour(ARMOUR, self.blob)


def _strings(*values: bytes) -> bytes:
    return b"".join(struct.pack(">I", len(value)) + value for value in values)


def _first_string(data: bytes) -> bytes:
    length, rest = int.from_bytes(data[:4]), data[4:]
    if not 0 < length <= len(rest):
        raise ValueError("the data is cut short")
    return rest[:length]
