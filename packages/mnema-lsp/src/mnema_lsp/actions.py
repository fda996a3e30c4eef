"""The code actions, and the lenses that offer the same on the server's own files."""

from collections.abc import Iterator

from lsprotocol import types

from mnema.sdk import ENDED, Item, Project, places, text
from mnema_lsp import acts, citations, drafts, governing, overview, pages
from mnema_lsp.documents import Document
from mnema_lsp.locating import Place

# A kind of its own, which no editor takes for a fix and lights a bulb for on every line.
ABOUT_THE_FILE = "source.mnema"


def actions(
    where: types.Range, project: Project, place: Place, document: Document
) -> list[types.CodeAction]:
    """What can be done with a document, at a cursor or a selection."""
    if project.problems("public"):
        return []
    if place.about:
        offered = list(_on_own_file(project, place, document))
        if place.about.kind == "list":
            offered += _deciding(project, document.line(where.start.line))
            offered += _approving(project)
        return list(map(_action, offered))
    cited = citations.at(project, document, where.start)
    found = list(_citing_the_successor(project, document, cited)) if cited else []
    if place.path and places.FOLDER not in place.path.split("/"):
        found += map(_action, _approving(project, place.path))
        found += _recording(project, place.path, document.within(where).strip())
    return found


def lenses(project: Project, place: Place, document: Document) -> list[types.CodeLens]:
    """The lenses at the top of a document."""
    if place.path:
        return governing.lenses(project, place.path)
    return [types.CodeLens(governing.TOP, one) for one in _on_own_file(project, place, document)]


def _on_own_file(project: Project, place: Place, document: Document) -> Iterator[types.Command]:
    """Recording a draft, and accepting or rejecting a proposal from its page."""
    if place.about and place.about.kind == "draft":
        yield _command(drafts.ACTION, "submit", uri=document.uri)
    elif place.about and place.about.kind == "page" and (item := project.item(place.about.id)):
        yield from _moves(project, item, pages.digest(document.text))


def _deciding(project: Project, line: str) -> Iterator[types.Command]:
    """Accepting or rejecting the proposal on a line of the list, while that line is true of it."""
    shown = [item for item in overview.proposed(project) if overview.row(project, item) == line]
    if len(shown) == 1:
        yield from _moves(project, shown[0], pages.digest(pages.page(project, shown[0])))


def _moves(project: Project, item: Item, seen: str) -> Iterator[types.Command]:
    for action in ("accept", "reject") if pages.is_decidable(item) else ():
        title = f"{action.capitalize()} {item.label}"
        yield _command(title, action, root=project.root, id=item.id, seen=seen)


def _approving(project: Project, path: str = "") -> Iterator[types.Command]:
    for held in overview.held(project, only=path):
        title = f"Approve {overview.held_in_words(held)}"
        yield _command(
            title, "approve", root=project.root, target=held["target"], seen=held["seen"]
        )


def _citing_the_successor(
    project: Project, document: Document, cited: citations.Citation
) -> Iterator[types.CodeAction]:
    after = pages.successor(project, cited.items[0]) if len(cited.items) == 1 else None
    if after and after.state not in ENDED:
        label = text.line(after.label)
        edit = types.WorkspaceEdit({document.uri: [types.TextEdit(cited.range, label)]})
        yield types.CodeAction(f"Cite {label} instead", types.CodeActionKind.QuickFix, edit=edit)


def _recording(project: Project, path: str, selected: str) -> Iterator[types.CodeAction]:
    about = {"root": project.root, "path": path}
    if 0 < len(selected) <= acts.MAX_REFUSED_CHARS:
        title = f'Propose a rule that refuses "{text.line(selected, 40)}"'
        command = _command(
            title, "propose", **about, text=selected, places=acts.addresses_for(path)
        )
        yield _action(command, types.CodeActionKind.Refactor)
    yield _action(_command("Record a decision about this file", "record", **about), ABOUT_THE_FILE)


def _command(title: str, name: str, **arguments: object) -> types.Command:
    return types.Command(text.line(title), f"mnema.{name}", arguments=[arguments])


def _action(command: types.Command, kind: str = types.CodeActionKind.QuickFix) -> types.CodeAction:
    return types.CodeAction(command.title, kind, command=command)
