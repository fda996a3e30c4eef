"""Text that is not a secret, and still should not travel: private names and network addresses."""

import re
import unicodedata
from collections.abc import Iterator

from mnema import files, places
from mnema.decode import decode
from mnema.model.words import HUMP

IPV4 = r"(?<![\w.])(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})(?![\w]|\.\w|[-+][A-Za-z])"
IPV6 = (
    r"(?<![\w:.])(?:[23][0-9a-f]{3}|f[cd][0-9a-f]{2}|fe80):[0-9a-f]{0,4}:[0-9a-f:]{0,30}(?![\w:])"
)
EXAMPLE_NETWORKS = ((192, 0, 2), (198, 51, 100), (203, 0, 113))
# The same on every machine, so they name none: the Android emulators' and Docker's way to the
# host, Kubernetes' services, the clouds' metadata services, and the private ranges themselves.
ALIASES = (
    "10.0.2.2 10.0.2.3 10.0.2.15 10.0.3.2 172.17.0.1 192.168.65.2 192.168.65.254 192.168.49.2 "
    "10.96.0.1 10.96.0.10 169.254.169.254 169.254.170.2 10.0.0.0 172.16.0.0 192.168.0.0"
)
VERSION_PREFIX = r"(?:==|>=|<=|~=|\^|\b(?:version|ver\.?|release|build|v) ?:?)\s*$"
VERSION_WORDS = r"\b(?:version|releas|upgrad|downgrad|bump|pin|patch|updat|install|requir)\w*"
VERSION_SUFFIX = r"\+| (?:driver|sdk|jar|package|or (?:later|newer|higher))\b"
ADDRESS_PREFIX = (
    r"(?://|@|\b(?:at|on|ip|host|server|address|dns|ssh|ping|curl|via|connect to)\b[ :=]*(?:is )?)$"
)
EMAIL = r"(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,}"


def names_file() -> str:
    return places.home("private-names.txt")


def names() -> list[str]:
    """The names that this person has listed as private."""
    data = files.read(names_file())
    # Decoding imports a library, which a hook should not wait for when there is no list.
    lines = decode(data, names_file(), guess=True).splitlines() if data else []
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


def names_any(text: str, private: list[str]) -> bool:
    """Whether a private name is in the text, whatever its case, accents or word breaks."""
    plain = _normalised(text) + _normalised(re.sub(HUMP, " ", text))
    for name in filter(str.strip, map(_normalised, private)):
        joined = f" {name.replace(' ', '')} "
        if (name if name.isascii() else name.strip()) in plain or joined in plain:
            return True
    return False


def has_address(text: str) -> bool:
    """Whether the text holds an IP address, examples, aliases and version numbers aside."""
    return any(_real_ipv4(text)) or (text.count(":") > 1 and any(_real_ipv6(text.lower())))


def has_email(text: str) -> bool:
    return "@" in text and bool(re.search(EMAIL, text))


def _normalised(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).casefold()
    if not letters.isascii():
        marks = ("Mn", "Cf")
        letters = "".join(char for char in letters if unicodedata.category(char) not in marks)
    return " {} ".format(" ".join(re.findall(r"[^\W_]+", letters)))


def _real_ipv4(text: str) -> Iterator[bool]:
    for match in re.finditer(IPV4, text, re.ASCII) if text.count(".") > 2 else ():
        parts = tuple(map(int, match.groups()))
        before = text[max(0, match.start() - 40) : match.start()].lower()
        reserved = parts[0] in (0, 127) or parts[0] >= 224 or parts[:3] in EXAMPLE_NETWORKS
        names_nothing = max(parts) > 255 or reserved or match[0] in ALIASES.split()
        if names_nothing or re.search(VERSION_PREFIX, before):
            continue
        after = text[match.end() : match.end() + 20].lower()
        port = re.match(r"[:/]\d", after)
        if port or re.search(ADDRESS_PREFIX, before) or parts[:2] == (192, 168):
            yield True
        elif parts[3] and not (re.search(VERSION_WORDS, before) or re.match(VERSION_SUFFIX, after)):
            # With nothing else to go by, a small first number is a major version.
            yield parts[0] >= 10 or (parts[0] == parts[1] and parts[2] == parts[3])


def _real_ipv6(text: str) -> Iterator[bool]:
    for match in re.finditer(IPV6, text):
        import ipaddress

        try:
            address = ipaddress.IPv6Address(match[0])
        except ValueError:
            continue
        yield not address.exploded.startswith(("2001:0db8", "3fff:0")) and any(address.packed[2:])
