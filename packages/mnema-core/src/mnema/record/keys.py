"""Ed25519 keys and their PEM files. nacl loads only to sign or verify."""

import binascii
import os

from mnema.record import hashes

PUBLIC_DER = bytes.fromhex("302a300506032b6570032100")
PRIVATE_DER = bytes.fromhex("302e020100300506032b657004220420")


class Signer:
    """A private key."""

    def __init__(self, seed: bytes | None = None) -> None:
        from nacl.bindings import crypto_sign_seed_keypair

        self.seed = seed or os.urandom(32)
        self.public, self._secret = crypto_sign_seed_keypair(self.seed)
        self.fingerprint = fingerprint(self.public)

    @classmethod
    def from_pem(cls, pem: bytes) -> "Signer":
        return cls(_key(pem, "PRIVATE KEY", PRIVATE_DER))

    def pem(self) -> bytes:
        return armour("PRIVATE KEY", PRIVATE_DER + self.seed)

    def sign(self, message: bytes) -> str:
        from nacl.bindings import crypto_sign

        return crypto_sign(message, self._secret)[:64].hex()


def verifies(public: bytes, message: bytes, signature: str) -> bool:
    """Whether `signature`, in lower-case hex, is this key's over the message."""
    from nacl.bindings import crypto_sign_open
    from nacl.exceptions import BadSignatureError

    try:
        raw = bytes.fromhex(signature)
        crypto_sign_open(raw + message, public)
    except (ValueError, BadSignatureError):
        return False
    return len(raw) == 64 and raw.hex() == signature


def fingerprint(public: bytes) -> str:
    return hashes.digest(PUBLIC_DER + public)


def public_pem(public: bytes) -> bytes:
    return armour("PUBLIC KEY", PUBLIC_DER + public)


def public_key(pem: bytes) -> bytes:
    """The raw key in a PEM file. Raises ValueError unless it is an Ed25519 public key."""
    return _key(pem, "PUBLIC KEY", PUBLIC_DER)


def armour(label: str, der: bytes) -> bytes:
    """Wrap bytes as PEM."""
    body = [binascii.b2a_base64(der[at : at + 48]).decode() for at in range(0, len(der), 48)]
    return f"-----BEGIN {label}-----\n{''.join(body)}-----END {label}-----\n".encode()


def unarmour(label: str, pem: bytes) -> bytes:
    """The bytes inside PEM. Raises ValueError unless `armour` would write the same text."""
    lines = pem.replace(b"\r\n", b"\n").rstrip(b"\n").split(b"\n")
    der = binascii.a2b_base64(b"".join(lines[1:-1]))
    # Comparing with a fresh spelling leaves no byte of the file free to change.
    if armour(label, der).replace(b"\n", b"") != b"".join(lines):
        raise ValueError(f"not a PEM {label}")
    return der


def _key(pem: bytes, label: str, prefix: bytes) -> bytes:
    der = unarmour(label, pem)
    if der[:-32] != prefix:
        raise ValueError(f"not an Ed25519 {label}")
    return der[-32:]
