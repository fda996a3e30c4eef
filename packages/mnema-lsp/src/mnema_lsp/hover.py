"""What a hover shows: the decisions behind a label, a violation or a file's first line."""

from collections.abc import Sequence

from lsprotocol import types

from mnema.sdk import Project, text
from mnema_lsp import citations, governing, pages, ranges
from mnema_lsp.diagnostics import Finding
from mnema_lsp.documents import Document
from mnema_lsp.governing import Decision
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
        return _cards(project, [Decision(project.root, item) for item in cited.items], cited.range)
    marked = [
        (decision, diagnostic.range)
        for diagnostic, decision in found
        if decision and diagnostic.range.start <= position < diagnostic.range.end
    ]
    if marked:
        return _cards(project, [decision for decision, _ in marked], marked[0][1])
    over = governing.decisions_over(project, place.path) if place.path and not position.line else ()
    return _cards(project, list(over), ranges.of_line(document, 0)) if over else None


def _cards(project: Project, decisions: Sequence[Decision], where: types.Range) -> types.Hover:
    decisions, cards = list(dict.fromkeys(decisions)), []
    for decision in decisions[:MAX_CARDS]:
        with Project(decision.root, project.registry) as owner:
            cards.append(pages.card(owner, decision.item, governing.label(project, decision)))
    if rest := decisions[MAX_CARDS:]:
        cards.append(f"And {text.count(len(rest), 'more decision')}.")
    contents = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(cards))
    return types.Hover(contents, where)
