"""The bytes of a proof, `mnema-proof/1`: canonical JSON and one line feed."""

import codecs
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mnema.record import canonical, keys, kinds
from mnema.record.entry import BreakError
from mnema.record.layout import CHECKPOINTS, FIRST_SEGMENT, PROOF
from mnema.record.tail import is_tail
from mnema.sdk import MnemaError, text
from mnema_features.proof import ranges
from mnema_features.proof.ranges import SignedTail

SCHEME = "mnema-proof/1"
MAX_BYTES, MAX_IN_WORDS = 16 << 20, "16 MiB a proof"
RESAVED = (
    "as when an editor, a mail program, git or PowerShell's `>` saves it again; get the file as "
    "`mnema prove --out` wrote it"
)
WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class BadProofError(MnemaError):
    """A file is not a proof, or does not prove what it claims."""

    code = "bad-proof"


class Contents(NamedTuple):
    """What a proof holds. Its tails are verified, each by itself, and its `manifest` is a claim."""

    keys: dict[str, bytes]
    tails: list[SignedTail]
    manifest: dict[str, Any]


def dumps(contents: Contents) -> bytes:
    """The one way to write a proof."""
    public = contents.keys
    value = {
        "scheme": SCHEME,
        "keys": [keys.public_pem(public[fingerprint]).decode() for fingerprint in sorted(public)],
        "tails": [_stored(tail) for tail in sorted(contents.tails, key=lambda tail: tail.id)],
        "manifest": contents.manifest,
    }
    return canonical.dumps(value) + b"\n"


def loads(data: bytes) -> Contents:
    """Read a proof, and check every hash and signature in it. Raises BadProofError."""
    value = _parsed(data)
    _expect_fields(value, "the file", scheme=str, keys=list, tails=list, manifest=dict)
    public = dict(map(_key, value["keys"]))
    tails = {tail.id: tail for tail in (_tail(stored, public) for stored in value["tails"])}
    contents = Contents(public, list(tails.values()), value["manifest"])
    # Comparing with a fresh spelling leaves no byte of the file free to change.
    if dumps(contents) != data:
        raise BadProofError(
            "a key, a tail or a line is repeated, out of place, unsigned or spelt another way"
        )
    return contents


def _stored(tail: SignedTail) -> dict[str, Any]:
    signed = [
        {"checkpoint": one.checkpoint.decode(), "entries": [line.decode() for line in one.lines]}
        for one in tail.ranges
    ]
    return {"tail": tail.id, "tailproof": tail.proof.decode(), "ranges": signed}


def _parsed(data: bytes) -> Any:
    if not data.strip():
        raise BadProofError("it is empty")
    if cause := _resaved(data):
        raise BadProofError(f"{cause}, {RESAVED}")
    try:
        value = canonical.loads(data.removesuffix(b"\n"))
    except canonical.NotCanonicalError:
        raise BadProofError(f"its JSON is spaced, ordered or spelt anew, {RESAVED}") from None
    except ValueError as error:
        raise BadProofError(f"it is {error}, so it is cut short, changed or no proof") from None
    scheme = value.get("scheme") if type(value) is dict else None
    if type(scheme) is not str:
        raise BadProofError("it is JSON, but no proof; `mnema prove ID --out FILE` writes one")
    if scheme != SCHEME:
        raise BadProofError(f"its scheme is {text.line(scheme, 40)!r}, and only {SCHEME} is known")
    if not data.endswith(b"\n"):
        raise BadProofError(f"its final line feed is missing, {RESAVED}")
    return value


def _resaved(data: bytes) -> str | None:
    """What saving a file again has done to its encoding or its line ends, if anything."""
    if data.startswith(codecs.BOM_UTF8):
        return "it begins with a byte order mark (BOM)"
    if data.startswith((*WIDE_MARKS, b"{\0", b"\0{")):
        return "it is in UTF-16 or UTF-32, not UTF-8"
    if data.endswith((b"\r\n", b"\r")):
        return "its line end was changed from LF to CRLF or CR"
    return None


def _key(pem: object) -> tuple[str, bytes]:
    try:
        key = keys.public_key(pem.encode() if isinstance(pem, str) else b"")
    except ValueError:
        raise BadProofError("one of its keys is not an Ed25519 public key") from None
    return keys.fingerprint(key), key


def _tail(stored: Any, public: Mapping[str, bytes]) -> SignedTail:
    _expect_fields(stored, "a tail", tail=str, tailproof=str, ranges=list)
    id = stored["tail"]
    if not is_tail(id) or id[:64] not in public:
        raise BadProofError(f"it lacks the key of the tail {text.line(id, 100)}")
    for signed in stored["ranges"]:
        _expect_fields(signed, "a range", checkpoint=str, entries=list)
    lines = [line for signed in stored["ranges"] for line in signed["entries"]]
    if not kinds.TYPES["list"](lines):
        raise BadProofError(f"the tail {id[-8:]} has no entries, or one that is no line")
    files = {
        PROOF: stored["tailproof"].encode(),
        CHECKPOINTS: _joined([signed["checkpoint"] for signed in stored["ranges"]]),
        FIRST_SEGMENT: _joined(lines),
    }
    try:
        tail = ranges.verified(id, public[id[:64]], files)
    except BreakError as error:
        found = error.finding
        parts = {PROOF: "proof", CHECKPOINTS: f"range {found.line}"}
        where = parts.get(found.file.rpartition("/")[2], f"line {found.line}")
        raise BadProofError(f"in the tail {id[-8:]}, {where}: {found.message}") from None
    if not tail.ranges:
        raise BadProofError(f"the tail {id[-8:]} has no checkpoint")
    return tail


def _joined(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _expect_fields(value: Any, what: str, **types: type) -> None:
    if type(value) is not dict or {name: type(field) for name, field in value.items()} != types:
        raise BadProofError(f"{what} should have exactly the fields {', '.join(types)}")
