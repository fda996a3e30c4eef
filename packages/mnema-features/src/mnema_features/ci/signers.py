"""The project's allowed-signers file: a change to it, and what the base's copy requires.

Most projects have none, so what reads one is imported only when needed.
"""

from collections.abc import Iterator

from mnema.sdk import MnemaError
from mnema_features.accounts import SIGNERS_FILE
from mnema_features.ci import diff, moves
from mnema_features.ci.changed_events import ChangedEvents
from mnema_features.ci.diff import Diff
from mnema_features.ci.report import Finding
from mnema_features.ci.snapshots import Snapshot


def file_changed(change: Diff, head: Snapshot) -> Iterator[Finding]:
    """A change to the file needs an approval. Lines of the new one that will not work warn."""
    if (path := head.located(SIGNERS_FILE)) not in change.paths:
        return
    from mnema_features.accounts import allowed_signers, listed

    yield Finding("signers", f"{path} changes, and it says who may change guards", path)
    try:
        new = allowed_signers.parse(moves.load(change, path), path) if path in change.new else None
    except (FileNotFoundError, IsADirectoryError):
        return
    except MnemaError as error:
        yield Finding("signers-line", f"{path} cannot be used: {error}", path).as_warning()
        return
    if new:
        limited = filter(None, map(listed.namespace_problem, new.lines))
        for problem in (*new.problems, *(f"{one.reason}; {one.fix}" for one in limited)):
            yield Finding("signers-line", problem, path).as_warning()


def unlisted(change: Diff, before: Snapshot, after: Snapshot) -> Iterator[Finding]:
    """The guards that nobody listed added or loosened. With no file at the base, there are none."""
    path = after.located(SIGNERS_FILE)
    if not (stored := diff.entries_at(change.top, change.tip, path)):
        return
    from mnema_features.ci.listed_people import unlisted_acts

    yield from unlisted_acts(change.top, path, stored.get(path), ChangedEvents(before, after))
