"""Path addresses: which paths a rule's target covers.

A target that holds `*` is a glob: `*` stays within a segment, and a segment `**` spans any number.
Every other character is literal.
"""

import os
from collections.abc import Iterable, Iterator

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
    return bool(Addresses([address], fold_case).covering(path))


def is_match(address: Segments, path: Segments, fold_case: bool = False) -> bool:
    """Whether `path` itself matches the address, and does not merely lie under a match."""
    return covers((*address, "\0"), (*path, "\0"), fold_case)


def may_hold(folder: Segments, address: Segments, fold_case: bool = False) -> bool:
    """Whether something under `folder` could be covered by the address."""
    return Addresses([address], fold_case).may_hold(folder)


class Addresses:
    """Many addresses as one tree of segments, so that a path is matched against all in one pass."""

    def __init__(self, addresses: Iterable[Segments], fold_case: bool = False) -> None:
        self._fold_case, root = fold_case, _Node()
        for address in addresses:
            node = root
            for part in (*(_casefolded(address) if fold_case else address), "**"):
                node = node.child(part)
            node.addresses.append(address)
        self._folders: dict[Segments, list[_Node]] = {(): _past_double_stars([root])}

    def covering(self, path: Segments) -> list[Segments]:
        """The addresses that a path matches, or lies under a match of."""
        return [address for node in self._reached(path) for address in node.addresses]

    def may_hold(self, folder: Segments) -> bool:
        """Whether something under a folder could be covered."""
        return any(node.children or node.addresses for node in self._reached(folder))

    def _reached(self, path: Segments) -> list["_Node"]:
        folder = path[:-1]
        if folder not in self._folders:
            self._folders[folder] = self._walk(self._folders[()], folder)
        return self._walk(self._folders[folder], path[-1:])

    def _walk(self, nodes: list["_Node"], names: Segments) -> list["_Node"]:
        for name in _casefolded(names) if self._fold_case else names:
            nodes = _past_double_stars([after for node in nodes for after in node.step(name)])
        return nodes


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


class _Node:
    """One segment of some addresses. `addresses` are those that end here."""

    def __init__(self, segment: str = "") -> None:
        self.segment, self.longest_literal = segment, max(segment.split("*"), key=len)
        self.addresses: list[Segments] = []
        self.children: dict[str, _Node] = {}
        # The children that are globs: by the lengths of their literal ends, then by those ends.
        self.globs: dict[tuple[int, int], dict[str, list[_Node]]] = {}

    def child(self, segment: str) -> "_Node":
        if segment not in self.children:
            child = self.children[segment] = _Node(segment)
            if "*" in segment and segment != "**":
                first, *_, last = segment.split("*")
                by_ends = self.globs.setdefault((len(first), len(last)), {})
                by_ends.setdefault(first + last, []).append(child)
        return self.children[segment]

    def step(self, name: str) -> Iterator["_Node"]:
        """The nodes that one name of a path leads to."""
        if self.segment == "**":
            yield self
        if name in self.children:
            yield self.children[name]
        for (first, last), by_ends in self.globs.items():
            for glob in by_ends.get(name[:first] + name[len(name) - last :], ()):
                if glob.longest_literal in name and _matches(glob.segment, name):
                    yield glob


def _past_double_stars(nodes: list[_Node]) -> list[_Node]:
    for node in nodes:
        if "**" in node.children:
            nodes.append(node.children["**"])
    return list(dict.fromkeys(nodes))


def _matches(pattern: str, name: str) -> bool:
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
