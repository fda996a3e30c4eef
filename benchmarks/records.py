"""Large records, signed by the real writer's code with one checkpoint an act."""

import random
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from mnema.model import moves
from mnema.record import append, canonical, hashes
from mnema.record.keys import Signer
from mnema.record.layout import CHECKPOINTS, FIRST_SEGMENT, PROOF
from mnema.record.tail import Cursor

AUTHORS = 5
GUARDED = "src/billing"
SYLLABLES = [consonant + vowel for consonant in "bdkmrtz" for vowel in "aeiou"]
WORDS = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES]
Transaction = list[tuple[str, str, dict]]


def acts(rng: random.Random) -> Iterator[Transaction]:
    """One act in twenty is an accepted decision with an address; the rest are notes, a
    quarter of them with a cue.
    """

    def words(number: int) -> str:
        return " ".join(WORDS[int(len(WORDS) * rng.random() ** 3)] for _ in range(number))

    number = 0
    while True:
        id = str(uuid.UUID(int=rng.getrandbits(128)))
        if number and rng.random() > 0.05:
            cue = {"target": f"{rng.choice(WORDS)} {rng.choice(WORDS)}", "rel": "recall"}
            note = ("memory.captured", id, {"content": words(20)})
            yield [note, ("knowledge.linked", id, cue)] if rng.random() < 0.25 else [note]
            continue
        number += 1
        rel = "refuses-a-write" if number % 20 == 1 else "governs"
        said = {"title": words(6), "rationale": words(40), "adr": f"ADR-{number}"}
        accept = {
            "from": "proposed",
            "to": "accepted",
            "action": "accept",
            "fields": {"note": "Yes"},
        }
        target = GUARDED if number == 1 else f"src/area{number}"
        yield [
            ("decision.recorded", id, said),
            ("decision.transitioned", id, moves.birth("decision")),
        ]
        yield [("decision.transitioned", id, accept)]
        yield [("knowledge.linked", id, {"target": target, "rel": rel})]


class Builder:
    """Adds tails to a tree. Each cites the one before it and its author's founding."""

    def __init__(self, tree: Path) -> None:
        self.tree, self.rng = tree, random.Random(1)
        self.signers = [Signer(self.rng.randbytes(32)) for _ in range(AUTHORS)]
        self.acts, self.clock = acts(self.rng), 1_700_000_000
        self.foundings: dict[str, str] = {}
        self.heads: list[str] = []
        self.name = ""

    def build(self, events: int, tails: int | None = None) -> None:
        """By default a tail is as long as the writer lets one grow, about 6,000 events."""
        tails = tails or max(AUTHORS, events // 6000)
        for number in range(tails):
            events -= self.tail(events // (tails - number))

    def tail(self, events: int) -> int:
        signer = self.signers[len(self.heads) % AUTHORS]
        key, who = signer.fingerprint, hashes.anchor(signer.fingerprint)
        tail, cursor, written = f"{key}-{self.rng.randbytes(16).hex()}", Cursor(), []
        self.name = self.name or hashes.record_name(tail)
        after = sorted({*self.heads[-1:], *self.foundings.values()})
        while cursor.size < events:
            founding = not cursor.size and key not in self.foundings
            transaction = (
                [("identity.founded", who, {"foundingFp": key})] if founding else next(self.acts)
            )
            self.clock += 60
            at = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(self.clock))
            envelope = {"v": 1, "at": at, "who": who, "signerFp": key}
            made = [envelope | {"kind": k, "subject": s, "payload": p} for k, s, p in transaction]
            made[0] |= {"after": after} if after and not cursor.size else {}
            lines, cursor = append.sign_batch(
                signer, tail, cursor, self.name, [*map(canonical.dumps, made)]
            )
            written.append(lines)
        self.heads.append(cursor.head)
        self.foundings.setdefault(key, cursor.head)
        folder = self.tree / "tails" / tail
        folder.mkdir(parents=True)
        append.publish(str(self.tree), signer.public)
        (folder / PROOF).write_bytes(append.sign_proof(signer, tail, self.name))
        for file, column in zip(
            (FIRST_SEGMENT, CHECKPOINTS), zip(*written, strict=True), strict=True
        ):
            (folder / file).write_bytes(b"".join(column))
        return cursor.size
