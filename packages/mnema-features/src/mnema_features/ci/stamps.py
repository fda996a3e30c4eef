"""Whether a change takes stamps away. A new stamp cannot give back an old date."""

from collections.abc import Iterator

from mnema.sdk import places, text
from mnema_features.ci.diff import Diff
from mnema_features.ci.report import Finding


def removed(change: Diff, prefix: str) -> Iterator[Finding]:
    """One finding for the stamps of the base that a project's change deletes or rewrites."""
    record = f"{prefix}{places.FOLDER}/"
    lost = [
        path
        for path in sorted(change.old)
        if path.startswith(record)
        and "/witness/" in path.removeprefix(prefix)
        and not _is_completed(change, path)
    ]
    if lost:
        stamps = text.count(len(lost), "stamp file")
        yield Finding(
            "stamp-removed", f"{stamps} would be deleted or rewritten: {lost[0]}", lost[0]
        )


def _is_completed(change: Diff, path: str) -> bool:
    """Whether a proof is upgraded in place, as the TypeScript mnema does it."""
    headers = f"{path.rpartition('.')[0]}.blocks"
    return path in change.new and headers in change.new and headers not in change.old
