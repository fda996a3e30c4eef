"""The hashes that chain entries, sum up a checkpoint's events and name things."""

from hashlib import sha256


def _frame(*fields: bytes) -> bytes:
    return b"".join([len(field).to_bytes(4) + field for field in fields])


_ENTRY, _ROOT = _frame(b"mnema.entry.v1"), _frame(b"mnema.root.v1")
_GENESIS = _frame(b"", b"genesis")

EMPTY_ROOT = sha256(_ROOT + _frame(b"empty")).digest()


def entry(event: bytes, tail: str, seq: int, prev: str | None) -> str:
    """The hash of an event at a position in a tail, which the next entry links to."""
    # Framed in line rather than by _frame, since this runs for every event.
    link = len(prev).to_bytes(4) + prev.encode() + b"\0\0\0\x06linked" if prev else _GENESIS
    place, number = tail.encode(), b"%d" % seq
    sizes = len(event).to_bytes(4), len(place).to_bytes(4), len(number).to_bytes(4)
    return sha256(
        b"".join((_ENTRY, sizes[0], event, sizes[1], place, sizes[2], number, link))
    ).hexdigest()


def extend_root(root: bytes, event: bytes) -> bytes:
    """A checkpoint's running hash after one more event."""
    return sha256(b"%b\0\0\0\x20%b%b%b" % (_ROOT, root, len(event).to_bytes(4), event)).digest()


def record_name(genesis_tail: str) -> str:
    """The name of a record, which is a hash of its first tail's name."""
    return sha256(_frame(b"mnema.record.v1", genesis_tail.encode())).hexdigest()


def anchor(fingerprint: str) -> str:
    """The id of the identity that a key founds."""
    return "mnid:" + digest(fingerprint.encode())


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()
