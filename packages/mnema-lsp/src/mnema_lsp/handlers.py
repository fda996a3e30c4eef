"""Answers the editor's requests about a document, and the side bar's about the records."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from mnema.plugin import dig
from mnema.sdk import MnemaError, Project, lookup, text
from mnema_lsp import actions, citations, hover, overview, own_files, pages
from mnema_lsp.documents import Document
from mnema_lsp.locating import Place
from mnema_lsp.server import REQUEST_FAILED, Server

KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor, actions.ABOUT_THE_FILE]


def register(server: Server) -> None:
    server.feature(types.INITIALIZE)(initialize)
    server.feature(types.INITIALIZED)(initialized)
    server.feature(types.SHUTDOWN)(shutdown)
    server.feature(types.TEXT_DOCUMENT_HOVER)(hover_at)
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(definition)
    server.feature(types.TEXT_DOCUMENT_CODE_LENS)(code_lens)
    server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["-"]))(completion)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(KINDS))(code_action)
    server.feature("mnema/overview")(every_project)
    server.feature("mnema/decision")(decision)


@contextmanager
def refusals_as_answers() -> Iterator[None]:
    """Turn a refusal into a failed request, whose message is for the person."""
    try:
        yield
    except (MnemaError, OSError) as error:
        raise JsonRpcException(text.visible(str(error)), REQUEST_FAILED) from None


def initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.shows_messages = dig(params.initialization_options, "showMessages") is not False


def initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.watch()


def shutdown(ls: Server, params: None) -> None:
    ls.was_shut_down = True


async def hover_at(ls: Server, params: types.HoverParams) -> types.Hover | None:
    found = ls.findings.get(uri := params.text_document.uri, [])
    return await ls.about_document(uri, partial(hover.hover, params.position, found))


async def definition(ls: Server, params: types.DefinitionParams) -> list[types.Location] | None:
    def pages_cited(project: Project, _: Place, document: Document) -> list[types.Location] | None:
        cited, top = citations.at(project, document, params.position), document.span(0, 0, 0)
        return cited and [types.Location(pages.write(project, item), top) for item in cited.items]

    with refusals_as_answers():
        return await ls.about_document(params.text_document.uri, pages_cited)


async def code_lens(ls: Server, params: types.CodeLensParams) -> list[types.CodeLens] | None:
    return await ls.about_document(params.text_document.uri, actions.lenses)


async def completion(
    ls: Server, params: types.CompletionParams
) -> list[types.CompletionItem] | None:
    return await ls.about_document(
        params.text_document.uri,
        lambda project, _, document: citations.completions(project, document, params.position),
    )


async def code_action(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    found = await ls.about_document(
        params.text_document.uri, partial(actions.actions, params.range)
    )
    if not (found and params.context.only):
        return found
    wanted = tuple(f"{_name(kind)}." for kind in params.context.only)
    return [action for action in found if f"{_name(action.kind)}.".startswith(wanted)]


async def every_project(ls: Server, params: object) -> overview.Data:
    with refusals_as_answers():
        projects = [await ls.about_project(root, overview.of_project) for root in await ls.roots()]
    return {"agent": ls.actor().which, "projects": projects}


async def decision(ls: Server, params: Any) -> overview.Data:
    root, id, uri = (str(getattr(params, name, "")) for name in ("root", "id", "uri"))
    with refusals_as_answers():
        if uri:
            if not (about := own_files.about(to_fs_path(uri) or "")) or about.kind != "page":
                raise MnemaError("this file is not a page that mnema wrote")
            root, id = about.root, about.id
        return await ls.about_project(
            root, lambda project: overview.with_page(project, lookup.find(project, id, "decision"))
        )


def _name(kind: object) -> object:
    return getattr(kind, "value", kind)
