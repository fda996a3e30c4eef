"""Fetches the public SSH keys of a GitHub account, within limits of time and size."""

import re
import threading
from concurrent.futures import Future
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, build_opener

from mnema.sdk import MnemaError, environment, text
from mnema_features.accounts.openssh import PublicKey

VARIABLE, DEFAULT = "MNEMA_GITHUB_URL", "https://github.com"
# Nothing that could leave the account's own place in an address. Managed accounts have a `_`.
ACCOUNT = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
LOOPBACK = ("127.0.0.1", "::1", "localhost")
SECONDS, MAX_BYTES = 10.0, 256 << 10


class UnreachableError(MnemaError):
    """The server gave no answer, so it would give none for another account."""


class NoRedirects(HTTPRedirectHandler):
    """A redirect would lead to a sign-in page, or to another account's keys."""

    def redirect_request(self, *args: object, **options: object) -> None:
        return None


def server() -> str:
    """The address of GitHub, or of the Enterprise Server that the variable names."""
    address = environment().variables.get(VARIABLE, "").strip().rstrip("/") or DEFAULT
    try:
        parts = urlsplit(address)
        is_safe = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)
        if is_safe and parts.hostname and parts.port != 0 and not re.search(r"[\s@?#]", address):
            return address
    except ValueError:
        pass
    raise MnemaError(f"{VARIABLE} is not a plain https address; set it as in {DEFAULT}")


def fetch(account: str) -> set[PublicKey]:
    """The keys that an account lists today. Raises MnemaError for any other answer."""
    if not re.fullmatch(ACCOUNT, account):
        raise MnemaError("that is not a name that GitHub gives, so it was not looked up")
    address = f"{server()}/{account}.keys"
    body = _get_in_time(address)
    if len(body) > MAX_BYTES:
        raise MnemaError(f"{address} is over the limit of 256 KiB")
    try:
        return parse(body)
    except ValueError:
        raise MnemaError(f"{address} is not a list of keys") from None


def parse(body: bytes) -> set[PublicKey]:
    """The keys in an answer. Raises ValueError if it holds anything else."""
    rows = filter(None, (row.split() for row in body.decode().splitlines()))
    return {PublicKey.parse(type, encoded) for type, encoded, *_ in rows}


def _get_in_time(address: str) -> bytes:
    """A socket's own timeout starts again with each byte, so a thread is waited for instead."""
    answer = Future[bytes]()

    def ask() -> None:
        try:
            with build_opener(NoRedirects).open(address, timeout=SECONDS) as reply:
                body = reply.read(MAX_BYTES + 1)
                if reply.length and len(body) <= MAX_BYTES:
                    raise HTTPException("the answer is cut short")
            answer.set_result(body)
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        return answer.result(SECONDS)
    except HTTPError as error:
        error.close()
        why = {404: ", so there is no such account"}.get(error.code, "")
        why = ", a redirect, which is not followed" if 300 <= error.code < 400 else why
        raise MnemaError(f"{address} answered HTTP {error.code}{why}") from None
    except TimeoutError:
        raise UnreachableError(f"{server()} did not answer in {SECONDS:g} s") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = text.line(str(getattr(error, "reason", error)), 100)
        raise UnreachableError(f"{server()} could not be read ({cause})") from None
