"""One HTTP request, limited in time and size. Only a command that a person asked for makes one."""

import threading
from concurrent.futures import Future
from http.client import HTTPException
from typing import Any
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urlsplit

from mnema import text
from mnema.errors import MnemaError, NotFoundError

TIMEOUT_SECONDS = 10.0
MAX_REPLY = 64 << 10


class _SameOrigin(request.HTTPRedirectHandler):
    def redirect_request(self, asked: request.Request, *reply: Any) -> Any:  # type: ignore[override]
        stays = urlsplit(reply[-1])[:2] == urlsplit(asked.full_url)[:2]
        return super().redirect_request(asked, *reply) if stays else None


def fetch(url: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
    """The reply to a GET or, with a `body`, a POST. No redirect to another host is followed.

    Raises NotFoundError for a 404, and MnemaError for any other failure.
    """
    if not url.startswith(("https://", "http://")):
        raise MnemaError(f"{url!r} is no web address; it must begin with https://")
    reply: Future[bytes] = Future()

    def ask() -> None:
        try:
            asked = request.Request(url, body, {"User-Agent": "mnema", **(headers or {})})
            with request.build_opener(_SameOrigin).open(asked, timeout=TIMEOUT_SECONDS) as opened:
                reply.set_result(opened.read(MAX_REPLY + 1))
        except Exception as error:
            reply.set_exception(error)

    # A socket's timeout begins again with each byte, and does not cover looking a name up.
    threading.Thread(target=ask, daemon=True).start()
    try:
        data = reply.result(TIMEOUT_SECONDS)
    except HTTPError as error:
        error.close()
        kind = NotFoundError if error.code == 404 else MnemaError
        raise kind(f"{url} answered with HTTP status {error.code}") from None
    except TimeoutError:
        raise MnemaError(f"{url} did not answer in {TIMEOUT_SECONDS:g} s") from None
    except (OSError, HTTPException, ValueError) as error:
        why = text.line(str(getattr(error, "reason", error)), 200)
        raise MnemaError(f"{url} cannot be reached: {why}") from None
    if len(data) > MAX_REPLY:
        raise MnemaError(f"{url} answered with more than the limit of {MAX_REPLY >> 10} KiB")
    return data
