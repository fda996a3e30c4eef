"""Recorded text as HTML that shows all of it, and can be read back exactly."""

import re
import unicodedata

from markupsafe import Markup, escape

from mnema.sdk import text

NON_JOINER, JOINER = "\u200c", "\u200d"
# Arabic, Syriac, N'Ko and the scripts of India and Sri Lanka, whose spelling needs both joiners.
JOINING_SCRIPTS = re.compile("[\u0600-\u07ff\u0870-\u0dff]")
# Emoji, the older symbols that serve as emoji, and the mark that makes one so.
PICTURES = re.compile("[\u2194-\u21aa\u2600-\u27bf\u2b00-\u2b55\ufe0f\U0001f000-\U0001faff]")


def said(words: str, classes: str = "") -> Markup:
    """Each hidden character is spelt out in an element of its own."""
    inner: str = escape(words)
    if text.visible(words) != words:
        inner = "".join(
            f'<span class="escape">{text.visible(char)}</span>'
            if text.hidden(char) and not _joins(words, at)
            else escape(char)
            for at, char in enumerate(words)
        )
    return Markup(f'<span class="{f"said {classes}".strip()}">{inner}</span>')


def _joins(words: str, at: int) -> bool:
    """Whether a character is a lone joiner within a word that needs it, or within an emoji."""
    if words[at] not in (NON_JOINER, JOINER) or not 0 < at < len(words) - 1:
        return False
    sides = words[at - 1], words[at + 1]
    if all(JOINING_SCRIPTS.match(side) and unicodedata.category(side)[0] in "LM" for side in sides):
        return True
    return words[at] == JOINER and all(map(PICTURES.match, sides))
