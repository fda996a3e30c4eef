"""What the commands that move a task or a skill share."""

from mnema.sdk import moves

EITHER = {"note": "reason", "reason": "note"}


def as_needed(kind: str, action: str, proofs: dict[str, str | None]) -> dict[str, str | None]:
    """What was said with a move, where `--note` stands in for a missing `--reason`, and back."""
    needs = moves.MOVES[kind][action].needs
    if needs not in EITHER or proofs[needs] is not None:
        return proofs
    return proofs | {needs: proofs[EITHER[needs]], EITHER[needs]: None}
