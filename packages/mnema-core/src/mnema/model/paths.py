"""Path addresses: which paths a rule's target covers.

A target that holds `*` is a glob: `*` stays within a segment, and a segment `**` spans any number.
Every other character is literal.
"""

import os

Segments = tuple[str, ...]


def segments(path: str, root: str) -> Segments | None:
    """A path as NFC segments from the project root, resolved as text. None if it is outside."""
    path, root = nfc(path).replace(os.sep, "/"), nfc(root).replace(os.sep, "/")
    if not os.path.isabs(path):
        if ".." not in path:
            return split(path)
        path = f"{root}/{path}"
    whole, base = split(path), split(root)
    return whole[len(base) :] if whole[: len(base)] == base else None


def split(path: str) -> Segments:
    """A path's segments, with `.` and `..` resolved as text."""
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return tuple(parts)


def spell(parts: Segments) -> str:
    return "/".join(parts) or "."


def covers(address: Segments, path: Segments, fold_case: bool = False) -> bool:
    """Whether `path` matches the address, or lies under something that does."""
    return len(address) in _reached(address, path, fold_case)


def may_hold(folder: Segments, address: Segments, fold_case: bool = False) -> bool:
    """Whether something under `folder` could be covered by the address."""
    return bool(_reached(address, folder, fold_case))


def key(target: str) -> str | None:
    """What the index files an address under: its literal start. None if only the root can tell."""
    parts = target.split("/")
    if os.path.isabs(target) or ".." in parts:
        return None
    return spell(_casefolded(stem(split(target))))


def keys(path: Segments) -> list[str]:
    """The keys of every address that could cover a path."""
    folded = _casefolded(path)
    return [spell(folded[:length]) for length in range(len(folded) + 1)]


def stem(address: Segments) -> Segments:
    """The segments before the first that is a glob."""
    return address[: next((at for at, part in enumerate(address) if "*" in part), len(address))]


def nfc(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def _reached(address: Segments, path: Segments, fold_case: bool) -> set[int]:
    """How many of the address's segments may have been used up once the path has been."""
    if fold_case:
        address, path = _casefolded(address), _casefolded(path)
    reached = _past_double_stars({0}, address)
    for name in path:
        if not reached or len(address) in reached:
            break
        moved = {
            at if address[at] == "**" else at + 1 for at in reached if _matches(address[at], name)
        }
        reached = _past_double_stars(moved, address)
    return reached


def _past_double_stars(reached: set[int], address: Segments) -> set[int]:
    for at, part in enumerate(address):
        if part == "**" and at in reached:
            reached.add(at + 1)
    return reached


def _matches(pattern: str, name: str) -> bool:
    if "*" not in pattern:
        return pattern == name
    first, *middle, last = pattern.split("*")
    at, end = len(first), len(name) - len(last)
    if at > end or not name.startswith(first) or not name.endswith(last):
        return False
    for piece in middle:
        if (at := name.find(piece, at, end)) < 0:
            return False
        at += len(piece)
    return True


def _casefolded(parts: Segments) -> Segments:
    return tuple(part.casefold() for part in parts)
