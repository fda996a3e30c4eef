"""What a hover shows: the decisions behind a label, a violation or a file's first line."""

from collections.abc import Sequence

from lsprotocol import types

from mnema.sdk import Item, Project, text
from mnema_lsp import citations, governing, pages, ranges
from mnema_lsp.diagnostics import Finding
from mnema_lsp.documents import Document
from mnema_lsp.locating import Place

MAX_CARDS = 3


def hover(
    position: types.Position,
    found: Sequence[Finding],
    project: Project,
    place: Place,
    document: Document,
) -> types.Hover | None:
    """The hover at a position. `found` are the document's latest diagnostics."""
    if cited := citations.at(project, document, position):
        return _cards(project, cited.items, cited.range)
    marked = [
        (item, diagnostic.range)
        for diagnostic, item in found
        if item and diagnostic.range.start <= position < diagnostic.range.end
    ]
    if marked:
        return _cards(project, [item for item, _ in marked], marked[0][1])
    if (
        place.path
        and position.line == 0
        and (over := governing.decisions_over(project, place.path))
    ):
        return _cards(project, list(over), ranges.of_line(document, 0))
    return None


def _cards(project: Project, items: Sequence[Item], where: types.Range) -> types.Hover:
    items = list(dict.fromkeys(items))
    cards = [pages.card(project, item) for item in items[:MAX_CARDS]]
    if rest := items[MAX_CARDS:]:
        cards.append(f"And {text.count(len(rest), 'more decision')}.")
    contents = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(cards))
    return types.Hover(contents, where)
