"""Plans the removal of our lines from git's `info/exclude`, which projects and worktrees share."""

import os
import re
from collections.abc import Sequence

from mnema.sdk import Project, files, places
from mnema_features.hosts import git_view, neighbours, receipts
from mnema_features.hosts.file_edit import FileEdit
from mnema_features.hosts.receipts import Receipt
from mnema_features.lifecycle.leftovers import Leftover
from mnema_features.lifecycle.removals import Place, Removal, belongs

STILL_HIDDEN = "it holds settings of yours now, so its line in git's info/exclude stays"
UNCLAIMED = "mnema cannot tell who added the line {}; take it out unless it is yours"


def plan(
    project: Project, wanted: Sequence[Place], removals: Sequence[Removal]
) -> tuple[Removal | None, list[Leftover]]:
    """The removal, and the lines that stay for the person to look at."""
    if not (checkout := project.git):
        return None, []
    path = git_view.exclude_file(checkout)
    lines = (files.read(path) or b"").splitlines(keepends=True)
    known = receipts.of(path) + _receipts_before_a_move(b"".join(lines))
    local = {place.path for place in wanted if place.setting.local}
    edits = {os.path.realpath(removal.edit.path): removal for removal in removals}
    kept, left, in_use = [], [], False
    for line in lines:
        name = re.sub(r"\\(.)", r"\1", os.fsdecode(text := line.rstrip(b"\r\n")))
        hidden = os.path.normpath(os.path.join(checkout.top, name.lstrip("/")))
        removal = edits.get(os.path.realpath(hidden))
        # A receipt of 0.1.0 does not say which lines it added.
        claims = (one.has_added(text) and (one.added or hidden in local) for one in known)
        if not name.startswith("/") or not (any(claims) or (removal and "mnema" in name)):
            kept.append(line)
            is_deleted = hidden in local and removal and removal.edit.after is None
            if is_deleted and not _is_for_another(project, checkout, name, hidden):
                left.append(Leftover(path, UNCLAIMED.format(name)))
        elif _is_for_another(project, checkout, name, hidden):
            kept.append(line)
            in_use = True
        elif _now_holds_more(hidden, removal):
            kept.append(line)
            left.append(Leftover(hidden, STILL_HIDDEN))
    edit = FileEdit(path, b"".join(lines), b"".join(kept))
    first = receipts.original(edit.before, known)
    if edit.changes and (first or b"").splitlines() == b"".join(kept).splitlines():
        edit = edit._replace(after=first)
    return Removal(edit, "ignore lines", ["local"], () if in_use else known), left


def _is_for_another(project: Project, checkout: places.Checkout, name: str, hidden: str) -> bool:
    """Whether a line hides a file of another project in the repository, or of another worktree."""
    tops = neighbours.other_tops(checkout)
    return not belongs(project, hidden) or any(os.path.exists(top + name) for top in tops)


def _receipts_before_a_move(content: bytes) -> list[Receipt]:
    """The receipts for an exclude file that is gone from its place, and had these very bytes."""
    ending = os.path.join("info", "exclude")
    fitting = (one.path for one in receipts.every() if one.fits(content))
    moved = (path for path in fitting if path.endswith(ending) and not os.path.exists(path))
    return next(map(receipts.of, moved), [])


def _now_holds_more(path: str, removal: Removal | None) -> bool:
    """Whether a file that git has never seen will stay, with what was added to it since."""
    if not os.path.exists(path) or (removal and removal.edit.after is None):
        return False
    return not (removal and removal.receipts and all(one.existed for one in removal.receipts))
