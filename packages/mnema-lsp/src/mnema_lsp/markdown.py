"""Recorded text as Markdown that no viewer can load, run or follow anything from."""

import re
from collections.abc import Iterable
from textwrap import indent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from mnema.sdk import text

# An underscore inside a word is no markup.
MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=[#\w]+;)|(?<![^\W_])_|_(?![^\W_])")
BLOCK_START = re.compile(r"^([#+=:-])|^(\d+)([.)])")
# Shown as code: a web address, which a viewer would make a link of, and a glob.
ADDRESS = re.compile(
    r"((?:[a-z][\w+.-]{0,30}://|www\.)[^\s`|]+|(?<!\S)[\w./-]*\*\*?[/.][\w./*-]*[\w*])",
    re.IGNORECASE,
)
WORD = re.compile(r"[^\W\d_]+")
# A fence's language, and an entity.
NOT_WORDS = re.compile(r"(?:```|~~~) ?[\w+#-]{1,20}$|&[#\w]{1,8};", re.MULTILINE)
EMPHASIS = {"em": "*", "strong": "**", "s": "~~"}
# Our own headings are of the first two levels.
FIRST_RECORDED_HEADING = 3

_parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_parser.disable("reference")


def line(words: str, limit: int = 0) -> str:
    """A text on one line. What it has in backticks is shown as code, and the rest as it is."""
    parts = re.split(r"`([^`]+)`", text.line(words, limit))
    return _no_block(_joined(code(one) if n % 2 else _plain(one) for n, one in enumerate(parts)))


def code(words: str) -> str:
    """A text as inline code."""
    ticks = _ticks(words, 1)
    padding = " " if "`" in words else ""
    return f"{ticks}{padding}{words}{padding}{ticks}" if words.strip() else words


def prose(recorded: str) -> str:
    """Markdown written again, with its links, images and HTML as plain words.

    Markdown can hide words, which an agent would still read. Then the text is shown as it is.
    """
    source = text.visible(recorded.replace("\r\n", "\n"))
    try:
        written = _blocks(SyntaxTreeNode(_parser.parse(source)))
    except RecursionError:  # The parser limits how deep blocks nest, but not emphasis.
        return _fenced(source)
    hidden = set(WORD.findall(NOT_WORDS.sub(" ", source))) - set(WORD.findall(written))
    return _fenced(source) if hidden else written


def _blocks(parent: SyntaxTreeNode) -> str:
    return "\n\n".join(map(_block, parent.children))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "heading":
            level = min(6, int(node.tag[1]) - 1 + FIRST_RECORDED_HEADING)
            return f"{'#' * level} {_inline(node)}"
        case "fence" | "code_block":
            return _fenced(node.content)
        case "blockquote":
            return "\n".join(f"> {row}".rstrip() for row in _blocks(node).split("\n"))
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_item, node.children))
        case "table":
            head, *rows = (row for part in node.children for row in part.children)
            return "\n".join([_row(head), "|---" * len(head.children) + "|", *map(_row, rows)])
        case "hr":
            return "***"
    return _no_block(_inline(node))


def _fenced(content: str) -> str:
    # Some viewers draw a block by its language, so none is passed on.
    fence = _ticks(content, 3)
    return f"{fence}text\n{content.rstrip()}\n{fence}"


def _item(item: SyntaxTreeNode) -> str:
    mark = f"{item.info}. " if item.info else "- "
    return mark + indent(_blocks(item), " " * len(mark)).lstrip(" ")


def _row(row: SyntaxTreeNode) -> str:
    return f"| {' | '.join(_inline(cell, in_table=True) for cell in row.children)} |"


def _inline(node: SyntaxTreeNode, in_table: bool = False) -> str:
    inner = _joined(_inline(child, in_table) for child in node.children)
    match node.type:
        case "text":
            return _plain(text.visible(node.content).replace("\n", " "))
        case "code_inline":
            # Viewers disagree on whether a bar inside code ends a table's cell.
            return _plain(node.content) if in_table and "|" in node.content else code(node.content)
        case "softbreak" | "hardbreak":
            return " "
        case "link" | "image" if node.markup != "autolink":
            return f"{inner} ({code(str(node.attrs.get('href') or node.attrs.get('src', '')))})"
    return f"{EMPHASIS.get(node.type, '')}{inner}{EMPHASIS.get(node.type, '')}"


def _plain(words: str) -> str:
    parts = enumerate(ADDRESS.split(words))
    return _joined(code(one) if n % 2 else MARKUP.sub(r"\\\g<0>", one) for n, one in parts)


def _joined(parts: Iterable[str]) -> str:
    """Some inline Markdown. Two spans of code that touched would end in the wrong place."""
    kept = [""]
    for part in filter(None, parts):
        kept += [" ", part] if kept[-1].endswith("`") and part.startswith("`") else [part]
    return "".join(kept)


def _no_block(words: str) -> str:
    """A line that starts no heading or list."""
    return BLOCK_START.sub(lambda found: f"{found[2] or ''}\\{found[1] or found[3]}", words.strip())


def _ticks(words: str, at_least: int) -> str:
    return "`" * max(at_least, *(len(run) + 1 for run in re.findall("`*", words)))
