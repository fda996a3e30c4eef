"""The doctor's checks of the mnema home."""

from collections.abc import Iterator

from mnema.sdk import places, text
from mnema.sdk.checks import Finding
from mnema_features.housekeeping.sweep import sweep


def home_is_writable() -> Iterator[Finding]:
    """Warn of a read-only home or cache, and say where the index goes instead."""
    home, cache = places.home(), places.cache()
    if places.is_writable(cache):
        index = f"the index is kept in {cache}"
    else:
        index = f"{cache} is not writable either, so every hook rebuilds the index in memory"
    if not places.is_writable(home):
        message = f"{home} is read-only: rules hold, but nothing can be recorded, and {index}"
        fix = "set MNEMA_HOME to a writable folder"
    elif not places.is_writable(cache):
        message = f"{cache} is read-only, so every hook rebuilds the index in memory"
        fix = "set MNEMA_CACHE_DIR to a writable folder"
    else:
        return
    yield Finding("warn", message, fix, code="home", about="machine")


def unused_indexes() -> Iterator[Finding]:
    """Delete the indexes of checkouts that are gone, and say so."""
    if deleted := sweep():
        message = f"deleted {text.count(deleted, 'cached file')} of checkouts that are gone"
        yield Finding("ok", message, code="cache", about="machine")
