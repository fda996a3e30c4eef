"""Recorded text as Markdown that no viewer can load, run or follow anything from."""

import re

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from mnema.sdk import text

# An underscore inside a word is no markup. A viewer makes links of bare addresses too.
MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=[#\w]+;)|(?<![^\W_])_|_(?![^\W_])")
BLOCK_START = re.compile(r"^([#+=:-])|^(\d+)([.)])")
ADDRESS = re.compile(r"((?:[a-z][\w+.-]{0,30}://|www\.)[^\s`]+)", re.IGNORECASE)
EMPHASIS = {"em": "*", "strong": "**", "s": "~~"}
# Our own headings are of the first two levels.
FIRST_RECORDED_HEADING = 3

_parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def line(words: str, limit: int = 0) -> str:
    """A text on one line. What it has in backticks is shown as code, and the rest as it is."""
    parts = re.split(r"`([^`]+)`", text.line(words, limit))
    return _no_block("".join(code(one) if n % 2 else _plain(one) for n, one in enumerate(parts)))


def code(words: str) -> str:
    """A text as inline code."""
    ticks = _ticks(words, 1)
    padding = " " if "`" in words else ""
    return f"{ticks}{padding}{words}{padding}{ticks}" if words.strip() else words


def prose(recorded: str) -> str:
    """Markdown written again, with its links, images and HTML as plain words."""
    return _blocks(SyntaxTreeNode(_parser.parse(text.visible(recorded.replace("\r\n", "\n")))))


def _blocks(parent: SyntaxTreeNode) -> str:
    return "\n\n".join(map(_block, parent.children))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "heading":
            level = min(6, int(node.tag[1]) - 1 + FIRST_RECORDED_HEADING)
            return f"{'#' * level} {_inline(node)}"
        case "fence" | "code_block":
            fence = _ticks(node.content, 3)
            # Some viewers draw a block by its language, so none is passed on.
            return f"{fence}text\n{node.content.rstrip()}\n{fence}"
        case "blockquote":
            return "\n".join(f"> {row}" for row in _blocks(node).split("\n"))
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_item, node.children))
        case "table":
            head, *rows = (row for part in node.children for row in part.children)
            return "\n".join([_row(head), "|---" * len(head.children) + "|", *map(_row, rows)])
        case "hr":
            return "***"
    return _no_block(_inline(node))


def _item(item: SyntaxTreeNode) -> str:
    mark = f"{item.info}. " if item.info else "- "
    return mark + _blocks(item).replace("\n", "\n" + " " * len(mark))


def _row(row: SyntaxTreeNode) -> str:
    cells = (re.sub(r"(?<!\\)\|", r"\\|", _inline(cell)) for cell in row.children)
    return f"| {' | '.join(cells)} |"


def _inline(node: SyntaxTreeNode) -> str:
    inner = "".join(map(_inline, node.children))
    match node.type:
        case "text":
            return _plain(text.visible(node.content).replace("\n", " "))
        case "code_inline":
            return code(node.content)
        case "softbreak" | "hardbreak":
            return " "
        case "link" | "image" if node.markup != "autolink":
            return f"{inner} ({code(str(node.attrs.get('href') or node.attrs.get('src', '')))})"
    return f"{EMPHASIS.get(node.type, '')}{inner}{EMPHASIS.get(node.type, '')}"


def _plain(words: str) -> str:
    parts = enumerate(ADDRESS.split(words))
    return "".join(code(one) if n % 2 else MARKUP.sub(r"\\\g<0>", one) for n, one in parts)


def _no_block(words: str) -> str:
    """A line that starts no heading or list."""
    return BLOCK_START.sub(lambda found: f"{found[2] or ''}\\{found[1] or found[3]}", words.strip())


def _ticks(words: str, at_least: int) -> str:
    return "`" * max(at_least, *(len(run) + 1 for run in re.findall("`*", words)))
