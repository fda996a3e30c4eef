"""Files' texts as git holds them, and which new files are old ones that moved."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from mnema.plugin import Change
from mnema.sdk import MAX_KNOWN_TEXT, files, git

# A line that more deleted files hold, such as a closing brace, does not tell them apart.
MAX_SHARING = 20
MAX_DELETED = 300


def stored_texts(folder: str, ids: Iterable[str]) -> dict[str, str]:
    """The text of each of git's objects, by id. One that is absent or too large is left out."""
    if not (asked := "".join(f"{id}\n" for id in set(ids)).encode()):
        return {}
    listed = git.run(folder, "cat-file", "--batch-check=%(objectname) %(objectsize)", stdin=asked)
    sizes = map(str.split, listed.decode().splitlines())
    small = [id for id, size in sizes if size.isdigit() and int(size) <= MAX_KNOWN_TEXT]
    return {id: data.decode("utf-8", "replace") for id, data in git.blobs(folder, small).items()}


def committed(folder: str, revision: str, wanted: Sequence[str]) -> list[Change]:
    """Each path with the text that it has at a revision. With no such revision, each is new."""
    ids, stored = dict[str, str](), dict[str, str]()
    with suppress(git.GitError):
        ids = git.listing(folder, revision, *wanted) if wanted else {}
        stored = stored_texts(folder, ids.values())
    return [Change(path, stored.get(ids.get(path, "")), is_new=path not in ids) for path in wanted]


def deleted_since(folder: str, revision: str) -> list[str]:
    """The first files of a revision that are no longer on disk."""
    shape = "--name-only", "--relative", "--no-renames", "--diff-filter=D", "-z"
    with suppress(git.GitError):
        return git.fields(folder, "diff-index", *shape, revision, "--")[:MAX_DELETED]
    return []


def since_commit(folder: str, revision: str, path: str, text: str) -> Change:
    """The change from a commit that a text makes, at a path from `folder`."""
    change = committed(folder, revision, [path])[0]._replace(new=text, cwd=folder)
    if change.is_new:
        gone = committed(folder, revision, deleted_since(folder, revision))
        change = with_moves([change, *gone])[0]
    return change._replace(moved_from=change.moved_from and os.path.join(folder, change.moved_from))


def text_on_disk(path: str) -> str | None:
    """A regular file's text. A link has none, since it could lead to any file of this machine."""
    is_linked = os.path.realpath(path) != os.path.normpath(path)
    return None if is_linked else files.read_text(path, MAX_KNOWN_TEXT)


def with_moves(changes: Sequence[Change]) -> list[Change]:
    """The changes, with each new file that has half of a deleted one's lines taken for a move."""
    deleted = {change.path: change for change in changes if change.old and change.new is None}
    lines = {path: _lines(change.old) for path, change in deleted.items()}
    holders: dict[str, list[str]] = {}
    for path, own in lines.items():
        for line in own:
            holders.setdefault(line, []).append(path)
    identical = {change.old: path for path, change in deleted.items()}
    found = []
    for change in changes:
        if deleted and change.is_new and change.new:
            own = _lines(change.new)
            telling = (
                holders[line] for line in own if 0 < len(holders.get(line, ())) <= MAX_SHARING
            )
            shared = Counter(path for held in telling for path in held if path in deleted)
            source = identical.get(change.new) or max(shared, key=shared.__getitem__, default="")
            if source in deleted and 2 * len(own & lines[source]) >= len(lines[source]):
                change = change._replace(old=deleted.pop(source).old, moved_from=source)
        found.append(change)
    return found


def _lines(text: str | None) -> set[str]:
    return {line.strip() for line in (text or "").split("\n")} - {""}
