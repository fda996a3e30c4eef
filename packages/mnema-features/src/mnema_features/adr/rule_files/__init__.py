"""Reads the rules in a file that instructs agents, such as AGENTS.md or a Cursor rule."""

import re
import textwrap

from mnema.sdk import errors, text_checks
from mnema_features.adr import RULE_ORIGIN, front
from mnema_features.adr.document import Document, NotADecisionError
from mnema_features.adr.rule_files import passages, places, selection
from mnema_features.adr.rule_files.places import is_rule_file
from mnema_features.adr.rule_files.selection import Rule
from mnema_features.decisions.drafts import MAX_RULE_CHARS

__all__ = ["MNEMA_BLOCK", "is_rule_file", "read"]

MNEMA_BLOCK = re.compile(r"(?ms)^<!-- mnema:begin.*?(?:<!-- mnema:end -->|\Z)")
MAX_TITLE_CHARS = 160


def read(markdown: str, name: str = "") -> list[Document]:
    """A document for each rule. `name` is the file's path from the project's root."""
    if len(markdown) > 2 * text_checks.MAX_TEXT:
        raise errors.LimitError("it is over the limit of 128 KiB an instructions file; shorten it")
    fields, body = front.split(markdown)
    found = passages.of(MNEMA_BLOCK.sub("", body))
    rules = selection.rules(found, places.audience(name))
    if not rules:
        raise NotADecisionError("it states no rule")
    governs = places.governed(name, fields)
    return [_document(rule)._replace(governs=governs) for rule in rules]


def _document(rule: Rule) -> Document:
    whole = _shortened(rule.wording, MAX_RULE_CHARS)
    fits = len(rule.wording) <= MAX_TITLE_CHARS
    title = _shortened(rule.wording if fits else rule.headline, MAX_TITLE_CHARS)
    where = f', under "{heading}".' if (heading := rule.headings[-1]) else "."
    return Document(
        title.rstrip(".;,:"),
        "\n- ".join(rule.pieces) + RULE_ORIGIN + where,
        rule=whole if whole != title or rule.lead else None,
        wording=rule.wording,
        headings=rule.headings,
    )


def _shortened(words: str, length: int) -> str:
    return textwrap.shorten(words, length, placeholder="…")
