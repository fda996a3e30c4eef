"""Plans the removal of our lines from git's `info/exclude`, which projects and worktrees share."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

from mnema.sdk import Project, files, git, places
from mnema_features.hosts import git_view, receipts
from mnema_features.hosts.file_edit import FileEdit
from mnema_features.lifecycle.removals import Place, Removal, root_of


def plan(
    project: Project, wanted: Sequence[Place], removals: Sequence[Removal]
) -> tuple[Removal | None, list[str]]:
    """The removal, and the files whose line stays because they now hold the person's settings."""
    if not (checkout := project.git):
        return None, []
    path = git_view.exclude_file(checkout)
    lines, known = (files.read(path) or b"").splitlines(keepends=True), receipts.of(path)
    local = {place.path for place in wanted if place.setting.local}
    edits = {os.path.realpath(removal.edit.path): removal for removal in removals}
    kept, still_hidden, in_use = [], [], False
    for line in lines:
        name = re.sub(r"\\(.)", r"\1", os.fsdecode(text := line.rstrip(b"\r\n")))
        hidden = os.path.normpath(os.path.join(checkout.top, name.lstrip("/")))
        removal = edits.get(os.path.realpath(hidden))
        # A receipt of 0.1.0 does not say which lines it added.
        claims = (one.has_added(text) and (one.added or hidden in local) for one in known)
        if not name.startswith("/") or not (any(claims) or (removal and "mnema" in name)):
            kept.append(line)
        elif _is_for_another(project, checkout, name, hidden):
            kept.append(line)
            in_use = True
        elif _now_holds_more(hidden, removal):
            kept.append(line)
            still_hidden.append(hidden)
    edit = FileEdit(path, b"".join(lines), b"".join(kept))
    first = receipts.original(edit.before, known)
    if edit.changes and (first or b"").splitlines() == b"".join(kept).splitlines():
        edit = edit._replace(after=first)
    return Removal(edit, "ignore lines", ["local"], () if in_use else known), still_hidden


def _is_for_another(project: Project, checkout: places.Checkout, name: str, hidden: str) -> bool:
    """Whether a line hides a file of another project in the repository, or of another worktree."""
    if root_of(hidden) != project.root:
        return True
    with suppress(git.GitError):
        rows = git.fields(checkout.top, "worktree", "list", "--porcelain", "-z")
        tops = (row.removeprefix("worktree ") for row in rows if row.startswith("worktree "))
        return any(os.path.exists(top + name) for top in tops if not files.same(top, checkout.top))
    return False


def _now_holds_more(path: str, removal: Removal | None) -> bool:
    """Whether a file that git has never seen will stay, with what was added to it since."""
    if not os.path.exists(path) or (removal and removal.edit.after is None):
        return False
    return not (removal and removal.receipts and all(one.existed for one in removal.receipts))
