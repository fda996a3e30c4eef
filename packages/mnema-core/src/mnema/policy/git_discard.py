"""git commands that take uncommitted files away, and with them events that nothing else holds."""

import os
from collections.abc import Iterable, Iterator

from mnema import git, places, shell
from mnema.files import inside
from mnema.policy import hook_config
from mnema.policy.change import Ruling
from mnema.policy.context import Context
from mnema.project.project import Project
from mnema_shell.git import GLOBAL
from mnema_shell.options import Options

UNTRACKED = "ls-files", "--others", "-z", "--directory", "--no-empty-directory"
LEAD = "it would take events that are not committed out of .mnema; commit them first, or "
CAUSE = LEAD + "leave the folder out by ending the command with `-- . ':!.mnema'`"
UNADDED = LEAD + "leave the folder out of `git add`"
STAGED = LEAD + "unstage them with `git restore --staged .mnema`"
HOOKS_LOST = (
    "it would take away {}, which runs mnema's hooks and is not committed; name the paths that "
    "the command is for"
)
WHOLE_CHECKOUT = [":/"]


class GitRun:
    """What one run of git would take from the work tree."""

    def __init__(self, run: shell.Run) -> None:
        outer = Options(run.words, GLOBAL, leading=True)
        self.action, *args = outer.operands or [""]
        self.cwd = os.path.join(run.cwd, *outer.values("-C"))
        self.options = Options(args, "-e --exclude -m --message -b -B -c -C")
        self.idle = self.options.has("-n --dry-run -h --help")

    def untracked(self) -> list[str]:
        """The untracked files and folders that it removes."""
        has = self.options.has
        spared = [] if has("-x -a --all") else ["--exclude-standard"]
        if spared and has("-X"):
            spared.append("--ignored")
        if self.action == "clean" and (has("-d -X") or self.options.operands):
            kept = [f"--exclude={pattern}" for pattern in self.options.values("-e --exclude")]
            return self._list(self.cwd, *UNTRACKED, *kept, *spared, "--", *self.options.operands)
        if has("-u --include-untracked -a --all") and (specs := self._stashed()):
            return self._list(self.cwd, *UNTRACKED, *spared, "--", *specs)
        return []

    def tracked(self, top: str, changes: str) -> list[str]:
        """The changed files that it puts back. `changes` are the letters of git's --diff-filter."""
        shape = "--name-only", "--no-relative", "--no-renames", "-z", f"--diff-filter={changes}"
        specs = self.discarded()
        return self._list(top, "diff", *shape, "HEAD", "--", *specs) if specs else []

    def added(self) -> list[str]:
        """The untracked files and folders that it stages."""
        specs = self.options.operands or (WHOLE_CHECKOUT if self.options.has("-A --all") else [])
        adds = self.action == "add" and specs and not self.options.has("-u --update")
        return self._list(self.cwd, *UNTRACKED, "--exclude-standard", "--", *specs) if adds else []

    def discarded(self) -> list[str]:
        """The pathspecs under which staged changes go."""
        has, named = self.options.has, self.options.operands
        if self.action == "checkout":
            paths = len(named) > 1 or any(os.path.lexists(f"{self.cwd}/{name}") for name in named)
            return WHOLE_CHECKOUT if has("-f --force") and not paths else []
        forcing = {"switch": "-f --force --discard-changes", "reset": "--hard --merge"}
        return WHOLE_CHECKOUT if has(forcing.get(self.action, "")) else self._stashed()

    def _stashed(self) -> list[str]:
        words = self.options.operands
        verb, *specs = ["push", *words] if not words or self.options.dashes == 0 else words
        if self.action != "stash" or verb not in ("push", "save"):
            return []
        return specs if specs and verb == "push" else WHOLE_CHECKOUT

    def _list(self, base: str, *args: str) -> list[str]:
        try:
            found = [] if self.idle else git.fields(self.cwd, "--no-literal-pathspecs", *args)
        except (git.GitError, OSError):
            return []
        return [os.path.realpath(os.path.join(base, path)) for path in found]


def lost_events(project: Project, runs: Iterable[shell.Run]) -> Iterator[Ruling]:
    """Refuse each run that would take uncommitted events out of the record."""
    tails = os.path.join(project.root, places.FOLDER, "tails")

    def takes(paths: list[str]) -> bool:
        return any(inside(path, tails) or inside(tails, path) for path in paths)

    if not (project.exists and project.git):
        return
    # The events that a merge brings are safe on the other branch.
    added, safe = False, project.git.is_merging
    for run in map(GitRun, runs):
        added = added or takes(run.added())
        safe = safe or run.action == "commit"
        if not added and takes(run.untracked()):
            cause = CAUSE
        elif not safe and added and run.discarded() == WHOLE_CHECKOUT:
            cause = UNADDED
        # A broken record may be put back as git has it.
        elif not (safe or project.problems("public")) and takes(run.tracked(project.git.top, "AM")):
            cause = STAGED
        else:
            continue
        yield Ruling(project, f"git {run.action}", "refuse", cause=cause, command=True)


def lost_hooks(context: Context, runs: Iterable[shell.Run]) -> Iterator[Ruling]:
    """Refuse each run that would take away an uncommitted file with mnema's hooks."""
    if not (checkout := context.project.git):
        return
    for run in map(GitRun, runs):
        taken = run.untracked() + run.tracked(checkout.top, "A")
        if held := [ruling for path in taken for ruling in hook_config.removed(context, path)]:
            cause = HOOKS_LOST.format(held[0].target)
            yield Ruling(context.project, f"git {run.action}", "refuse", cause=cause, command=True)
