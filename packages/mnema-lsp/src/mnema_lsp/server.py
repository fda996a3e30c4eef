"""The server's state: the open documents, and the threads that read the record.

The thread that talks to the editor never reads the record, so typing never waits for it.
"""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from mnema import __version__
from mnema.sdk import Actor, Project, Registry, text
from mnema_lsp import diagnostics, locating, overview, pages
from mnema_lsp.baselines import Baselines
from mnema_lsp.diagnostics import Finding
from mnema_lsp.documents import Document, split
from mnema_lsp.locating import Place
from mnema_lsp.watching import Watcher

Result = TypeVar("Result")

LOOK_EVERY_SECONDS, WAIT_AT_EXIT_SECONDS = 1.0, 3.0
# Several, so that a file which is slow to judge holds up no other.
DOCUMENT_THREADS = 4
REQUEST_FAILED = types.LSPErrorCodes.RequestFailed.value


class OwnDocumentsProtocol(LanguageServerProtocol):
    """Keeps the documents in the server, and not in pygls, which counts lines otherwise."""

    _server: "Server"

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        opened, encoding = params.text_document, self.workspace.position_encoding
        units = types.PositionEncodingKind(encoding or "utf-16").value
        self._server.update_document(
            Document(opened.uri, split(opened.text), opened.version, units)
        )

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self._server.documents.get(params.text_document.uri):
            changed = document.changed(params.content_changes, params.text_document.version)
            self._server.update_document(changed)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._server.close_document(params.text_document.uri)


class Server(LanguageServer):
    """Serves every project that one editor has open."""

    def __init__(self, registry: Registry) -> None:
        super().__init__("mnema", __version__, protocol_cls=OwnDocumentsProtocol)
        self.registry, self.watcher = registry, Watcher(registry)
        self.documents: dict[str, Document] = {}
        self.findings: dict[str, list[Finding]] = {}
        # False for an editor that has dialogs and views of its own.
        self.shows_messages = True
        self.was_shut_down = False
        self._baselines = Baselines()
        self._judging: dict[str, asyncio.Task[None]] = {}
        self._outdated: set[str] = set()
        self._watching: asyncio.Task[None] | None = None
        # Apart, so that no slow look at a whole record holds up a document.
        self._document_threads = ThreadPoolExecutor(DOCUMENT_THREADS)
        self._record_thread = ThreadPoolExecutor(1)

    def actor(self) -> Actor:
        """The person, or else the agent from whose shell the editor was started."""
        agent = self.registry.shell_agent()
        return Actor(agent, self.registry.run_of(agent))

    def update_document(self, document: Document) -> None:
        """Take a document's latest version, and have it judged."""
        self.documents[uri := document.uri] = document
        self._outdated.add(uri)
        if uri not in self._judging:
            self._judging[uri] = asyncio.create_task(self._judge_until_current(uri))

    def close_document(self, uri: str) -> None:
        self.documents.pop(uri, None)
        self._baselines.forget(uri)
        if self.findings.pop(uri, None):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def about_document(
        self, uri: str, job: Callable[[Project, Place, Document], Result]
    ) -> Result | None:
        """Run a job on an open document. None if that is outside a project."""
        document, folders = self.documents.get(uri), self._folders()

        def run() -> Result | None:
            if not (document and (place := locating.place_of(uri, folders))):
                return None
            with Project(place.root, self.registry) as project:
                return job(project, place, document)

        return await asyncio.wrap_future(self._document_threads.submit(run))

    async def about_project(self, root: str, job: Callable[[Project], Result]) -> Result:
        """Run a job on the project at or above a folder."""

        def run() -> Result:
            with Project.find(root, self.registry) as project:
                return job(project if project.exists else project.require())

        return await self._on_record_thread(run)

    async def roots(self, search: bool = True) -> list[str]:
        """The roots of the open documents' projects and, with `search`, of the workspace's."""
        folders, uris = self._folders(), list(self.documents)
        return await self._on_record_thread(lambda: self.watcher.roots(folders, uris, search))

    def let_writes_finish(self) -> None:
        """Wait a little for an act that is being recorded."""
        wait([self._record_thread.submit(lambda: None)], WAIT_AT_EXIT_SECONDS)

    def watch(self) -> None:
        """Follow the records from now on."""
        self._watching = asyncio.create_task(self._watch())

    async def follow_changes(self) -> None:
        """If a record has changed, bring all that the editor shows up to date."""
        # Only a side bar shows a project that has no open document.
        roots = await self.roots(search=not self.shows_messages)
        if not await self._on_record_thread(lambda: self.watcher.has_changed(roots)):
            return
        for document in list(self.documents.values()):
            self.update_document(document)
        self._refresh_lenses()
        if not self.shows_messages:
            self.protocol.notify("mnema/changed")

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log a fault. A refusal has already gone to the editor, as a request's answer."""
        if not (isinstance(error, JsonRpcException) and error.code == REQUEST_FAILED):
            print(f"mnema: {text.fault(error)}", file=sys.stderr, flush=True)

    async def _watch(self) -> None:
        while True:
            try:
                await self.follow_changes()
            except Exception as error:
                self.report_server_error(error, None)
            await asyncio.sleep(LOOK_EVERY_SECONDS)

    def _folders(self) -> list[str]:
        given = [folder.uri for folder in self.workspace.folders.values()]
        return list(filter(None, map(to_fs_path, given or [self.workspace.root_uri or ""])))

    def _refresh_lenses(self) -> None:
        workspace = self.client_capabilities.workspace
        if workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self.workspace_code_lens_refresh(None)

    async def _on_record_thread(self, job: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self._record_thread.submit(job))

    async def _judge_until_current(self, uri: str) -> None:
        """Judge a document's latest version. Those typed in the meantime are passed over."""
        while uri in self._outdated and (document := self.documents.get(uri)):
            self._outdated.remove(uri)
            try:
                found = await self.about_document(uri, self._findings)
            except Exception as error:
                said = f"This file could not be judged: {text.fault(error)}"
                found = [diagnostics.notice(said, types.DiagnosticSeverity.Warning)]
            if self.documents.get(uri) is document:
                self._publish(document, found)
        self._outdated.discard(uri)
        del self._judging[uri]

    def _findings(self, project: Project, place: Place, document: Document) -> list[Finding]:
        if place.about and place.about.kind == "list":
            overview.write_list(project, place.about.path)
        elif place.about:
            pages.bring_up_to_date(project, to_fs_path(document.uri) or "")
        return diagnostics.findings(project, place, document, self._baselines)

    def _publish(self, document: Document, found: list[Finding] | None) -> None:
        """Show what was found. Outside a project, only take back what was shown before."""
        if found is not None or self.findings.get(document.uri):
            shown = [finding.diagnostic for finding in found or ()]
            params = types.PublishDiagnosticsParams(document.uri, shown, document.version)
            self.text_document_publish_diagnostics(params)
        self.findings[document.uri] = found or []
