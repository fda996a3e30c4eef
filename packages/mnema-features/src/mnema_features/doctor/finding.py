from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """`about` is "record", "machine" or a host's name."""

    about: str
    check: str
    level: Literal["ok", "warn", "fail"]
    message: str
    fix: str = ""
