"""Recall: bringing notes, decisions and skills back when they apply."""

from mnema.sdk import rels

# Words in a prompt, a path being written, and a command about to run.
RECALL, AT, BEFORE = rels.RECALL, "recall-at", "recall-before"
SITUATION, TAG, TYPE = rels.SITUATION, rels.TAG, "type"
CUES = (RECALL, AT, BEFORE, SITUATION)
CHANNEL = "recall-document"
# How many items one moment brings back.
MAX_RECALLED = 6
SKIP_LOADED = "skip-loaded-rules"
RULE_ORIGIN = "\n\nA rule from the instructions for agents"


def rule_words(rationale: str) -> str | None:
    """The own words of a rule from an instructions file. They stay the same when it moves."""
    return rationale.rpartition(RULE_ORIGIN)[0] or None
