"""OpenTimestamps proofs: reading and writing them, and whether one is confirmed. No I/O."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from opentimestamps.core import notary, op, serialize, timestamp

from mnema.sdk import MnemaError
from mnema_witness.bitcoin import Header

# The library's `Timestamp`, which has no types: a message, and the ways on from it.
Proof = Any
MALFORMED = (serialize.DeserializationError, ValueError, TypeError)


def begin(digests: Sequence[str]) -> tuple[list[Proof], Proof]:
    """A proof for each digest, and the one node that they all lead to, for a calendar to go on."""
    proofs = [timestamp.Timestamp(bytes.fromhex(digest)) for digest in digests]
    # The random bytes keep a digest from the calendar.
    hidden = [proof.ops.add(op.OpAppend(os.urandom(16))).ops.add(op.OpSHA256()) for proof in proofs]
    return proofs, timestamp.make_merkle_tree(hidden)


def read_file(data: bytes, digest: str) -> Proof:
    """The proof in a `.ots` file. Raises MnemaError unless it is one, and of that digest."""
    try:
        context = serialize.BytesDeserializationContext(data)
        file = timestamp.DetachedTimestampFile.deserialize(context)
    except MALFORMED:
        raise MnemaError("it is not an OpenTimestamps proof") from None
    if file.file_hash_op != op.OpSHA256() or file.file_digest.hex() != digest:
        raise MnemaError("it is the proof of something else")
    return file.timestamp


def read_reply(data: bytes, message: bytes) -> Proof:
    """The way on from a message that a calendar sent. Raises MnemaError if it sent none."""
    try:
        context = serialize.BytesDeserializationContext(data)
        proof = timestamp.Timestamp.deserialize(context, message)
        context.assert_eof()
    except MALFORMED:
        raise MnemaError("its reply is not an OpenTimestamps proof") from None
    return proof


def to_file(proof: Proof) -> bytes:
    context = serialize.BytesSerializationContext()
    timestamp.DetachedTimestampFile(op.OpSHA256(), proof).serialize(context)
    return bytes(context.getbytes())


def promises(proof: Proof) -> Iterator[tuple[Proof, str]]:
    """Each node that a calendar promised to take into Bitcoin, with that calendar's address."""
    for attestation in sorted(proof.attestations):
        if isinstance(attestation, notary.PendingAttestation):
            yield proof, attestation.uri
    for following in [*proof.ops.values()]:
        yield from promises(following)


def merkle_roots(proof: Proof) -> list[tuple[int, bytes]]:
    """Each height of a block that the proof names, lowest first, and the root that it leads to."""
    return sorted(
        (attestation.height, message)
        for message, attestation in proof.all_attestations()
        if isinstance(attestation, notary.BitcoinBlockHeaderAttestation)
    )


def confirming_height(proof: Proof, headers: Mapping[int, Header]) -> int | None:
    """The lowest height whose header confirms the proof. None while it lacks every header.

    Raises MnemaError if a header contradicts it.
    """
    known = [(height, root) for height, root in merkle_roots(proof) if height in headers]
    for height, root in known:
        if headers[height].merkle_root != root:
            raise MnemaError(f"the proof does not lead to block {height}")
        if not headers[height].shows_enough_work:
            raise MnemaError(f"the header of block {height} shows too little work to be Bitcoin's")
    return known[0][0] if known else None
