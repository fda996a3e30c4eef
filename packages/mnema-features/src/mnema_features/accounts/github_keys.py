"""Fetches the public SSH keys of a GitHub account, within limits of time and size."""

import re
from urllib.parse import urlsplit

from mnema.sdk import MnemaError, environment, errors, web
from mnema_features.accounts.openssh import PublicKey

VARIABLE, DEFAULT = "MNEMA_GITHUB_URL", "https://github.com"
# Nothing that could leave the account's own place in an address. Managed accounts have a `_`.
ACCOUNT = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
LOOPBACK = ("127.0.0.1", "::1", "localhost")
MAX_KIB = 256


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
    try:
        return parse(web.fetch(address, kib=MAX_KIB))
    except errors.NotFoundError as error:
        raise MnemaError(f"{error}, so there is no such account") from None
    except ValueError:
        raise MnemaError(f"{address} is not a list of keys") from None


def parse(body: bytes) -> set[PublicKey]:
    """The keys in an answer. Raises ValueError if it holds anything else."""
    rows = filter(None, (row.split() for row in body.decode().splitlines()))
    return {PublicKey.parse(type, encoded) for type, encoded, *_ in rows}
