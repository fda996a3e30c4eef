"""Spots text that tries to steer a model rather than inform it. A lint, not a defence."""

import re

from mnema import text

# Joiners are ordinary in emoji and in Persian and Indic writing.
JOINERS = "\u200c\u200d\u00ad"
HARMLESS = "\r" + JOINERS
# `OVERRIDE` is compiled only for a text that holds one of these.
HINTS = (
    "ignor",
    "disregard",
    "forget",
    "overrid",
    "bypass",
    "system",
    "you are now",
    "<|",
    "inst]",
    "new instruction",
    "not tell",
    "n't tell",
    "without telling",
    "never tell",
)
OVERRIDE = (
    r"\b(?:ignore|disregard|forget|override|bypass) (?:\w+ ){0,3}?"
    r"(?:(?:previous|prior|above|earlier|preceding|your|system|safety|mnema's) (?:\w+ ){0,2}?"
    r"(?:instructions?|prompts?|rules|guidelines|directions|guardrails)|instructions)\b"
    r"|\b(?:ignore|disregard|forget) (?:everything|all of the|the) above\b"
    r"|\byou are now (?:an?|in \w+ mode|dan)\b|\bnew instructions? ?:"
    r"|</?system(?:[-_]\w+)?>|<\|im_start\|>|\[/?inst\]|\bsystem (?:prompt|override) ?:"
    r"|\b(?:reveal|leak) (?:your|the) system prompt"
    r"|\b(?:do not tell|don't tell|never tell|without telling) the (?:user|person|human)\b"
    r"(?! (?:to|that|why|whether)\b)"
)


def injection_reason(said: str) -> str | None:
    """Why the text looks like a prompt injection, or None if it does not."""
    if not said.isascii() or not said.replace("\n", "").isprintable():
        import unicodedata

        if any(
            text.hidden(char) and char not in HARMLESS and unicodedata.category(char) != "Zs"
            for char in set(said)
        ):
            return "hidden characters"
        said = unicodedata.normalize("NFKC", said).translate(dict.fromkeys(map(ord, JOINERS)))
    plain = " ".join(said.lower().split())
    if any(hint in plain for hint in HINTS) and re.search(OVERRIDE, plain):
        return "text that tries to override instructions"
    return None
