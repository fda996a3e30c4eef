"""Asks OpenTimestamps calendars for proofs, and a block explorer for headers."""

import re
from collections.abc import Collection
from urllib.parse import urlsplit

from mnema.sdk import MnemaError, web
from mnema_witness import bitcoin, ots

PUBLIC_CALENDARS = (
    "https://a.pool.opentimestamps.org",
    "https://b.pool.opentimestamps.org",
    "https://a.pool.eternitywall.com",
    "https://ots.btc.catallaxy.com",
)
PUBLIC_EXPLORER = "https://blockstream.info/api"
PUBLIC_HOST = re.compile(r"([a-z0-9-]+\.)*(opentimestamps\.org|eternitywall\.com|catallaxy\.com)")
HEADERS = {"Accept": "application/vnd.opentimestamps.v1"}


def submit(calendar: str, message: bytes) -> ots.Proof:
    """Give a calendar a message, and return its promise. Raises MnemaError if it makes none."""
    reply = _read(calendar, web.fetch(f"{calendar.rstrip('/')}/digest", message, HEADERS), message)
    if not any(ots.promises(reply)):
        raise MnemaError(f"{calendar}: its reply promises nothing")
    return reply


def kept_promise(calendar: str, message: bytes) -> ots.Proof:
    """The way from a message to a block. Raises NotFoundError while the calendar has none."""
    url = f"{calendar.rstrip('/')}/timestamp/{message.hex()}"
    return _read(calendar, web.fetch(url, headers=HEADERS), message)


def may_ask(calendar: str, named: Collection[str]) -> bool:
    """Whether a calendar that a proof names may be asked. Anyone could have committed the proof."""
    if calendar.rstrip("/") in (url.rstrip("/") for url in named):
        return True
    parts = urlsplit(calendar)
    return parts.scheme == "https" and bool(PUBLIC_HOST.fullmatch(parts.netloc))


def header(explorer: str, height: int) -> bitcoin.Header:
    """The header of the block at a height, from an explorer with Esplora's API."""
    base = explorer.rstrip("/")
    block = _hex(f"{base}/block-height/{height}", "[0-9a-f]{64}")
    found = bitcoin.Header(bytes.fromhex(_hex(f"{base}/block/{block}/header", bitcoin.HEADER_HEX)))
    if found.block_hash != block:
        raise MnemaError(f"{explorer} gave another block's header for block {height}")
    return found


def _hex(url: str, pattern: str) -> str:
    reply = web.fetch(url).decode("latin-1").strip()
    if not re.fullmatch(pattern, reply):
        raise MnemaError(f"{url} did not answer as a block explorer does")
    return reply


def _read(calendar: str, reply: bytes, message: bytes) -> ots.Proof:
    try:
        return ots.read_reply(reply, message)
    except MnemaError as error:
        raise MnemaError(f"{calendar}: {error}") from None
