"""reStructuredText as Markdown, through docutils. No directive may read a file or an address."""

import re
import textwrap
from collections.abc import Iterable

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from mnema.sdk import MnemaError, text
from mnema_features.adr.document import Page

SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "syntax_highlight": "none",
    "report_level": 5,
    "halt_level": 5,
    "warning_stream": False,
}
# Sphinx's roles, which docutils does not know: :role:`words <target>`.
ROLE = re.compile(r"(?s):([\w:.-]+):`([^`<]*?)\s*(?:<([^`<>]*)>)?`")
MARKS: dict[type, str] = {nodes.strong: "**", nodes.emphasis: "*", nodes.literal: "`"}
MARKS[nodes.title_reference] = "`"
MAX_NAMED = 5


def page(source: str) -> Page:
    """A document's text. Its notes name the lines that docutils could not read."""
    settings = frontend.get_default_settings(Parser)
    vars(settings).update(SETTINGS)
    document = utils.new_document("", settings)
    try:
        # Transforms are not run, so no substitution is expanded.
        Parser().parse(source, document)
        writer = _Writer(document)
        body = writer.blocks(document.children, 0)
    except Exception as error:  # docutils raises many kinds of error on odd input.
        raise MnemaError(f"it cannot be read as reStructuredText: {text.fault(error)}") from None
    if not body and document.children and isinstance(document[0], nodes.system_message):
        raise MnemaError(f"it cannot be read as reStructuredText: {document[0][0].astext()[:80]}")
    lines = ", ".join(map(str, writer.unread[:MAX_NAMED]))
    notes = [f"Markup that is not read is kept as code, from line {lines}."] if lines else []
    return Page({}, body, notes)


class _Writer:
    """Writes a document's nodes as Markdown."""

    def __init__(self, document: nodes.document) -> None:
        self.unread: list[int] = []
        self.targets = {
            name: target["refuri"]
            for target in document.findall(nodes.target)
            for name in target["names"]
            if "refuri" in target
        }

    def blocks(self, children: Iterable[nodes.Node], level: int) -> str:
        written = (self._block(one, level) for one in children if isinstance(one, nodes.Element))
        return "\n\n".join(filter(None, written))

    def _block(self, node: nodes.Element, level: int) -> str:
        match node:
            case nodes.section():
                heading = f"{'#' * min(level + 1, 6)} {self._inline(node.children[0])}"
                return f"{heading}\n\n{self.blocks(node.children[1:], level + 1)}".rstrip()
            case nodes.literal_block() | nodes.doctest_block() | nodes.math_block():
                longest = max(re.findall("`+", node.astext()), key=len, default="")
                fence = "`" * max(3, len(longest) + 1)
                return f"{fence}\n{node.astext()}\n{fence}"
            case nodes.system_message():
                kept = list(node.findall(nodes.literal_block))
                self.unread += [node.get("line", 0)] if kept and not _is_only_style(node) else []
                return "" if _is_only_style(node) else self.blocks(kept, level)
            case nodes.bullet_list() | nodes.enumerated_list() | nodes.field_list():
                return "\n".join(
                    self._item(f"{number}. " if node.tagname == "enumerated_list" else "- ", one)
                    for number, one in enumerate(node.children, 1)
                )
            case nodes.table():
                return self._table(node)
            case nodes.image():
                return f"![{node.get('alt', '')}]({node['uri']})"
            case nodes.Invisible() | nodes.pending():
                return ""
            case nodes.TextElement():
                return self._inline(node)
        return self.blocks(node.children, level)

    def _item(self, marker: str, node: nodes.Node) -> str:
        if isinstance(node, nodes.field):
            name, body = node.children
            said = f"{name.astext()}: {self.blocks(body.children, 6)}"
        else:
            said = self.blocks(node.children, 6)
        return marker + textwrap.indent(said, " " * len(marker)).lstrip()

    def _table(self, table: nodes.table) -> str:
        rows = [
            [" ".join(self.blocks(cell.children, 6).split()) for cell in row.children]
            for row in table.findall(nodes.row)
        ]
        rows[1:1] = [["---"] * len(row) for row in rows[:1]]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _inline(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return node.astext()
        said = "".join(map(self._inline, node.children))
        if isinstance(node, nodes.reference):
            address = node.get("refuri") or self.targets.get(node.get("refname"))
            return f"[{said}]({address})" if address and address != said else said
        if isinstance(node, nodes.problematic) and (role := ROLE.fullmatch(said)):
            name, shown, target = role.groups()
            return f"[{shown}]({target or shown})" if name in ("doc", "ref") else f"`{shown}`"
        mark = MARKS.get(type(node), "")
        return f"{mark}{said}{mark}"


def _is_only_style(message: nodes.system_message) -> bool:
    """Whether a message quotes a heading that was read all the same."""
    return bool(re.match(r"Title (?:under|over)line too short", message.children[0].astext()))
