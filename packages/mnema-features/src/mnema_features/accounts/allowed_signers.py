"""Splits an allowed-signers file into its lines. What a line allows is for ssh-keygen to say."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from mnema.sdk import MnemaError, decode, errors
from mnema_features.accounts.openssh import NAMESPACE, PublicKey

MAX_BYTES = 1 << 20
KEY_TYPE = r"(?:sk-)?(?:ssh|ecdsa)-\S+"
# Principals, perhaps options, the key's type, the key, and perhaps a comment.
LINE = rf'("[^"]+"|[^\s"]+)\s+(?:((?:"[^"]*"|[^\s"])++)\s+)??({KEY_TYPE})\s+(\S+)(?:\s.*)?'
SHAPE = "write a name or address, any options, and then the public key, all on one line"


class Line(NamedTuple):
    """A line that lists a key. `where` is its file and number."""

    where: str
    principals: str
    options: str
    key: PublicKey

    def __str__(self) -> str:
        return " ".join(filter(None, (self.principals, self.options, str(self.key))))

    @property
    def is_authority(self) -> bool:
        return "cert-authority" in self.options.lower().split(",")

    @property
    def other_namespaces(self) -> str | None:
        """The namespaces that the line is limited to, if mnema's is plainly not among them."""
        found = re.search(r'(?:^|,)namespaces="([^"]*)"', self.options, re.IGNORECASE)
        if not found or any(fnmatchcase(NAMESPACE, one) for one in found[1].split(",")):
            return None
        return found[1]


class AllowedSigners(NamedTuple):
    """The file `name`. `problems` says why each of its other lines is passed over."""

    name: str
    lines: list[Line]
    problems: list[str]


def read(path: str) -> AllowedSigners:
    """The file at a path. Raises MnemaError if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return parse(file.read(MAX_BYTES + 1), path)
    except OSError as error:
        raise MnemaError(f"cannot read {path}: {error.strerror}; check the path") from None


def parse(data: bytes, name: str) -> AllowedSigners:
    """A file's bytes as lines. Raises MnemaError if they are too many, or are not text."""
    if len(data) > MAX_BYTES:
        raise errors.LimitError(f"{name} is over the limit of 1 MiB; shorten it")
    found = AllowedSigners(name, [], [])
    for number, row in enumerate(decode.decode(data, name, guess=True).split("\n"), 1):
        # Joining two files with `cat` leaves a byte order mark in the middle.
        row, where = row.removeprefix("\ufeff").strip(), f"{name}:{number}"
        if row and not row.startswith("#"):
            try:
                found.lines.append(_line(where, row))
            except ValueError as error:
                found.problems.append(f"{where} is passed over, since {error}; {SHAPE}")
    return found


def _line(where: str, row: str) -> Line:
    if not (parts := re.fullmatch(LINE, row)):
        is_bare = re.match(rf"{KEY_TYPE}\s+AAAA", row)
        raise ValueError("no name comes before its key" if is_bare else "it lists no key")
    try:
        return Line(where, parts[1], parts[2] or "", PublicKey.parse(parts[3], parts[4]))
    except ValueError:
        raise ValueError("its key is damaged") from None
