"""The files that git takes for renamed: in its index, in history, or between two revisions."""

import os
from collections.abc import Collection
from contextlib import suppress

from mnema.sdk import git, paths

MAX_COMMITS, MAX_PATHSPECS, SECONDS = 50, 200, 10
# Plumbing reads no settings of the user's, and never rewrites the index.
RENAMES = "-r", "-M", "-z", "--name-status", "--diff-filter=R", "--relative"

# A file's old path to its new one, from the project's root.
Files = dict[str, str]


def between(root: str, base: str, head: str | None, on_disk: bool = False) -> Files:
    """The renames from `base` to `head`, or else to git's index or the files on disk."""
    if head:
        return _renames(root, "diff-tree", *RENAMES, base, head, "--")
    return _renames(root, "diff-index", *RENAMES, *(() if on_disk else ("--cached",)), base, "--")


def committed(root: str, addresses: Collection[str]) -> Files:
    """The renames in the last commits that took a file away from some addresses."""
    stems = sorted({paths.spell(paths.stem(paths.split(address))) for address in addresses})
    walk = "log", "--no-show-signature", "--format=%H", "--no-renames", "--no-follow"
    limits = "--diff-filter=D", f"-{MAX_COMMITS}", "HEAD", "--", *stems[:MAX_PATHSPECS]
    with suppress(git.GitError):
        # Limited to some paths, git would not see where a file went, so that takes a second call.
        if commits := git.run(root, *walk, *limits, timeout=SECONDS):
            oldest_first = b"".join(reversed(commits.splitlines(keepends=True)))
            each = "diff-tree", "--stdin", "--no-commit-id", *RENAMES
            return _renames(root, *each, stdin=oldest_first)
    return {}


def _renames(root: str, *args: str, stdin: bytes = b"") -> Files:
    """Each row is a status and two paths. Where git fails or is slow, no rename is known."""
    try:
        printed = git.run(root, *args, stdin=stdin, timeout=SECONDS)
    except git.GitError:
        return {}
    fields = [paths.nfc(os.fsdecode(field)) for field in printed.split(b"\0")]
    return dict(zip(fields[1::3], fields[2::3], strict=True))
