"""Deletes what the mnema home still holds for checkouts that are gone. All of it is disposable."""

import os
import time
from contextlib import suppress

from mnema.sdk import delete_index, files, index_files, indexed_tree, places

DAY = 86_400
# For an index that does not name its tree, as those of older releases do not.
UNNAMED_INDEX_KEPT_FOR = 30 * DAY
STATE_KEPT_FOR = 180 * DAY


def daily() -> None:
    """Sweep, unless that was done in the last day."""
    with suppress(OSError):
        if _age(marker := places.cache("swept")) > DAY:
            files.write(marker, b"", sync=False, mode=0o600)
            sweep()


def sweep() -> int:
    """Sweep now. Returns how many indexes were deleted."""
    before = len(index_files())
    with suppress(OSError):
        _sweep_indexes()
        _sweep_state()
    return before - len(index_files())


def _sweep_indexes() -> None:
    for file in index_files():
        # Asked first, since opening an index may touch it.
        idle = _age(file) > UNNAMED_INDEX_KEPT_FOR
        tree = indexed_tree(file)
        if _is_gone(tree) if tree else idle:
            delete_index(file)
            files.remove(f"{file}.lock")


def _is_gone(tree: str) -> bool:
    """Whether a tree is gone. A private project's public tree is only yet to come."""
    root = os.path.dirname(tree)
    return not os.path.isdir(tree) and root not in places.private_roots(places.checkout(root))


def _sweep_state() -> None:
    """When hooks last fired, sessions' logs and small caches, for checkouts long out of use."""
    caches = map(places.cache, ("due", "editor", "registry"))
    for top in (*map(places.state, ("fired", "journal", "drafts")), *caches):
        for folder, _, names in os.walk(top, topdown=False):
            for path in (os.path.join(folder, name) for name in names):
                if _age(path) > STATE_KEPT_FOR:
                    files.remove(path)
            if folder != top and not files.names(folder):
                os.rmdir(folder)


def _age(path: str) -> float:
    return time.time() - (os.path.getmtime(path) if os.path.exists(path) else 0)
