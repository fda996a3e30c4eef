"""Importing decisions from ADR folders and instruction files, and exporting them."""

CLAIMS_DATE, STAMP = "claims-date", "source-digest"
RULE_ORIGIN = "\n\nA rule from the instructions for agents"


def rule_words(rationale: str) -> str | None:
    """The own words of a rule from an instructions file. They stay the same when it moves."""
    return rationale.rpartition(RULE_ORIGIN)[0] or None
