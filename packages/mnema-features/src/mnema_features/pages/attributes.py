"""Tells git about pages: it must not ignore them, and a forge should fold the signed files."""

import os

from mnema.sdk import files

NAME = ".gitattributes"
# Every upgrade adds these very lines at the same place, which git merges without a conflict.
LINES = [f"/{folder}/** linguist-generated gitlab-generated" for folder in ("keys", "tails")]
UNIGNORED = ["!/pages/", "!/pages/*.md"]


def marked(held: bytes) -> bytes:
    """An attributes file with the marks. One that has any word on the matter is left as it is."""
    return held if b"-generated" in held else _with_lines(held, LINES)


def unignoring(held: bytes) -> bytes:
    """An ignore file that keeps pages in git. One that has any word on them is left as it is."""
    return held if b"pages" in held else _with_lines(held, UNIGNORED)


UPGRADES = {NAME: marked, ".gitignore": unignoring}


def mark(tree: str) -> None:
    """Upgrade both files of a public tree that an older release began."""
    for name, upgraded in UPGRADES.items():
        path = os.path.join(tree, name)
        held = None if os.path.islink(path) else files.read(path)
        if held is not None and upgraded(held) != held:
            files.replace(path, upgraded(held))


def _with_lines(held: bytes, lines: list[str]) -> bytes:
    newline = b"\r\n" if b"\r\n" in held else b"\n"
    gap = newline if held and not held.endswith(b"\n") else b""
    return held + gap + b"".join(line.encode() + newline for line in lines)
