"""Renders recorded Markdown for a terminal, hiding none of it.

A person may accept what they read here, and an agent is then sent the source. So HTML, comments and
link targets all show.
"""

import re
from collections import Counter
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich.console import Console
from rich.markdown import Markdown
from rich.text import Text

from mnema.sdk import text

# Each of these hides text, or makes characters that the source lacks.
LEFT_AS_TEXT = ["autolink", "entity", "html_block", "html_inline", "image", "reference"]
# A line such as "Date: ..." is no part of the sentence above it.
LABELLED = re.compile(r"[A-Z][\w ]{0,20}:(?: |$)")
# Markdown can take these parts of a path or a pattern for emphasis.
PATH_MARKS = ("/*", "*/", "__.py")


def rendered(console: Console, words: str, width: int) -> list[Text] | None:
    """The lines of escaped Markdown. None if rendering would lose text or add a control."""
    document = Markdown("", code_theme="ansi_dark", hyperlinks=False)
    document.parsed = MarkdownIt().enable("table").disable(LEFT_AS_TEXT).parse(words)
    languages = "".join(map(_adjust, document.parsed))
    lines = [
        Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for line in console.render_lines(document, console.options.update_width(width), pad=False)
    ]
    shown = "\n".join(line.plain for line in lines)
    if _letters(words) - _letters(shown + languages) or text.visible(shown) != shown:
        return None
    if any(words.count(mark) > shown.count(mark) for mark in PATH_MARKS):
        return None
    blank = [not line.plain.strip() for line in lines]
    kept = [line for at, line in enumerate(lines) if not (blank[at] and (not at or blank[at - 1]))]
    return kept[:-1] if kept and blank[-1] else kept


def _adjust(token: Token) -> str:
    """Suit a block to a narrow column. Returns the name of its language, which is not shown."""
    if token.tag == "h1":
        token.tag = "h2"  # rich would centre it.
    for child, following in pairwise(token.children or []):
        if child.type == "softbreak" and LABELLED.match(following.content):
            child.type = "hardbreak"
        elif title := child.attrs.get("title"):
            child.attrs["href"] = f'{child.attrs["href"]} "{title}"'
    # Code is not highlighted, since a lexer can take very long over hostile text.
    language, token.info = token.info, ""
    return language if re.fullmatch(r"[\w+-]{1,12}", language) else ""


def _letters(words: str) -> Counter[str]:
    return Counter(filter(str.isalpha, words))
