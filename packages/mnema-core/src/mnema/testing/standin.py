"""The loopback server that plays a model's part from a script."""

import json
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from mnema.testing.exchange import Dialect, Reply, Request, Response, Say

UNSCRIPTED = Say("Done.")


class StandIn:
    """Serves scripted replies at `url` while open, and keeps the requests.

    `scripts` maps a prompt to the replies for the conversation that it starts, so a subagent
    can have its own. Where a request holds several prompts, the one listed last wins. Anything
    unscripted is answered with a word that ends the turn.

    `intercept` sees each request first, while the host waits. A reply from it is sent in place
    of the script's, and that request is no part of any conversation.

    A fault while answering is raised when the `with` block ends.
    """

    def __init__(
        self,
        dialect: Dialect,
        scripts: Mapping[str, Sequence[Reply]],
        intercept: Callable[[Request], Reply | None] | None = None,
    ) -> None:
        self.requests: list[Request] = []
        self.conversations: dict[str, list[Request]] = {prompt: [] for prompt in scripts}
        self._dialect, self._intercept = dialect, intercept
        self._replies = {prompt: deque(replies) for prompt, replies in scripts.items()}
        self._faults: list[Exception] = []
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._server = _Server(self)
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.02,))
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._thread.join()
        self._server.server_close()
        if self._faults:
            raise ExceptionGroup("the stand-in could not answer", self._faults)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self._server.server_port}"

    def _answer(self, path: str, content: bytes) -> Response | HTTPStatus:
        try:
            request = self._dialect.read(path, json.loads(content))
            if request is None:
                return HTTPStatus.NOT_FOUND
            with self._lock:
                self.requests.append(request)
                return self._dialect.write(request, self._reply(request), len(self.requests))
        except Exception as fault:
            self._faults.append(fault)
            # Hosts retry a 5xx for minutes.
            return HTTPStatus.BAD_REQUEST

    def _reply(self, request: Request) -> Reply:
        if self._intercept and (reply := self._intercept(request)):
            return reply
        prompt = self._prompt(request)
        if prompt is None or request.aside:
            return UNSCRIPTED
        self.conversations[prompt].append(request)
        replies = self._replies[prompt]
        return replies.popleft() if replies else UNSCRIPTED

    def _prompt(self, request: Request) -> str | None:
        spoken = [prompt for prompt in self._replies if prompt in request.prompt]
        if spoken:
            return spoken[-1]
        # After a compaction, a host may keep the prompt only in the model's own summary.
        body = json.dumps(request.body)
        return next((prompt for prompt in self._replies if json.dumps(prompt)[1:-1] in body), None)


class _Server(ThreadingHTTPServer):
    def __init__(self, standin: StandIn) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.standin = standin


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_POST(self) -> None:
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.standin._answer(self.path, content)
        if isinstance(answer, HTTPStatus):
            self.send_error(answer)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", answer.content_type)
        self.send_header("Content-Length", str(len(answer.content)))
        self.end_headers()
        self.wfile.write(answer.content)

    def log_message(self, format: str, *args: object) -> None:
        pass
