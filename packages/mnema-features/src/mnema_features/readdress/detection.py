"""Tells from the files that git saw renamed which `mnema readdress` a dead address needs."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from mnema.sdk import paths
from mnema_features.readdress.git_renames import Files
from mnema_features.readdress.rename import Rename, is_within


def dead(addresses: Iterable[str], present: Iterable[str]) -> list[str]:
    """The addresses that cover none of the files that are present."""
    split = {address: paths.split(address) for address in addresses}
    wanted = paths.Addresses(split.values())
    alive = {found for path in present for found in wanted.covering(paths.split(paths.nfc(path)))}
    return [address for address, parts in split.items() if parts not in alive]


def followed(renamed: Files, present: Collection[str]) -> Files:
    """Each file that is gone, with where its last rename left it."""
    found = {}
    for old in (old for old in renamed if old not in present):
        new, seen = renamed[old], {old}
        while new not in present and new in renamed and new not in seen:
            seen.add(new)
            new = renamed[new]
        found[old] = new
    return found


def renames(
    addresses: Iterable[str], renamed: Files, present: Collection[str]
) -> dict[str, Rename]:
    """The rename behind each dead address that has one. A whole folder's addresses share one.

    The deepest come first, which is the order to run them in.
    """
    moves = _Moves({old: new for old, new in renamed.items() if new in present}, present)
    found = {address: one for address in addresses if (one := moves.behind(address))}
    widest_first = sorted({*found.values()}, key=lambda one: (len(paths.split(one.old)), one))
    for address, own in found.items():
        arrived = own.forward(address)
        found[address] = next(one for one in widest_first if one.forward(address) == arrived)
    return dict(sorted(found.items(), key=lambda pair: (-len(paths.split(pair[1].old)), pair[1])))


class _Moves:
    """Renamed files, by each folder that they left."""

    def __init__(self, renamed: Files, present: Collection[str]) -> None:
        self.present, self.left = present, dict[paths.Segments, Files]()
        self._is_whole: dict[Rename, bool] = {}
        for old, new in renamed.items():
            parts = paths.split(old)
            for depth in range(1, len(parts) + 1):
                self.left.setdefault(parts[:depth], {})[old] = new

    def behind(self, address: str) -> Rename | None:
        """The rename that takes most of an address's files to where they are now."""
        parts = paths.split(address)
        stem, own = paths.stem(parts), paths.Addresses([parts])
        files = [
            pair for pair in self.left.get(stem, {}).items() if own.covering(paths.split(pair[0]))
        ]
        votes = Counter(_destination(stem, old, new) for old, new in files)
        for destination, count in votes.most_common(1):
            rename = Rename(paths.spell(stem), paths.spell(destination))
            moved = paths.Addresses([paths.split(rename.forward(address))])
            fits = any(moved.covering(paths.split(new)) for _, new in files)
            if destination and fits and 2 * count > len(files):
                # Of those that moved as many files, the deepest says least that is untrue.
                return max(self._with_parents(rename), key=self._count)
        return None

    def _with_parents(self, rename: Rename) -> Iterator[Rename]:
        """A rename, and that of each folder above it which moved whole."""
        yield rename
        old, new = map(paths.split, rename)
        while len(old) > 1 and len(new) > 1 and old[-1] == new[-1]:
            old, new = old[:-1], new[:-1]
            if self._moved_whole(wider := Rename(paths.spell(old), paths.spell(new))):
                yield wider

    def _moved_whole(self, rename: Rename) -> bool:
        if rename not in self._is_whole:
            arrived = self.left[paths.split(rename.old)].values()
            near = (path for path in self.present if path.startswith(rename.old))
            self._is_whole[rename] = all(is_within(new, rename.new) for new in arrived) and all(
                rename.forward(path) == path for path in near
            )
        return self._is_whole[rename]

    def _count(self, rename: Rename) -> int:
        return len(self.left[paths.split(rename.old)])


def _destination(folder: paths.Segments, old: str, new: str) -> paths.Segments:
    """Where a folder went, if a file kept its depth in it."""
    below, parts = len(paths.split(old)) - len(folder), paths.split(new)
    return parts[: max(0, len(parts) - below)]
