"""Tells a mistyped relation from a label of someone's own."""

import re
from difflib import get_close_matches

from mnema.sdk import NARROWED, MnemaError, Registry, text

FILLERS = {"a", "an", "the", "for", "about", "before", "to"}


def check_spelling(registry: Registry, rel: str, to_an_entry: bool) -> None:
    """Raise if an unknown relation is a near miss of a real one, and so would bind nothing."""
    plain = rel.removesuffix(NARROWED)
    if meant := [plain] if plain != rel else _meant(registry, rel, to_an_entry):
        raise MnemaError(
            f"there is no relation {text.line(rel, 80)!r}, so nothing was linked; did you mean "
            f"{text.line(' or '.join(meant))}?"
        )


def _meant(registry: Registry, rel: str, to_an_entry: bool) -> list[str]:
    known = {
        name: one
        for name, one in registry.relations.items()
        if not one.managed_by or one.verdict != "none"
    }
    typed = _stems(rel)
    if same := [name for name in known if _stems(name) == typed]:
        return same
    spelt = {"-".join(_stems(name)): name for name in known}
    if close := get_close_matches("-".join(typed), spelt, n=1, cutoff=0.85):
        return [spelt[close[0]]]
    # "requires" is a fair label between two entries, and half a rule's name anywhere else.
    rules = () if to_an_entry else (name for name in known if known[name].verdict != "none")
    return [name for name in rules if typed and _stems(name)[: len(typed)] == typed]


def _stems(name: str) -> list[str]:
    words = re.findall("[a-z]+", name.lower())
    return [word.removesuffix("s") for word in words if word not in FILLERS]
