"""The copy of a stack that is kept beside its receipt.

The record signs only a stack's digest. The copy has the listing that the digest is of, so it proves
which files belong to the stack, as no receipt can. It is one archive, so that no host loads it.
"""

from collections.abc import Container

from mnema.sdk import MnemaError
from mnema_stacks import archive, stacks
from mnema_stacks.stacks import SIGNATURE, Stack

LISTING = "listing"


def pack(stack: Stack) -> bytes:
    signature = {} if stack.signature is None else {SIGNATURE: stack.signature}
    return archive.pack({**stack.files, **signature, LISTING: stack.listing})


def read(data: bytes, digests: Container[str]) -> Stack:
    """The stack in a copy. Raises MnemaError unless it is whole and has one of the `digests`."""
    files = archive.unpack(data, "its kept copy")
    listing = files.pop(LISTING, b"")
    if not listing or stacks.hash_of(listing) not in digests:
        raise MnemaError("its kept copy is of no version that was adopted")
    listed = {
        path: hash for path, hash in stacks.hashes_in(listing).items() if stacks.is_used(path)
    }
    if listed != {path: stacks.hash_of(own) for path, own in files.items() if path != SIGNATURE}:
        raise MnemaError("its kept copy was altered")
    return stacks.read(files, listing)
