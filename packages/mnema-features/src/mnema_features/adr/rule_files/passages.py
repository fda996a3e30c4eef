"""An instructions file as passages: paragraphs and list items, with what each stands under."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it.tree import SyntaxTreeNode

from mnema_features.adr import outline
from mnema_features.adr.rule_files import vocabulary

# Prompts are often divided by tags of their own, which would hide the Markdown inside.
LONE_TAG = re.compile(r"(?m)^ {0,3}</?[A-Za-z][\w-]*(?: [^<>\n]*)?>[ \t]*$")
QUOTED_BLOCK = re.compile(
    r"(?ms)^ {0,3}<([\w-]*(?:docs|documentation|examples?))>[ \t]*$.*?(?:^ {0,3}</\1>|\Z)"
)
TABLE = re.compile(r"(?m)^\|?[ :-]*-[ :-]*\|[ :|-]*$")
MARKER = re.compile(r"^(?:\[[ xX]\]|\[![A-Z]+\]|\N{BULLET})\s*")
MAX_HEADING_CHARS = 200


class Passage(NamedTuple):
    """A paragraph, or a top-level list item with what is nested in it, as `pieces` of the file.

    `headings` run from the title, which may be empty. `code` holds the lines of a block that it
    introduces, and `items` those of a list. A list that nothing introduces has no pieces.
    """

    kind: Literal["paragraph", "bullet", "step"]
    pieces: list[str]
    headings: tuple[str, ...]
    code: list[str]
    items: list["Passage"]


def of(markdown: str) -> list[Passage]:
    """The passages of a text, in order."""
    found: list[Passage] = []
    outer = {"h1": ""}
    latest: Passage | None = None
    for node in _blocks(
        SyntaxTreeNode(outline.tokens(LONE_TAG.sub("", QUOTED_BLOCK.sub("", markdown))))
    ):
        headings = tuple(outer.values())
        if node.type == "heading":
            outer = {tag: said for tag, said in outer.items() if tag < node.tag}
            outer[node.tag], latest = _collapsed(_text(node))[:MAX_HEADING_CHARS], None
        elif node.type == "paragraph":
            own = [
                Passage("paragraph", [one], headings, [], []) for one in _paragraphs(_text(node))
            ]
            found += own
            latest = own[-1] if own and _introduces(own[-1].pieces[0]) else None
        elif node.type in ("bullet_list", "ordered_list", "fence"):
            if not latest:
                found.append(latest := Passage("paragraph", [], headings, [], []))
            if node.type != "fence":
                latest.items.extend(_item(item, node.type, headings) for item in node.children)
            elif not latest.items:
                latest.code.extend(_code(node))
                latest = None
    return found


def _blocks(parent: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    for node in parent.children:
        yield from _blocks(node) if node.type == "blockquote" else [node]


def _item(item: SyntaxTreeNode, list_type: str, headings: tuple[str, ...]) -> Passage:
    texts = (_collapsed(node.content) for node in item.walk() if node.type == "inline")
    code = [line for node in item.children if node.type == "fence" for line in _code(node)]
    return Passage(
        "step" if list_type == "ordered_list" else "bullet", [*texts], headings, code, []
    )


def _paragraphs(written: str) -> list[str]:
    """A paragraph, or each of its lines where they are not one wrapped text."""
    if TABLE.search(written):
        return []
    lines = [MARKER.sub("", line.strip()) for line in written.split("\n")]
    lines = [line for line in lines if line]
    is_wrapped = any(
        not after.lstrip("*_")[:1].isupper()
        or (len(line) > 60 and line[-1] not in ".!?:*")
        or vocabulary.REFERS_BACK.match(after)
        for line, after in pairwise(lines)
    )
    return [_collapsed(" ".join(lines))] if is_wrapped else [*map(_collapsed, lines)]


def _introduces(paragraph: str) -> bool:
    points_on = re.search(r"\b(?:these|following) (?:commands|checks|steps)\b[^.]*\.?$", paragraph)
    return paragraph.rstrip("*_").endswith(":") or paragraph.endswith("**") or bool(points_on)


def _code(fence: SyntaxTreeNode) -> list[str]:
    lines = (_collapsed(line).partition(" # ")[0] for line in fence.content.split("\n"))
    return [line for line in lines if line and not line.startswith(("#", "//"))]


def _text(node: SyntaxTreeNode) -> str:
    return node.children[0].content if node.children else ""


def _collapsed(words: str) -> str:
    return " ".join(words.split())
