"""Remembers how to undo an install, so that an untouched file comes back byte for byte."""

import json
import os
from collections.abc import Sequence
from difflib import SequenceMatcher
from hashlib import sha256

from mnema.sdk import files, launcher, places
from mnema_features.hosts.file_edit import FileEdit


def save(host: str, change: FileEdit) -> None:
    """Save a receipt from which `redeem` can undo the change.

    Only the lines that were replaced are kept, since a settings file can hold secrets.
    """
    # A file that already held entries of ours is not one to go back to.
    if b"mnema" in (change.before or b"") and os.path.exists(_receipt_path(host, change.path)):
        return
    old, new = _lines(change.before), _lines(change.after)
    steps = SequenceMatcher(None, new, old).get_opcodes()
    undo = [(start, end, old[low:high]) for tag, start, end, low, high in steps if tag != "equal"]
    receipt = {
        "digest": sha256(change.after or b"").hexdigest(),
        "existed": change.before is not None,
        "undo": undo,
    }
    files.write(_receipt_path(host, change.path), json.dumps(receipt).encode(), mode=0o600)


def redeem(host: str, change: FileEdit, gone: Sequence[str]) -> FileEdit:
    """Use up a receipt: the change back to the original bytes if it fits, or else `change`.

    An entry that hosts share has the receipt of the first to install it, which may be `gone` since.
    """
    paths = [_receipt_path(name, change.path) for name in (host, *gone)]
    path = next(filter(os.path.exists, paths), paths[0])
    try:
        receipt = json.loads(files.read(path) or b"")
    except ValueError:
        return change
    files.remove(path)
    if receipt["digest"] != sha256(change.before or b"").hexdigest():
        return change
    lines = _lines(change.before)
    for start, end, old in reversed(receipt["undo"]):
        lines[start:end] = old
    original = "".join(lines).encode("latin-1") if receipt["existed"] else None
    our_hook = f"{launcher.HOOK} {host}".encode()
    return change if our_hook in (original or b"") else change._replace(after=original)


def _lines(data: bytes | None) -> list[str]:
    return [line.decode("latin-1") for line in (data or b"").splitlines(keepends=True)]


def _receipt_path(host: str, file: str) -> str:
    return places.home("installs", f"{host}.{files.slug(file)}")
