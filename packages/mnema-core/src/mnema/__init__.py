"""mnema: the memory and decision record for coding agents.

The public names are those in `__all__` here and in `mnema.plugin`, `mnema.testing` and,
provisionally, `mnema.sdk`.
"""

import os
from typing import TYPE_CHECKING

from mnema.errors import MnemaError

if TYPE_CHECKING:
    from mnema.library import Entry, Judgement, Record, Rule, Verification

__all__ = [
    "Entry",
    "Judgement",
    "MnemaError",
    "Record",
    "Rule",
    "Verification",
    "__version__",
    "open",
]

__version__ = "0.2.0"


def open(path: str | os.PathLike[str] = ".", *, agent: str | None = None) -> "Record":
    """The record of the project at or above `path`. With `agent`, its acts are that agent's."""
    from mnema.library import Record

    return Record(path, agent=agent)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The hook imports this package too, and must not pay for attrs.
        if name not in __all__:
            raise AttributeError(f"module 'mnema' has no attribute {name!r}")
        from mnema import library

        return getattr(library, name)
