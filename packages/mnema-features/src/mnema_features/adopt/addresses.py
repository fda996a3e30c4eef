"""Finds a few addresses that cover some files, and no other."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from mnema.sdk import Terms
from mnema_features.adopt.repository import Repository, folders_above

# Two files are thin evidence that all their future kin will be like them.
MIN_FILES = 3
FILES_PER_EXCEPTION = 8


def covering(repository: Repository, files: list[str]) -> list[Terms]:
    """Folders and globs where many of the files share one, with any odd one out excepted."""
    own, left, found = {*files}, {*files}, list[Terms]()

    @cache
    def reach(address: str) -> tuple[list[str], list[str]]:
        """The wanted files that an address covers, and the others. Nothing if it fits badly."""
        covered = repository.covered(address)
        wanted, others = (
            [one for one in covered if one in own],
            [one for one in covered if one not in own],
        )
        allowed = len(wanted) // FILES_PER_EXCEPTION if "*" in address else 0
        return (wanted, others) if len(wanted) >= MIN_FILES and len(others) <= allowed else ([], [])

    for path in (path for path in files if path in left):
        best = max(_candidates(path), key=lambda address: len(reach(address)[0]))
        wanted, others = reach(best)
        found.append(Terms(best, excepted=tuple(others)) if wanted else Terms(path))
        left.difference_update(wanted)
    return found


def _candidates(path: str) -> Iterator[str]:
    """The addresses that might cover a file and its kin, the plainest first."""
    folder, name = posixpath.split(path)
    endings = [name[found.start() :] for found in re.finditer(r"(?<=.)[._-]", name)]
    above = [*folders_above(path)]
    yield from above
    yield from (posixpath.join(folder, f"*{ending}") for ending in endings[-1:] if folder)
    yield from (posixpath.join(start, "*", name) for start in above[1:2])
    for start in [*above, ""]:
        yield posixpath.join(start, "**", name)
        yield from (posixpath.join(start, "**", f"*{ending}") for ending in reversed(endings[:-1]))
