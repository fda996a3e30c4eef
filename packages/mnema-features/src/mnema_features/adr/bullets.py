"""The bullet rules of an instructions file for agents."""

import re
import textwrap

from mnema.errors import LimitError
from mnema.project.text_checks import MAX_TEXT
from mnema_features.adr import front, outline, words
from mnema_features.adr.document import Document, NotADecisionError

NAMES = re.compile(r"(?i)(?:claude|agents|gemini|qwen|copilot-instructions)(?:\.\w+)?\.md")
OURS = re.compile(r"(?ms)^<!-- mnema:begin.*?(?:<!-- mnema:end -->|\Z)")
FORBIDS = re.compile(
    r"\b(?:never|not|no|don ?ts?|avoid|forbidden|prohibited|banned|disallowed|off limits|mistakes"
    r"|bad|wrong|incorrect|deprecated|discouraged|anti ?patterns?|pitfalls"
    r"|nie(?:mals)?|nicht|verboten|jamais|pas|interdit|nunca|evitar|nao)\b"
)
SIGNS = "\N{CROSS MARK}\N{NO ENTRY SIGN}\N{NO ENTRY}"
ORIGIN = "\n\nA rule from the instructions for agents"


def read(said: str) -> list[Document]:
    if len(said) > 2 * MAX_TEXT:
        raise LimitError("it is over the limit of 128 KiB an instructions file; shorten it")
    parsed = outline.tokens(OURS.sub("", front.split(said)[1]))
    rules: list[tuple[str, str, list[str]]] = []
    headings: dict[str, str] = {}
    heading, lead, inside = "", "", False
    for at, token in enumerate(parsed):
        if token.level == 1 and token.type.startswith("list_item"):
            # Numbered items are steps, which mean little alone.
            inside = token.nesting == 1 and token.markup in "-*+"
            ban = next((e for e in (lead, *[*headings.values()][::-1]) if _forbids(e)), "")
            rules += [(heading, ban, [])] if inside else []
        elif token.type == "inline" and inside:
            rules[-1][2].append(" ".join(token.content.split()))
        elif token.type == "inline" and parsed[at - 1].type == "heading_open":
            heading, lead, tag = token.content[:200], "", parsed[at - 1].tag
            headings = {each: said for each, said in headings.items() if each < tag}
            headings[tag] = heading
        elif token.type == "inline" and token.level == 1:
            last = re.split(r"(?<=[.!?])\s", token.content[-200:])[-1]
            lead = last if last.endswith((":", "**")) else ""
    found = [_rule(*each) for each in rules if each[2] and _is_rule(each[2])]
    if not found:
        raise NotADecisionError("it has no bullet rules")
    return found


def rule(rationale: str) -> str | None:
    """The rule's own words, which stay the same when it moves to another heading."""
    return rationale.rpartition(ORIGIN)[0] or None


def _is_rule(parts: list[str]) -> bool:
    said = outline.LINK.sub("", " ".join(parts)[: outline.LONGEST_LINE])
    return len(words.bare(said).split()) > 1 and not parts[0].startswith("@")


def _forbids(said: str) -> bool:
    return bool(FORBIDS.search(words.bare(said))) or any(sign in said for sign in SIGNS)


def _rule(heading: str, ban: str, parts: list[str]) -> Document:
    """`ban` is a heading or lead-in such as "Never", without which a rule says the opposite."""
    lead = " ".join(parts) if parts[0].rstrip("*").endswith(":") else parts[0]
    lead = re.sub(r"\*\*(\w[^*]*)\*\*", r"\1", outline.unlinked(lead[: outline.LONGEST_LINE]))
    lead = f"{ban.replace('*', '').rstrip(': ')}: {lead}" if ban else lead
    title = textwrap.shorten(lead, 160, placeholder="…").removesuffix(".")
    where = f', under "{heading}".' if heading else "."
    return Document(title, "\n- ".join(parts) + ORIGIN + where)
