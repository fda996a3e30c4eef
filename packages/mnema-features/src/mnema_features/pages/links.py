"""Links in words. One of a relation that is not listed here is shown by its name."""

import json
from typing import Any

from mnema_features.pages.literal import span
from mnema_features.pages.sight import Sight

NARROWED = "-narrowed"
GUARD_PREFIXES = ("refuses-", "asks-", "requires-")
RULES = {
    "governs": "applies to {}",
    "changes-with": "must change together with {}",
    "refuses-a-write": "refuses an agent's writes to {}",
    "asks-for-a-person": "asks a person before an agent writes to {}",
    "refuses-a-command": "refuses an agent the command {}",
    "asks-before-a-command": "asks a person before an agent runs {}",
    "refuses-content": "refuses adding {}",
    "asks-about-content": "asks a person before adding {}",
    "requires-content": "requires {}",
    "requires-check": "requires a pass of {}",
}
# The relations whose target is always terms, as JSON.
WITH_TERMS = ("refuses-content", "asks-about-content", "requires-content", "requires-check")
OPTIONS = {
    "syntax": "read as",
    "matching": "matching",
    "in": "in",
    "on": "after a change to",
    "extensions": "in files that end",
    "exact": "at exactly that path",
    "new-files": "for new files only",
    "except": "except",
    "generated-by": "unless made by",
    "paired": "file by file",
    "one-way": "one way",
    "example": "such as",
    "instead": "and says to use",
}
TO_TEXT = {
    "recall": "is recalled when a prompt says {}",
    "recall-at": "is recalled at {}",
    "recall-before": "is recalled before the command {}",
    "situation": "is recalled in the situation {}",
    "tag": "has the tag {}",
    "type": "has the type {}",
    "valid-from": "holds from {}",
    "valid-until": "holds until {}",
    "from-stack": "comes from the stack {}",
    "imported-from": "is imported from {}",
    "claims-date": "is dated {} by its document",
    "claims-status": "has the status {} in its document",
    "known-as": "is called {} by its document",
    "source-digest": "keeps a digest of its document",
    "reviewed": "is marked as reviewed: {}",
    "suppressed": "is no longer handed to agents, because {}",
    "pinned": "is pinned to the start of every session (turn {})",
    "unpinned": "is no longer pinned to the start of every session (turn {})",
    "opening-budget": "limits the start of a session to this many tokens, at this turn: {}",
    "canary-prompt": "must be recalled by the prompt {}",
    "canary-path": "must be recalled at {}",
    "canary-command": "must be recalled before the command {}",
    "promoted-from": "is promoted from the {} tree",
    "goal": "has the goal {}",
}
TO_ENTRY = {
    "supersedes": "supersedes {}",
    "relates-to": "relates to {}",
    "derived-from": "is derived from {}",
    "contradicts": "contradicts {}",
    "replaces": "replaces the note {}",
    "revises": "revises {}",
    "guards-seen": "gives way to {} with its guards in view",
    "guards-lifted": "has its guards lifted on purpose, for {}",
}


def is_guard(rel: str) -> bool:
    return rel.startswith(GUARD_PREFIXES)


def is_rule(rel: str) -> bool:
    return is_guard(rel) or rel.removesuffix(NARROWED) in RULES


def described(rel: str, target: str, sight: Sight) -> str:
    """What a link says of its subject, such as "applies to `src`"."""
    if rel in TO_ENTRY:
        return TO_ENTRY[rel].format(sight.name(target))
    plain = rel.removesuffix(NARROWED)
    terms = parsed(target) if rel != plain or rel in WITH_TERMS else {}
    said = span(target)
    if isinstance(terms.get("target"), str):
        said = ", ".join([span(terms.pop("target")), *(_option(*one) for one in terms.items())])
    wording = RULES.get(plain) or TO_TEXT.get(rel)
    return wording.format(said) if wording else f"has the link {span(rel)} to {said}"


def parsed(stored: str) -> dict[str, Any]:
    """The JSON object in a link's target, if it is one of texts, flags and lists of texts."""
    try:
        found = json.loads(stored)
        # JSON can spell half a surrogate pair, which no file can hold.
        json.dumps(found, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) and all(map(_is_plain, found.values())) else {}


def _is_plain(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(part, str) for part in value)
    return value is None or isinstance(value, str | bool)


def _option(name: str, value: str | bool | list[str] | None) -> str:
    words = OPTIONS.get(name) or f"with {span(name)}"
    if isinstance(value, str | list):
        return f"{words} {' or '.join(map(span, [value] if isinstance(value, str) else value))}"
    return words if value else f"not {words}"
