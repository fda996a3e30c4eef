"""Reads the link that stores an agent's proposed change."""

import json

from mnema.sdk import text


def fields(target: str) -> dict[str, str]:
    """A proposal's `action` and its arguments. Empty for a link of any other shape."""
    try:
        found = json.loads(target)
    except (ValueError, RecursionError):
        return {}
    is_flat = isinstance(found, dict) and all(isinstance(said, str) for said in found.values())
    return dict(found) if is_flat else {}


def in_words(target: str) -> str:
    """What a proposal would do, such as "amend its title"."""
    asked = fields(target)
    action = asked.pop("action", "change")
    texts = " and ".join(name for name in asked if name != "reason")
    return text.line(f"amend its {texts}" if action == "amend" else f"{action} it", 80)
