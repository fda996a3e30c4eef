"""The bullet rules of an instructions file for agents."""

import re
import textwrap

from mnema.sdk import errors, text_checks
from mnema_features.adr import RULE_ORIGIN, front, outline, words
from mnema_features.adr.document import Document, NotADecisionError
from mnema_features.decisions.drafts import MAX_RULE_CHARS

FILE_NAMES = re.compile(r"(?i)(?:claude|agents|gemini|qwen|copilot-instructions)(?:\.\w+)?\.md")
MNEMA_BLOCK = re.compile(r"(?ms)^<!-- mnema:begin.*?(?:<!-- mnema:end -->|\Z)")
FORBIDDING_WORDS = re.compile(
    r"\b(?:never|not|no|don ?ts?|avoid|forbidden|prohibited|banned|disallowed|off limits|mistakes"
    r"|bad|wrong|incorrect|deprecated|discouraged|anti ?patterns?|pitfalls"
    r"|nie(?:mals)?|nicht|verboten|jamais|pas|interdit|nunca|evitar|nao)\b"
)
FORBIDDING_SIGNS = re.compile("[\N{CROSS MARK}\N{NO ENTRY SIGN}\N{NO ENTRY}]")


def is_rule_file(name: str) -> bool:
    """Whether a path is, by its name, one of the files that instruct agents."""
    return bool(FILE_NAMES.fullmatch(name.rpartition("/")[2]))


def read(markdown: str, name: str = "") -> list[Document]:
    """A document for each rule. `name` is the file's path from the project's root."""
    if len(markdown) > 2 * text_checks.MAX_TEXT:
        raise errors.LimitError("it is over the limit of 128 KiB an instructions file; shorten it")
    _, body = front.split(markdown)
    tokens = outline.tokens(MNEMA_BLOCK.sub("", body))
    rules: list[Document] = []
    headings: dict[str, str] = {}
    paragraphs: list[str] = []
    heading, lead_in, in_bullet = "", "", False
    for index, token in enumerate(tokens):
        if token.level == 1 and token.type == "list_item_open":
            # Numbered items are steps, which mean little alone.
            in_bullet, paragraphs = token.markup in "-*+", []
        elif token.level == 1 and token.type == "list_item_close":
            in_bullet = False
            if _is_rule(paragraphs):
                ban = next(filter(_forbids, [lead_in, *reversed(headings.values())]), "")
                rules.append(_document(heading, ban, paragraphs))
        elif token.type == "inline" and in_bullet:
            paragraphs.append(" ".join(token.content.split()))
        elif token.type == "inline" and tokens[index - 1].type == "heading_open":
            heading, lead_in, tag = token.content[:200], "", tokens[index - 1].tag
            headings = {outer: text for outer, text in headings.items() if outer < tag}
            headings[tag] = heading
        elif token.type == "inline" and token.level == 1:
            last_sentence = re.split(r"(?<=[.!?])\s", token.content[-200:])[-1]
            lead_in = last_sentence if last_sentence.endswith((":", "**")) else ""
    if not rules:
        raise NotADecisionError("it has no bullet rules")
    return rules


def _is_rule(paragraphs: list[str]) -> bool:
    """Whether a bullet is more than a word, a link or the `@` import of another file."""
    text = outline.LINK.sub("", " ".join(paragraphs)[: outline.MAX_LINE_CHARS])
    return len(words.bare(text).split()) > 1 and not paragraphs[0].startswith("@")


def _forbids(text: str) -> bool:
    return bool(FORBIDDING_WORDS.search(words.bare(text)) or FORBIDDING_SIGNS.search(text))


def _document(heading: str, ban: str, paragraphs: list[str]) -> Document:
    """One bullet as a decision. Without its `ban`, such as "Never", a rule says the opposite."""
    title = " ".join(paragraphs) if paragraphs[0].rstrip("*").endswith(":") else paragraphs[0]
    title = re.sub(r"\*\*(\w[^*]*)\*\*", r"\1", outline.unlinked(title[: outline.MAX_LINE_CHARS]))
    if ban:
        title = f"{ban.replace('*', '').rstrip(': ')}: {title}"
    short, whole = (textwrap.shorten(title, n, placeholder="…") for n in (160, MAX_RULE_CHARS))
    where = f', under "{heading}".' if heading else "."
    rationale = "\n- ".join(paragraphs) + RULE_ORIGIN + where
    return Document(short.removesuffix("."), rationale, rule=whole if whole != short else None)
