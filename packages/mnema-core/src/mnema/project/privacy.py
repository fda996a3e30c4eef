"""Text that is not a secret, and still should not travel: private names and network addresses."""

import re
import unicodedata
from collections.abc import Iterator

from mnema import files, places
from mnema.decode import decode
from mnema.model.words import HUMP

FOUR = r"(?<![\w.])(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})(?![\w]|\.\w|[-+][A-Za-z])"
SIX = r"(?<![\w:.])(?:[23][0-9a-f]{3}|f[cd][0-9a-f]{2}|fe80):[0-9a-f]{0,4}:[0-9a-f:]{0,30}(?![\w:])"
DOCUMENTATION = ((192, 0, 2), (198, 51, 100), (203, 0, 113))
VERSION_MARK = r"(?:==|>=|<=|~=|\^|\b(?:version|ver\.?|release|build|v) ?:?)\s*$"
VERSION_TALK = r"\b(?:version|releas|upgrad|downgrad|bump|pin|patch|updat|install|requir)\w*"
VERSIONED = r"\+| (?:driver|sdk|jar|package|or (?:later|newer|higher))\b"
ADDRESS_TALK = (
    r"(?://|@|\b(?:at|on|ip|host|server|address|dns|ssh|ping|curl|via|connect to)\b[ :=]*(?:is )?)$"
)
EMAIL = r"(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,}"


def names_file() -> str:
    return places.home("private-names.txt")


def names() -> list[str]:
    lines = decode(files.read(names_file()) or b"", names_file(), guess=True).splitlines()
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


def names_any(said: str, private: list[str]) -> bool:
    """As whole words, whatever their case, accents and separators, and in camelCase."""
    plain = _plain(said) + _plain(re.sub(HUMP, " ", said))
    for name in filter(str.strip, map(_plain, private)):
        joined = f" {name.replace(' ', '')} "
        if (name if name.isascii() else name.strip()) in plain or joined in plain:
            return True
    return False


def has_address(said: str) -> bool:
    return any(_live_four(said)) or (said.count(":") > 1 and any(_live_six(said.lower())))


def has_email(said: str) -> bool:
    return "@" in said and bool(re.search(EMAIL, said))


def _plain(said: str) -> str:
    letters = unicodedata.normalize("NFKD", said).casefold()
    if not letters.isascii():
        letters = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", letters)))


def _live_four(said: str) -> Iterator[bool]:
    for match in re.finditer(FOUR, said, re.ASCII) if said.count(".") > 2 else ():
        parts = tuple(map(int, match.groups()))
        lead = said[max(0, match.start() - 40) : match.start()].lower()
        reserved = parts[0] in (0, 127) or parts[0] >= 224 or parts[:3] in DOCUMENTATION
        if max(parts) > 255 or reserved or re.search(VERSION_MARK, lead):
            continue
        rest = said[match.end() : match.end() + 20].lower()
        port = re.match(r"[:/]\d", rest)
        if port or re.search(ADDRESS_TALK, lead) or parts[:2] == (192, 168):
            yield True
        elif parts[3] and not re.search(VERSION_TALK, lead) and not re.match(VERSIONED, rest):
            # With nothing else to go by, a small first number is a major version.
            yield parts[0] >= 10 or (parts[0] == parts[1] and parts[2] == parts[3])


def _live_six(said: str) -> Iterator[bool]:
    for match in re.finditer(SIX, said):
        import ipaddress

        try:
            address = ipaddress.IPv6Address(match[0])
        except ValueError:
            continue
        yield not address.exploded.startswith(("2001:0db8", "3fff:0")) and any(address.packed[2:])
