"""What the default branch says of labels: which it uses, and which decision reached it first."""

from contextlib import suppress

from mnema.sdk import Item, Project, git, places
from mnema_features.opening.branch import LIST_REFS, REMOTE_HEAD, USUAL
from mnema_features.rules import namings

SECONDS = 20


def find(project: Project) -> str | None:
    """The default branch's ref, if git knows one."""
    with suppress(git.GitError):
        known = git.run(project.root, *LIST_REFS, REMOTE_HEAD, *USUAL) if project.git else b""
        return next((ref for ref in (REMOTE_HEAD, *USUAL) if ref.encode() in known.split()), None)
    return None


def unmerged_numbers(project: Project, branch: str) -> set[int]:
    """The numbers that decisions have on a branch by events which this checkout lacks."""
    known = {naming.event for naming in namings.in_record(project)}
    last = {naming.id: naming for naming in namings.at_revision(project, branch)}
    return {naming.number for naming in last.values() if naming.event not in known}


def arrivals(project: Project, branch: str, items: list[Item]) -> dict[str, int]:
    """For each decision that a branch has, how many commits brought one of the others earlier."""
    ids = {item.id for item in items}
    # The event that counts is the one that gave each its present label.
    tails = {naming.id: naming.tail for naming in namings.in_record(project) if naming.id in ids}
    folders = [f"{places.FOLDER}/tails/{tail}" for tail in tails.values()]
    walk = "log", "--first-parent", "-m", "--root", "--reverse", "--no-show-signature"
    shown = "--format=%x00", "--name-only", "--no-renames", "--diff-filter=A"
    with suppress(git.GitError):
        printed = git.run(project.root, *walk, *shown, branch, "--", *folders, timeout=SECONDS)
        commits = printed.decode("utf-8", "replace").split("\0")[1:]
        return {
            id: place
            for place, added in reversed(list(enumerate(commits)))
            for id, tail in tails.items()
            if f"/{tail}/" in added
        }
    return {}
