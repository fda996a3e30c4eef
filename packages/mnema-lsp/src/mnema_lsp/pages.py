"""A decision in Markdown: the short card of a hover, and the whole page."""

import os
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from mnema.sdk import Item, Project, wording
from mnema_lsp import markdown, operations, own_files
from mnema_lsp.own_files import About

MAX_CARD_CHARS, MAX_CARD_EFFECTS = 700, 5
QUARANTINED = "Its text is in quarantine. Read it, and decide on it, with `mnema review`."


def card(project: Project, item: Item, label: str) -> str:
    """A decision's rule, its reason and what it turned down, in a few lines."""
    heading = f"**{markdown.line(f'{label} {item.title}', 200)}**"
    parts = [f"{heading} · {markdown.line(standing(project, item))}", *_rule(item)]
    effects = operations.rules_in_words(project, item) if _may_bind(item) else []
    parts += [_effects(effects[:MAX_CARD_EFFECTS])] if effects else []
    for name, words in (("Why", item.body), ("Turned down", item.alternatives)):
        if words and ("\n" in words or words.startswith("- ")):
            parts.append(f"**{name}:**\n\n{markdown.prose(_start(words))}")
        elif words:
            parts.append(f"**{name}:** {markdown.line(words, MAX_CARD_CHARS)}")
    return "\n\n".join(parts)


def page(project: Project, item: Item) -> str:
    """All that there is to read of a decision."""
    said = standing(project, item)
    parts = [
        f"# {markdown.line(f'{item.label} {item.title}')}",
        markdown.line(f"{said[0].upper()}{said[1:]} · recorded on {item.at[:10]}"),
        *([QUARANTINED] if is_quarantined(item) else _rule(item)),
    ]
    if effects := operations.rules_in_words(project, item):
        tense = "does" if item.in_force else "would do" if _may_bind(item) else "no longer does"
        parts += [f"## What it {tense}", _effects(effects)]
    for name, words in (("Why", item.body), ("Turned down", item.alternatives)):
        parts += [f"## {name}", markdown.prose(words)] if words else []
    return "\n\n".join(parts) + "\n"


def standing(project: Project, item: Item) -> str:
    """A decision's state and origin in words, with its successor if it has one."""
    said, after = wording.standing(item), successor(project, item)
    return said.replace(item.state, f"{item.state} by {after.label}", 1) if after else said


def successor(project: Project, item: Item) -> Item | None:
    """The latest of the decisions that took one's place."""
    passed = [item]
    while (id := passed[-1].superseded_by) and (after := project.item(id, item.scope)):
        if after in passed:
            break
        passed.append(after)
    return passed[-1] if passed[1:] else None


def is_quarantined(item: Item) -> bool:
    return "quarantined" in item.flags.split()


def is_decidable(item: Item) -> bool:
    """Whether a person can accept or reject a decision from its page."""
    return item.state == "proposed" and not item.origin and not is_quarantined(item)


def digest(shown: str) -> str:
    """What stands for a text that a person was shown, whatever an editor did to its spaces."""
    return sha256(" ".join(shown.split()).encode("utf-8", "replace")).hexdigest()


def write(project: Project, item: Item) -> str:
    """Write a decision's page where an editor can open it, and return its URI."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", item.label)[:60] + ".mnema.md"
    about = About("page", project.root, item.id)
    return Path(own_files.write(about, name, page(project, item))).as_uri()


def bring_up_to_date(project: Project, path: str) -> None:
    """Write a page again. If its decision is not on this branch, the page says so."""
    if not (about := own_files.about(path)) or about.kind != "page":
        return
    item = project.item(about.id)
    now = page(project, item) if item else "This decision is not in the record as it is now.\n"
    own_files.write(about, os.path.basename(path), now)


def _rule(item: Item) -> Iterator[str]:
    if item.rule and item.rule.rstrip(".") not in (item.title.rstrip("."), item.body.rstrip(".")):
        yield markdown.line(item.rule)


def _effects(effects: Sequence[str]) -> str:
    return "\n".join(f"- It {markdown.line(effect)}" for effect in effects)


def _may_bind(item: Item) -> bool:
    return item.state in ("proposed", "accepted")


def _start(document: str) -> str:
    """A long text's first lines."""
    if len(document) <= MAX_CARD_CHARS:
        return document
    start = document[:MAX_CARD_CHARS]
    return f"{start.rpartition(chr(10))[0] or start} …"
