"""Path addresses: which paths a rule's target covers.

A target that holds `*` is a glob: `*` stays within a segment, and a segment `**` spans any number.
Every other character is literal.
"""

import os
from collections.abc import Iterable, Iterator

Segments = tuple[str, ...]

MAX_FOLDERS_KEPT = 2048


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
    if is_normal(path):
        return tuple(path.split("/"))
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return tuple(parts)


def is_normal(path: str) -> bool:
    """Whether a path is surely spelt as a project would spell it, on any system."""
    is_doubtful = "//" in (whole := f"/{path}/") or "./" in whole or "\\" in path or ":" in path
    return path.isascii() and not is_doubtful


def spell(parts: Segments) -> str:
    return "/".join(parts) or "."


def covers(address: Segments, path: Segments, fold_case: bool = False) -> bool:
    """Whether `path` matches the address, or lies under something that does."""
    return bool(Addresses([address], fold_case).covering(path))


def is_match(address: Segments, path: Segments, fold_case: bool = False) -> bool:
    """Whether `path` itself matches the address, and does not merely lie under a match."""
    return covers((*address, "\0"), (*path, "\0"), fold_case)


def may_cover(target: str, folded_path: str) -> bool:
    """A quick test that rules out most addresses, given as stored, for a case-folded path."""
    last = target.rpartition("/")[2].lower()
    return max(last.split("*"), key=len) in folded_path or not is_normal(target)


class Addresses:
    """Many addresses as one tree of segments, so that a path is matched against all in one pass.

    A branch of the tree is built when a path first reaches it.
    """

    def __init__(self, addresses: Iterable[Segments], fold_case: bool = False) -> None:
        self._fold_case, root = fold_case, _Node("", 0, [*addresses], fold_case)
        self._top = _past_double_stars([root])
        self._folders: dict[Segments, list[_Node]] = {}

    def covering(self, path: Segments) -> list[Segments]:
        """The addresses that a path matches, or lies under a match of."""
        return [address for node in self._reached(path) for address in node.addresses]

    def may_hold(self, folder: Segments) -> bool:
        """Whether something under a folder could be covered."""
        return any(node.beneath or node.addresses for node in self._reached(folder))

    def starting_with(self, folder: Segments) -> list[Segments]:
        """The addresses whose first segments are spelt as a folder's are."""
        node = self._top[0]
        for name in _casefolded(folder) if self._fold_case else folder:
            if name not in node.beneath:
                return []
            node = node.child(name)
        return [address for held in node.beneath.values() for address in held]

    def _reached(self, path: Segments) -> list["_Node"]:
        folder = path[:-1]
        if folder not in self._folders:
            if len(self._folders) >= MAX_FOLDERS_KEPT:
                self._folders.clear()
            self._folders[folder] = self._walk(self._top, folder)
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
    for at, part in enumerate(address):
        if "*" in part:
            return address[:at]
    return address


def nfc(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


class _Node:
    """A segment that some addresses share. Each address goes on with a `**`, and then ends.

    `addresses` are those that end here, and `beneath` the others, by their next segment.
    """

    def __init__(self, segment: str, depth: int, held: list[Segments], fold_case: bool) -> None:
        self.segment, self._depth, self._fold_case = segment, depth, fold_case
        self.addresses: list[Segments] = []
        self.beneath: dict[str, list[Segments]] = {}
        self._children: dict[str, _Node] = {}
        for address in held:
            if len(address) < depth:
                self.addresses.append(address)
            else:
                part = address[depth] if depth < len(address) else "**"
                self.beneath.setdefault(part.casefold() if fold_case else part, []).append(address)
        # The next segments that are globs, each with its longest literal piece: by the lengths of
        # their literal ends, then by those ends.
        self._globs: dict[tuple[int, int], dict[str, list[tuple[str, str]]]] = {}
        for glob in [part for part in self.beneath if "*" in part and part != "**"]:
            pieces = glob.split("*")
            by_ends = self._globs.setdefault((len(pieces[0]), len(pieces[-1])), {})
            by_ends.setdefault(pieces[0] + pieces[-1], []).append((glob, max(pieces, key=len)))

    def child(self, segment: str) -> "_Node":
        if segment not in self._children:
            held = self.beneath[segment]
            self._children[segment] = _Node(segment, self._depth + 1, held, self._fold_case)
        return self._children[segment]

    def step(self, name: str) -> Iterator["_Node"]:
        """The nodes that one name of a path leads to."""
        if self.segment == "**":
            yield self
        if name in self.beneath:
            yield self.child(name)
        for (first, last), by_ends in self._globs.items():
            for glob, longest in by_ends.get(name[:first] + name[len(name) - last :], ()):
                if longest in name and _matches(glob, name):
                    yield self.child(glob)


def _past_double_stars(nodes: list[_Node]) -> list[_Node]:
    for node in nodes:
        if "**" in node.beneath:
            nodes.append(node.child("**"))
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
