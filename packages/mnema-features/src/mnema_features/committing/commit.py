"""Commits a project's `.mnema` folder with `git commit --only`, which leaves the rest staged."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from attrs import Factory, frozen

from mnema.sdk import (
    Actor,
    Entry,
    MnemaError,
    Project,
    environment,
    errors,
    files,
    git,
    places,
    queries,
    text,
    writers_lock,
)
from mnema_features.ci import diff, integrity
from mnema_features.ci.snapshots import Snapshots
from mnema_features.committing import message, permissions, stack_files
from mnema_features.integrity import SIGNED_FOLDERS, growth, verify
from mnema_features.pages import mending
from mnema_features.setup.checks import sharing
from mnema_features.setup.init import OWN_FILES, REQUIRED_LINES

# `.mnema/.gitignore` names these too, but that file may have been lost.
NEVER_SHARED = "private", "locks", "site", "keys/*.key", "keys/*.inst", "keys/*.anchor"
PATHSPECS = "--", places.FOLDER, *(f":(exclude){places.FOLDER}/{name}" for name in NEVER_SHARED)
# How the names begin of the files that mnema itself writes in the record.
USUAL = (
    "keys/",
    "tails/",
    "pages/",
    "witness/",
    "stacks/",
    "inherit.json",
    *OWN_FILES,
    *REQUIRED_LINES,
)
WITH_MAGIC = "--no-literal-pathspecs"
FROM_STDIN = "--pathspec-from-file=-", "--pathspec-file-nul"
NOTHING = "nothing was committed"


@frozen
class Commit:
    """A commit of `files` with `events` that were new to git. `commit` is None if none was needed.

    `branch` is None on a detached HEAD. `output` is what git's hooks printed.
    """

    commit: str | None = None
    branch: str | None = None
    message: str = ""
    events: int = 0
    files: list[str] = Factory(list)
    output: str = ""
    notes: list[str] = Factory(list)


def commit(project: Project, actor: Actor, messages: Sequence[str] = ()) -> Commit:
    """Commit the public record and its pages. Git's hooks and signing run as for any commit."""
    _require_ready(project)
    if not all(map(str.strip, messages)):
        raise MnemaError("the message is empty; give it some text, or leave out -m")
    root, head = project.root, _head(project.root)
    _require_verified(project)
    has_pages = "pages" in project.registry.commands
    if has_pages and any(mending.plan(project, mending.committed(project), thorough=False)):
        mending.mend(project)
    with writers_lock():
        project.refresh()
        untracked = _listed(root, "ls-files", "--others", "--exclude-standard")
        changed = _changed(root, head)
        if not (untracked or changed):
            return Commit(notes=stack_files.left_behind(root, head) if head else [])
        _require_nothing_cut(project, head)
        entries = _new_entries(project, head)
        said = "\n\n".join(messages) or message.describe(project, entries)
        permissions.commit_command(project, actor, {"messages": [said]})
        # No writer extends a tail that git's index names, so the hooks can run without the lock.
        _on_paths(root, untracked, "add", "--intent-to-add")
    try:
        output = _git_commit(root, said)
    except BaseException:
        if _head(root) == head:
            _on_paths(root, untracked, "rm", "--cached", "--force", "--quiet", "--ignore-unmatch")
        raise
    return _made(project, head, len(entries), output)


def _require_ready(project: Project) -> None:
    project.expect("public")
    if not project.git:
        raise MnemaError(f"{project.root} is in no git repository; `git init` starts one")
    if project.git.is_interrupted:
        raise MnemaError(
            f"a merge, rebase, cherry-pick or revert is under way, so {NOTHING}; finish or abort "
            "it first, as `git status` says"
        )
    if os.path.exists(os.path.join(project.git.own, "BISECT_LOG")):
        raise MnemaError(f"a bisect is under way, so {NOTHING}; end it with `git bisect reset`")
    for found in sharing(project):
        if found.level == "fail":
            raise MnemaError(f"{found.message}, so {NOTHING}; {found.fix}")


def _require_verified(project: Project) -> None:
    report = verify.report("public", project.paths["public"])
    if faults := report.problems or [note for note in report.notes if note.code == "unsigned"]:
        raise errors.BrokenRecordError(
            f"the record does not verify, so {NOTHING}: {places.FOLDER}/{faults[0]}"
        )


def _require_nothing_cut(project: Project, head: str | None) -> None:
    """Raise if the record lacks what HEAD holds, in a way that `mnema ci` would never pass."""
    if not (head and _has_lost_lines(project.root, head)):
        return
    # A repair rewrites what HEAD had broken, and only a copy of each state can tell that apart.
    prefix = os.fsdecode(git.run(project.root, "rev-parse", "--show-prefix")).rstrip("\n")
    change = diff.since(project.root, head, None)
    with Snapshots(project.registry, change.top, prefix) as snapshots:
        base = snapshots.at(head)
        found = integrity.cuts(change, base, snapshots.last_sound(base), snapshots.proposed(change))
    if cut := next((finding for finding in found if not finding.approvable), None):
        raise errors.BrokenRecordError(f"the record has lost events, so {NOTHING}: {cut.message}")


def _has_lost_lines(root: str, head: str) -> bool:
    """Whether a file is cut or gone since HEAD, and no prune or reissue accounts for it."""
    altered = {*_changed(root, head)}
    stored = git.listing(root, head, *SIGNED_FOLDERS)
    ids = {path: id for path, id in stored.items() if path in altered and "/witness/" not in path}
    blobs = git.blobs(root, ids.values())
    old = {path: blobs[id] for path, id in ids.items()}
    lost = [path for path, _ in growth.losses(old, lambda path: files.read(f"{root}/{path}"))]
    now = verify.tails_on_disk(root) if lost else {}
    for path, data in now.items():
        if data and path in stored and path not in altered and growth.has_marks(data):
            old[path] = data
    accounted_for = {*growth.reissued(old, now), *growth.pruned(old, now)}
    return any(path.split("/")[2] not in accounted_for for path in lost)


def _head(root: str) -> str | None:
    return (
        git.run(root, "rev-list", "-1", "--ignore-missing", "HEAD", "--").decode().strip() or None
    )


def _listed(root: str, *command: str) -> list[str]:
    """The record's files that a git command names, from the project's root."""
    return git.fields(root, WITH_MAGIC, *command, "-z", *PATHSPECS)


def _changed(root: str, head: str | None) -> list[str]:
    """The files that git knows of, and that are not as HEAD has them."""
    if head:
        return _listed(root, "diff", "--name-only", "--relative", "--no-renames", head)
    return _listed(root, "ls-files")


def _new_entries(project: Project, head: str | None) -> list[Entry]:
    """The public events that HEAD lacks, oldest first."""
    root, tree, folder = project.root, project.tree("public"), f"{places.FOLDER}/tails/"
    stored = git.listing(root, head, folder) if head else {}
    grown = [path for path in _changed(root, head) if path in stored]
    sizes = {path.split("/")[2]: sys.maxsize for path in stored}
    for tail in {path.split("/")[2] for path in grown}:
        ids = [id for path, id in stored.items() if path.startswith(f"{folder}{tail}/0")]
        sizes[tail] = sum(data.count(b"\n") for data in git.blobs(root, ids).values())
    new = (
        tree.events.find(tail=tail, from_seq=sizes.get(tail, 0))
        for tail, (size, _) in queries.tail_ends(tree).items()
        if sizes.get(tail, 0) < int(size)
    )
    return sorted((entry for entries in new for entry in entries), key=lambda entry: entry.at)


def _on_paths(root: str, paths: Sequence[str], *command: str) -> None:
    if paths:
        git.run(root, *command, *FROM_STDIN, stdin=b"\0".join(map(os.fsencode, paths)))


def _git_commit(root: str, said: str) -> str:
    """Run the commit, and return what it printed.

    `git.run` would drop a hook's warnings, and hand the hooks its own settings for pathspecs.
    """
    variables = dict(environment().variables)
    if not (program := files.find_program("git", os.get_exec_path(variables))):
        raise git.GitError(git.MISSING)
    done = subprocess.run(
        [program, "commit", "--quiet", "--only", "--file=-", *PATHSPECS],
        cwd=root,
        env=variables,
        input=os.fsencode(said),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = done.stdout.decode(errors="replace").strip()
    if done.returncode:
        cause = f":\n{output}" if output else ", perhaps since one of its hooks said no"
        raise git.GitError(f"git commit failed, and {NOTHING}{cause}", done.returncode)
    return output


def _made(project: Project, before: str | None, events: int, output: str) -> Commit:
    """The commit as git made it, which its hooks may have changed."""
    root, branch, notes = project.root, None, []
    with suppress(git.GitError):
        branch = os.fsdecode(git.run(root, "symbolic-ref", "--short", "-q", "HEAD")).strip()
    shown = "diff-tree", "-r", "-z", "--root", "--name-only", "--no-commit-id", "--no-renames"
    paths = git.fields(root, *shown, "HEAD")
    if strays := len(paths) - len(git.fields(root, *shown, "HEAD", "--", places.FOLDER)):
        notes.append(f"One of git's hooks added {text.count(strays, 'other file')} to the commit.")
    in_record = (path.partition(f"{places.FOLDER}/")[2] for path in paths)
    if others := [name for name in in_record if name and not name.startswith(USUAL)]:
        notes.append(f"It also holds {text.line(', '.join(others), 200)}, in {places.FOLDER}.")
    notes += stack_files.left_behind(root, before)
    project.refresh(["public"], thorough=True)
    if project.problems("public"):
        notes.append("One of git's hooks rewrote the record; run `mnema tail repair`.")
    if not branch:
        notes.append("HEAD is detached; `git switch -c NAME` keeps the commit on a branch.")
    said = git.run(root, "log", "-1", "--no-show-signature", "--format=%B").decode(errors="replace")
    return Commit(_head(root), branch, said.strip(), events, paths, output, notes)
