"""pytest-lsp's client on a real `mnema lsp`, driven as a person drives an editor."""

import asyncio
import copy
import os
from functools import cache
from pathlib import Path

import pytest_lsp
from lsprotocol import types
from pygls.protocol import default_converter
from pygls.uris import to_fs_path
from pytest_lsp.client import register_lsp_features

from workshop import SCRIPTS

PATIENCE = 30
VS_CODE = {"showMessages": False}


@cache
def _converter():
    converter = default_converter()
    # lsprotocol takes a code action that has a command for a bare command.
    converter.register_structure_hook(
        types.Command | types.CodeAction,
        lambda sent, _: converter.structure(sent, types.CodeAction),
    )
    return converter


@cache
def _capabilities():
    return pytest_lsp.client_capabilities("neovim")


class Editor:
    """One editor session. `answers` holds a part of each choice that the person will pick."""

    def __init__(self, *folders, encoding="utf-16", options=None, env=None, can_ask=True):
        self.folders, self.answers, self.asked = folders, [], []
        self.changes = self.lens_refreshes = 0
        self._runner, self._versions, self._published = asyncio.Runner(), {}, {}
        self.client = pytest_lsp.LanguageClient(converter_factory=_converter)
        features = pytest_lsp.client.DEFAULT_CLIENT_FEATURES | self._features(can_ask)
        register_lsp_features(self.client, features)
        self.run(self._start(encoding, options, os.environ | (env or {})))

    def run(self, awaitable):
        async def patiently():
            return await asyncio.wait_for(awaitable, PATIENCE)

        return self._runner.run(patiently())

    def close(self):
        self.run(self.client.shutdown_session())
        self.run(self.client.stop())
        self._runner.close()
        assert self.client._server.returncode == 0

    def until(self, condition):
        """Wait until a condition holds, and return its value."""

        async def wait():
            while not (value := condition()):
                await asyncio.sleep(0.005)
            return value

        return self.run(wait())

    def open(self, file, text=None, wait=True):
        """Open a path or a URI, and return its diagnostics."""
        uri = self._uri(file)
        text = Path(to_fs_path(uri)).read_bytes().decode() if text is None else text
        self._versions[uri] = self._versions.get(uri, 0) + 1
        item = types.TextDocumentItem(uri, "plaintext", self._versions[uri], text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self.diagnostics(file) if wait else None

    def edit(self, file, start, text, end=None, wait=True):
        """Put text in, between two (line, character) pairs, and return the diagnostics."""
        self._versions[uri := self._uri(file)] += 1
        document = types.VersionedTextDocumentIdentifier(self._versions[uri], uri)
        change = types.TextDocumentContentChangePartial(span(start, end or start), text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return self.diagnostics(file) if wait else None

    def shut(self, file):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self._named(file)))

    def diagnostics(self, file):
        uri = self._uri(file)
        self.until(lambda: self._published.get(uri) == self._versions[uri])
        return self.shown(file)

    def shown(self, file):
        return list(self.client.diagnostics.get(self._uri(file), ()))

    def hover(self, file, line, character):
        asked = types.HoverParams(self._named(file), types.Position(line, character))
        found = self._ask(types.TEXT_DOCUMENT_HOVER, asked)
        return found and found.contents.value

    def definitions(self, file, line, character):
        asked = types.DefinitionParams(self._named(file), types.Position(line, character))
        found = self._ask(types.TEXT_DOCUMENT_DEFINITION, asked)
        return [Path(to_fs_path(location.uri)) for location in found or ()]

    def completions(self, file, line, character):
        asked = types.CompletionParams(self._named(file), types.Position(line, character))
        return list(self._ask(types.TEXT_DOCUMENT_COMPLETION, asked) or ())

    def lenses(self, file):
        found = self._ask(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensParams(self._named(file)))
        return {lens.command.title: lens.command for lens in found or ()}

    def actions(self, file, start=(0, 0), end=None, only=None):
        context = types.CodeActionContext([], only=only)
        asked = types.CodeActionParams(self._named(file), span(start, end or start), context)
        return {one.title: one for one in self._ask(types.TEXT_DOCUMENT_CODE_ACTION, asked) or ()}

    def execute(self, command, *arguments):
        """Run a command by its name, or the one that a lens or an action carries."""
        if isinstance(command, types.CodeAction):
            command = command.command
        if isinstance(command, types.Command):
            command, arguments = command.command, command.arguments
        asked = types.ExecuteCommandParams(command, list(arguments))
        return self._ask(types.WORKSPACE_EXECUTE_COMMAND, asked)

    def request(self, method, **params):
        return _plain(self._ask(method, params))

    def overview(self):
        return self.request("mnema/overview")["projects"]

    @property
    def messages(self):
        return [message.message for message in self.client.messages]

    @property
    def last_opened(self):
        """The file that the server last had the editor open."""
        return Path(to_fs_path(self.client.shown_documents[-1].uri))

    def _ask(self, method, params):
        async def ask():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(ask())

    def _uri(self, file):
        return file if ":" in str(file)[:12] else (self.folders[0] / file).as_uri()

    def _named(self, file):
        return types.TextDocumentIdentifier(self._uri(file))

    def _features(self, can_ask):
        def published(params):
            self.client.diagnostics[params.uri] = params.diagnostics
            self._published[params.uri] = params.version

        def choose(params):
            self.asked.append([params.message, *(action.title for action in params.actions)])
            wanted = self.answers.pop(0)
            return next((one for one in params.actions if wanted and wanted in one.title), None)

        def changed(params):
            self.changes += 1

        def refresh_lenses(params):
            self.lens_refreshes += 1

        return {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: published,
            types.WORKSPACE_CODE_LENS_REFRESH: refresh_lenses,
            "mnema/changed": changed,
            **({types.WINDOW_SHOW_MESSAGE_REQUEST: choose} if can_ask else {}),
        }

    async def _start(self, encoding, options, env):
        await self.client.start_io(str(SCRIPTS / "mnema"), "lsp", env=env)
        capabilities = copy.deepcopy(_capabilities())
        capabilities.general.position_encodings = [encoding]
        capabilities.workspace.code_lens = types.CodeLensWorkspaceClientCapabilities(True)
        folders = [folder_of(path) for path in self.folders]
        await self.client.initialize_session(
            types.InitializeParams(
                capabilities, initialization_options=options, workspace_folders=folders
            )
        )


def folder_of(path):
    return types.WorkspaceFolder(path.as_uri(), path.name)


def span(start, end):
    return types.Range(types.Position(*start), types.Position(*end))


def marks(diagnostics):
    """Each diagnostic as its code, its severity, and its start and end."""
    return [
        (
            one.code,
            types.DiagnosticSeverity(one.severity).name,
            (one.range.start.line, one.range.start.character),
            (one.range.end.line, one.range.end.character),
        )
        for one in diagnostics
    ]


def _plain(value):
    """pygls gives an unknown result as named tuples."""
    if hasattr(value, "_asdict"):
        return {name: _plain(inner) for name, inner in value._asdict().items()}
    return [_plain(inner) for inner in value] if isinstance(value, list) else value
