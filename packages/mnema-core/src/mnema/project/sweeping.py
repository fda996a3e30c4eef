"""git commands that take untracked files away, and with them events that are not committed."""

import os
from collections.abc import Iterable, Iterator

from mnema import places, shell
from mnema.project.guard import Ruling
from mnema.project.trees import Project
from mnema.shell.git import GLOBAL
from mnema.shell.options import Options

LIST = "ls-files", "--others", "-z", "--directory", "--no-empty-directory"
CAUSE = (
    "it would take events that are not committed out of .mnema; commit them first, or leave the "
    "folder out by ending the command with `-- . ':!.mnema'`"
)


def judge(project: Project, runs: Iterable[shell.Run]) -> Iterator[Ruling]:
    for run in runs if project.git else ():
        outer = Options(run.words, GLOBAL, leading=True)
        action, *args = outer.operands or [""]
        specs = _swept(action, args)
        if specs is not None and _takes(project, os.path.join(run.cwd, *outer.values("-C")), specs):
            yield Ruling(project, f"git {action}", "refuse", [], CAUSE, command=True)


def _swept(action: str, args: list[str]) -> list[str] | None:
    """The arguments with which `git ls-files` lists what the command takes, if it takes any."""
    options = Options(args, "-e --exclude -m --message")
    if options.has("-n --dry-run -X -h --help"):
        return None
    spared = [] if options.has("-x -a --all") else ["--exclude-standard"]
    if action == "clean" and (options.has("-d") or options.operands):
        kept = [f"--exclude={each}" for each in options.values("-e --exclude")]
        return [*kept, *spared, "--", *options.operands]
    if action == "stash" and options.has("-u --include-untracked -a --all"):
        verb, *specs = ["push"] * (not options.operands or options.dashes == 0) + options.operands
        if verb in ("push", "save"):
            return [*spared, "--", *(specs if specs and verb == "push" else [":/"])]
    return None


def _takes(project: Project, cwd: str, specs: list[str]) -> bool:
    from mnema import git

    try:
        found = git.fields(cwd, "--no-literal-pathspecs", *LIST, *specs)
    except (git.GitError, OSError):
        return False
    tails = os.path.join(project.root, places.FOLDER, "tails", "")
    taken = (os.path.join(os.path.realpath(os.path.join(cwd, each)), "") for each in found)
    return any(each.startswith(tails) or tails.startswith(each) for each in taken)
