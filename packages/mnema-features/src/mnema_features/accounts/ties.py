"""A tie: an SSH key's signature over a mnema key and its identity, which that mnema key records.

Each key thus vouches for the other. The signed text is never stored, but made again from the event,
so a tie that is copied under another key or identity does not verify.
"""

from contextlib import suppress
from typing import NamedTuple

from mnema.sdk import Tree
from mnema_features.accounts import ssh_keygen
from mnema_features.accounts.openssh import Signature
from mnema_features.keys import linked


class Tie(NamedTuple):
    """A recorded tie, not yet checked. `fingerprint` is the SSH key's, as the event gives it."""

    at: str
    claim: bytes
    fingerprint: str
    signature: Signature

    def is_genuine(self) -> bool:
        """Whether the SSH key that it names made it, for this very mnema key and identity."""
        return ssh_keygen.signer_of(self.signature, self.claim) == self.fingerprint


def claim(anchor: str, key: str) -> bytes:
    """What an SSH key signs."""
    return f"ssh-tie:{anchor}:{key}".encode()


def to_account(fingerprint: str, signature: Signature) -> str:
    """A tie as the `account` of its event."""
    return f"{fingerprint} {signature.blob.hex()}"


def from_account(account: str) -> tuple[str, Signature]:
    """The fingerprint and signature in an `account`. Raises ValueError if it holds none."""
    fingerprint, _, signature = account.partition(" ")
    return fingerprint, Signature.of_blob(bytes.fromhex(signature))


def recorded(tree: Tree) -> dict[str, list[Tie]]:
    """The ties of each mnema key, oldest first. An event that holds no signature is passed over."""
    found: dict[str, list[Tie]] = {}
    for entry in linked.events(tree, linked.SSH):
        with suppress(ValueError):
            stored = from_account(entry.payload["account"])
            tie = Tie(entry.at, claim(entry.who, entry.signer), *stored)
            found.setdefault(entry.signer, []).append(tie)
    return found
