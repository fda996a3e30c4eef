"""Labels such as ADR-7 in a document: what they name, completing them, and marking ended ones."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lsprotocol import types

from mnema.sdk import ENDED, Item, Project, lookup, text
from mnema_lsp import pages
from mnema_lsp.documents import Document

SCOPE = r"\b((?:private|global|inherited):)?"
LABEL = re.compile(SCOPE + r"(?:ADR|adr)-[0-9]{1,9}\b")
BEING_TYPED = re.compile(SCOPE + r"(?:ADR-?|adr-)[0-9]*$")
# A line that says so itself needs no mark.
SAYS_IT_ENDED = re.compile("supersed|replace[sd]|retired|rejected", re.IGNORECASE)


class Citation(NamedTuple):
    """A label in a document, and the decisions that it may mean."""

    range: types.Range
    items: list[Item]


def at(project: Project, document: Document, position: types.Position) -> Citation | None:
    """The citation under the cursor."""
    column = document.column(position)
    for found in LABEL.finditer(document.line(position.line)):
        if found.start() <= column <= found.end() and (items := _named(project, found[0])):
            return Citation(document.span(position.line, *found.span()), items)
    return None


def marks(project: Project, document: Document) -> Iterator[types.Diagnostic]:
    """A mark on each citation of a decision that has ended."""
    named = cache(lambda label: _named(project, label))
    for number, line in enumerate(document.lines):
        if ("ADR-" in line or "adr-" in line) and not SAYS_IT_ENDED.search(line):
            for found in LABEL.finditer(line):
                if (items := named(found[0])) and all(item.state in ENDED for item in items):
                    yield _mark(project, items[0], document.span(number, *found.span()))


def completions(
    project: Project, document: Document, position: types.Position
) -> list[types.CompletionItem] | None:
    """The decisions that a label being typed may name. A private one means nothing to a reader."""
    column = document.column(position)
    if not (typed := BEING_TYPED.search(document.line(position.line)[:column])):
        return None
    scope, where = typed[1] or "", document.span(position.line, typed.start(), column)
    trees = project.trees(project.main_scope) + project.inherited()
    items = [item for tree in trees for item in tree.items(kind="decision", order="number")]
    items.sort(key=lambda item: item.state in ENDED)
    return [
        types.CompletionItem(
            text.line(item.label),
            types.CompletionItemLabelDetails(detail=f" {text.line(item.title, 80)}"),
            types.CompletionItemKind.Reference,
            tags=[types.CompletionItemTag.Deprecated] if item.state in ENDED else None,
            detail=text.line(f"{item.title} ({item.state})", 300),
            sort_text=f"{rank:07}",
            filter_text=text.line(scope + (item.adr or "")),
            text_edit=types.TextEdit(where, text.line(item.label)),
        )
        for rank, item in enumerate(items)
        if item.state != "rejected" and item.label.startswith(scope)
    ]


def _named(project: Project, label: str) -> list[Item]:
    return [item for item in lookup.matches(project, label) if item.kind == "decision"]


def _mark(project: Project, item: Item, where: types.Range) -> types.Diagnostic:
    after = pages.successor(project, item)
    by = f" by {after.label}: {after.title}" if after else ""
    return types.Diagnostic(
        where,
        text.line(f"{item.label} is {item.state}{by}", 300),
        types.DiagnosticSeverity.Information,
        code=text.line(item.label),
        source="mnema",
        tags=[types.DiagnosticTag.Deprecated],
    )
