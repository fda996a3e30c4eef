"""Marks the signed files as generated, so that GitHub and GitLab fold them in a diff."""

import os

from mnema.sdk import files

NAME = ".gitattributes"
# Every upgrade adds these very lines at the same place, which git merges without a conflict.
LINES = [f"/{folder}/** linguist-generated gitlab-generated" for folder in ("keys", "tails")]


def marked(held: bytes) -> bytes:
    """An attributes file with the marks. One that has any word on the matter is left as it is."""
    if b"-generated" in held:
        return held
    newline = b"\r\n" if b"\r\n" in held else b"\n"
    gap = newline if held and not held.endswith(b"\n") else b""
    return held + gap + b"".join(line.encode() + newline for line in LINES)


def mark(tree: str) -> None:
    """Add the marks to a public tree that an older release began."""
    path = os.path.join(tree, NAME)
    held = None if os.path.islink(path) else files.read(path)
    if held is not None and marked(held) != held:
        files.replace(path, marked(held))
