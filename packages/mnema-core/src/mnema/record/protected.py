"""Bytes under a passphrase: scrypt, then AES-256-GCM. Only this module loads `cryptography`."""

import base64
import hashlib
import json
import os
import unicodedata
from typing import Any

from mnema.record import keys

LABEL, CONTEXT = "MNEMA PROTECTED KEY", b"mnema-protected-key-v1"
# A hook that logs a refusal pays this, so it is lower than a backup's.
KEY_SCRYPT_COST = 1 << 15
MAX_SCRYPT_BYTES = 256 << 20


class WrongPassphraseError(ValueError):
    """The passphrase is wrong or the bytes were changed: the cipher cannot tell which."""


def encrypt(
    plain: bytes, passphrase: str, context: bytes, cost: int
) -> tuple[dict[str, Any], bytes]:
    """Encrypt bytes, giving the parameters that `decrypt` needs and the ciphertext."""
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    salt, iv = os.urandom(16), os.urandom(12)
    box = AESGCM(_derive(passphrase, salt, cost, 8, 1)).encrypt(iv, plain, context)
    fields = {"v": 1, "kdf": "scrypt", "N": cost, "r": 8, "p": 1}
    data, tag = box[:-16], box[-16:]
    return fields | {"salt": _base64(salt), "iv": _base64(iv), "tag": _base64(tag)}, data


def decrypt(fields: Any, data: bytes, passphrase: str, context: bytes) -> bytes:
    """Undo `encrypt`. Raises WrongPassphraseError, or ValueError for unfit or costly fields."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        scheme, costs = (fields["v"], fields["kdf"]), [fields[name] for name in "Nrp"]
        encoded = fields["salt"], fields["iv"], fields["tag"]
        salt, iv, tag = (base64.b64decode(text, validate=True) for text in encoded)
    except (KeyError, TypeError, ValueError):
        raise ValueError("its parameters are damaged") from None
    if scheme != (1, "scrypt") or not all(type(cost) is int and cost > 0 for cost in costs):
        raise ValueError("its parameters are not those of version 1")
    n, r, p = costs
    if 128 * n * r * p > MAX_SCRYPT_BYTES or max(r, p) > 64:
        raise ValueError("its scrypt cost is over the limit of 256 MiB")
    try:
        return AESGCM(_derive(passphrase, salt, n, r, p)).decrypt(iv, data + tag, context)
    except InvalidTag:
        raise WrongPassphraseError from None


def protect(pem: bytes, passphrase: str) -> bytes:
    """A private key's PEM, encrypted and wrapped as PEM again."""
    fields, data = encrypt(pem, passphrase, CONTEXT, KEY_SCRYPT_COST)
    body = json.dumps(fields | {"data": _base64(data)}, separators=(",", ":"))
    return keys.armour(LABEL, body.encode())


def unprotect(armoured: bytes, passphrase: str) -> bytes:
    """The PEM inside a protected key. Raises as `decrypt` does."""
    try:
        fields = json.loads(keys.unarmour(LABEL, armoured))
        data = base64.b64decode(fields["data"], validate=True)
    except (KeyError, TypeError, ValueError, RecursionError):
        raise ValueError("its armour is damaged") from None
    return decrypt(fields, data, passphrase, CONTEXT)


def _derive(passphrase: str, salt: bytes, n: int, r: int, p: int) -> bytes:
    typed = unicodedata.normalize("NFC", passphrase).encode("utf-8", "surrogateescape")
    return hashlib.scrypt(typed, salt=salt, n=n, r=r, p=p, maxmem=2 * MAX_SCRYPT_BYTES, dklen=32)


def _base64(raw: bytes) -> str:
    return base64.b64encode(raw).decode()
