"""When each hook last fired in a project: the mtime of an empty file."""

import os
from contextlib import suppress

from mnema import files, places


def note(root: str, host: str, moment: str) -> None:
    """Note that a moment has just fired."""
    with suppress(OSError):
        files.write(os.path.join(_folder(root, host), moment), b"", sync=False, mode=0o600)


def times(root: str, host: str) -> dict[str, float]:
    """Each moment that has fired, and when it last did."""
    folder = _folder(root, host)
    return {name: os.path.getmtime(os.path.join(folder, name)) for name in files.names(folder)}


def _folder(root: str, host: str) -> str:
    return places.state("fired", files.slug(root), files.slug(host))
