"""git commands that take uncommitted files away, and with them events that nothing else holds."""

import os
from collections.abc import Iterable, Iterator

from mnema import git, places, shell
from mnema.policy.writes import Ruling, inside
from mnema.project.project import Project
from mnema_features.post_check import change_detection
from mnema_shell.git import GLOBAL
from mnema_shell.options import Options

UNTRACKED = "ls-files", "--others", "-z", "--directory", "--no-empty-directory"
LEAD = "it would take events that are not committed out of .mnema; commit them first, or "
CAUSE = LEAD + "leave the folder out by ending the command with `-- . ':!.mnema'`"
UNADDED = LEAD + "leave the folder out of `git add`"
STAGED = LEAD + "unstage them with `git restore --staged .mnema`"


class Sweep:
    """What one run of git would take from the work tree."""

    def __init__(self, run: shell.Run) -> None:
        outer = Options(run.words, GLOBAL, leading=True)
        self.action, *args = outer.operands or [""]
        self.cwd = os.path.join(run.cwd, *outer.values("-C"))
        self.options = Options(args, "-e --exclude -m --message -b -B -c -C")
        self.idle = self.options.has("-n --dry-run -h --help")

    def untracked(self) -> list[str]:
        has = self.options.has
        spared = [] if has("-x -a --all") else ["--exclude-standard", *["--ignored"] * has("-X")]
        if self.action == "clean" and (has("-d -X") or self.options.operands):
            kept = [f"--exclude={each}" for each in self.options.values("-e --exclude")]
            return self._list(self.cwd, *UNTRACKED, *kept, *spared, "--", *self.options.operands)
        if has("-u --include-untracked -a --all") and (specs := self._stashed()):
            return self._list(self.cwd, *UNTRACKED, *spared, "--", *specs)
        return []

    def tracked(self, top: str, changes: str) -> list[str]:
        """`changes` are the letters of git's --diff-filter."""
        shape = "--name-only", "--no-relative", "--no-renames", "-z", f"--diff-filter={changes}"
        specs = self.discarded()
        return self._list(top, "diff", *shape, "HEAD", "--", *specs) if specs else []

    def added(self) -> list[str]:
        specs = self.options.operands or [":/"] * self.options.has("-A --all")
        adds = self.action == "add" and specs and not self.options.has("-u --update")
        return self._list(self.cwd, *UNTRACKED, "--exclude-standard", "--", *specs) if adds else []

    def discarded(self) -> list[str]:
        """The pathspecs under which staged changes go."""
        has, named = self.options.has, self.options.operands
        if self.action == "checkout":
            paths = len(named) > 1 or any(os.path.lexists(f"{self.cwd}/{each}") for each in named)
            return [":/"] * (has("-f --force") and not paths)
        forcing = {"switch": "-f --force --discard-changes", "reset": "--hard --merge"}
        return [":/"] if has(forcing.get(self.action, "")) else self._stashed()

    def _stashed(self) -> list[str]:
        words = self.options.operands
        verb, *specs = ["push"] * (not words or self.options.dashes == 0) + words
        if self.action != "stash" or verb not in ("push", "save"):
            return []
        return specs if specs and verb == "push" else [":/"]

    def _list(self, base: str, *args: str) -> list[str]:
        try:
            found = [] if self.idle else git.fields(self.cwd, "--no-literal-pathspecs", *args)
        except (git.GitError, OSError):
            return []
        return [os.path.realpath(os.path.join(base, each)) for each in found]


def judge(project: Project, runs: Iterable[shell.Run]) -> Iterator[Ruling]:
    tails = os.path.join(project.root, places.FOLDER, "tails")

    def takes(paths: list[str]) -> bool:
        return any(inside(each, tails) or inside(tails, each) for each in paths)

    if not (project.exists and project.git):
        return
    # The events that a merge brings are safe on the other branch.
    added, safe = False, change_detection.merging(project)
    for sweep in map(Sweep, runs):
        added = added or takes(sweep.added())
        safe = safe or sweep.action == "commit"
        if not added and takes(sweep.untracked()):
            cause = CAUSE
        elif not safe and added and sweep.discarded() == [":/"]:
            cause = UNADDED
        elif not safe and takes(sweep.tracked(project.git.top, "AM")) and _sound(project):
            cause = STAGED
        else:
            continue
        yield Ruling(project, f"git {sweep.action}", "refuse", [], cause, command=True)


def _sound(project: Project) -> bool:
    """A broken record may be put back as git has it."""
    return not project.problems("public")
