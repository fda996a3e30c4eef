"""What a decision's file said when it was last imported, kept as a link of digests.

A stamp tells a change in the file from an amendment in the record, and from a better reader.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from mnema.sdk import Item, Link, Transaction, Tree
from mnema_features.adr import STAMP, rule_words
from mnema_features.adr.document import Document
from mnema_features.adr.sources import Source

FIELDS = ("title", "rule", "rationale", "alternatives")
# In the place of a file's digest: the file is not the project's, so nothing watches it.
OUTSIDE = "outside"
# Likewise: a part of what the file says waits for a person, so it must be read again.
UNSETTLED = "unsettled"
LAYOUT = (
    (re.compile(r"(?m)^[ \t>]+"), ""),
    (re.compile(r"(?m)^[*+] "), "-"),
    (re.compile(r"([-=~^])\1{2,}"), r"\1"),
    (re.compile(r"[\s\ufeff]+"), ""),
)


class Stamp(NamedTuple):
    """The digests of a `file` and of the `texts` that were read from it, in the order of FIELDS.

    `globs` are its scope as it was written, and `governs` the addresses that import linked. Of
    several stamps, the one with the highest `turn` counts.
    """

    file: str
    texts: Sequence[str]
    globs: Sequence[str] = ()
    governs: Sequence[str] = ()
    turn: int = 1
    at: str = ""


def squeezed(text: str) -> str:
    """A text without what line ends, wrapping and a formatter's bullets and rules would change."""
    text = unicodedata.normalize("NFC", text)
    for pattern, replacement in LAYOUT:
        text = pattern.sub(replacement, text)
    return text


@lru_cache(maxsize=8)
def digest(text: str | None) -> str:
    """A short digest of what a text says. A rule of an instructions file may change its heading."""
    return _hashed(rule_words(text or "") or text or "")


def texts(document: Document) -> dict[str, str]:
    """A document's texts, by the names in FIELDS."""
    rule = " ".join((document.rule or "").split())
    said = document.title, rule, document.rationale, document.alternatives or ""
    return dict(zip(FIELDS, said, strict=True))


def of(source: Source, document: Document) -> Stamp:
    """The first stamp for a source."""
    file = OUTSIDE if source.is_outside else digest(source.markdown)
    return Stamp(
        file, [*map(digest, texts(document).values())], [*source.globs], [*document.governs]
    )


def add(transaction: Transaction, item: Item, stamp: Stamp) -> None:
    fields = {name: said for name, said in stamp._asdict().items() if said and name != "at"}
    transaction.link(item.scope, item.id, STAMP, json.dumps(fields, ensure_ascii=False))


def stored(tree: Tree, id: str) -> Stamp | None:
    """A decision's newest stamp. One that an earlier release imported has none."""
    found = filter(None, map(_parsed, tree.links(subject=id, rel=STAMP)))
    return max(found, key=lambda stamp: (stamp.turn, stamp.at), default=None)


def _hashed(text: str) -> str:
    return hashlib.sha256(squeezed(text).encode("utf-8", "replace")).hexdigest()[:12]


def _parsed(link: Link) -> Stamp | None:
    try:
        fields = json.loads(link.target)
        known = {name: fields[name] for name in Stamp._fields if name in fields}
        stamp = Stamp(**known)._replace(at=link.at)
        words = stamp.file, *stamp.texts, *stamp.globs, *stamp.governs
    except (ValueError, TypeError, RecursionError):
        return None
    is_typed = isinstance(stamp.turn, int) and all(isinstance(word, str) for word in words)
    return stamp if is_typed and len(stamp.texts) == len(FIELDS) else None
