"""One HTTP request, limited in time and size. Only a command that was asked to makes one."""

import threading
from concurrent.futures import Future
from http.client import HTTPException
from urllib import request
from urllib.error import HTTPError

from mnema import text
from mnema.errors import MnemaError, NotFoundError

TIMEOUT_SECONDS = 10.0


class UnreachableError(MnemaError):
    """The server gave no answer, so it would give none to another request."""


class _NoRedirects(request.HTTPRedirectHandler):
    def redirect_request(self, *args: object, **options: object) -> None:
        return None


def fetch(
    url: str, body: bytes | None = None, headers: dict[str, str] | None = None, kib: int = 64
) -> bytes:
    """The reply, of at most `kib` KiB, to a GET or a POST of `body`. It follows no redirect.

    Raises NotFoundError for a 404, UnreachableError for no answer, and otherwise MnemaError.
    """
    if not url.startswith(("https://", "http://")):
        raise MnemaError(f"{url!r} is no web address; it must begin with https://")
    reply = Future[bytes]()

    def ask() -> None:
        try:
            asked = request.Request(url, body, {"User-Agent": "mnema", **(headers or {})})
            with request.build_opener(_NoRedirects).open(asked, timeout=TIMEOUT_SECONDS) as opened:
                if len(data := opened.read((kib << 10) + 1)) > kib << 10:
                    raise MnemaError(f"{url} answered with more than the limit of {kib} KiB")
                if opened.length:
                    raise HTTPException("the answer is cut short")
            reply.set_result(data)
        except Exception as error:
            reply.set_exception(error)

    # A socket's timeout begins again with each byte, and does not cover looking a name up.
    threading.Thread(target=ask, daemon=True).start()
    try:
        return reply.result(TIMEOUT_SECONDS)
    except HTTPError as error:
        error.close()
        kind = NotFoundError if error.code == 404 else MnemaError
        moved = ", a redirect, which is not followed" if error.code // 100 == 3 else ""
        raise kind(f"{url} answered HTTP {error.code}{moved}") from None
    except TimeoutError:
        raise UnreachableError(f"{url} did not answer in {TIMEOUT_SECONDS:g} s") from None
    except (OSError, HTTPException, ValueError) as error:
        why = text.line(str(getattr(error, "reason", error)), 200)
        raise UnreachableError(f"{url} could not be read: {why}") from None
