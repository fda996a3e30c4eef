"""Judges a write: finds the projects that a path lies in, and what each says of it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from mnema import places, text
from mnema.model import paths
from mnema.policy import rules
from mnema.policy.rules import Rule
from mnema.project import wording
from mnema.project.project import Project

SHOWN = 4
OWN_FILES = "mnema's own files change only through its commands and tools"


class Ruling(NamedTuple):
    """`cause` is set where the verdict comes from mnema itself rather than from `rules`.

    With `command`, `path` is the command that was judged.
    """

    project: Project
    path: str
    verdict: str
    rules: list[Rule]
    cause: str = ""
    command: bool = False

    def binding(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.verdict == self.verdict]

    def explain(self) -> str:
        path = text.line(self.path, 300)
        what = f"the command `{path}`" if self.command else f"the write to {path}"
        if self.cause:
            return f"mnema refused {what}: {text.line(self.cause)}."
        lead = {
            "refuse": f"mnema refused {what}.",
            "ask": f"mnema holds {what} until a person agrees.",
        }
        lines = [lead[self.verdict]]
        for rule in self.binding()[:SHOWN]:
            unsigned = "" if rule.signed else " (by unsigned lines in the record)"
            why = wording.reasons(rule.item, 600)
            lines.append(f"{wording.cite(rule.item)} {rule.effect}{unsigned}. {why}")
        if len(self.binding()) > SHOWN:
            lines.append(f"{len(self.binding()) - SHOWN} more rules say the same.")
        return "\n".join(lines)


class Guard:
    """With `frozen`, judges by the last good indexes and never reads the record's files."""

    def __init__(self, frozen: bool = False) -> None:
        self.frozen = frozen
        self.projects: dict[str, Project] = {}
        self._unknown: set[str] = set()

    @classmethod
    def over(cls, project: Project) -> "Guard":
        """A guard that shares a project which is already open."""
        guard = cls()
        if project.exists:
            guard.projects[project.root] = project
        return guard

    def project(self, root: str) -> Project:
        root = os.path.realpath(root)
        if root not in self.projects:
            self.projects[root] = Project(root)
            if self.frozen and not self.projects[root].freeze():
                self._unknown.add(root)
        return self.projects[root]

    def reach(self, path: str, follow: bool = True) -> Iterator[tuple[Project, str]]:
        """Each project that an absolute path lies in, as spelt or through symlinks, and the path
        as that project spells it. A project nested in another answers to both.
        """
        folder, name = os.path.split(path)
        real = os.path.realpath(path) if follow else os.path.join(os.path.realpath(folder), name)
        for target in dict.fromkeys(map(os.path.normpath, (path, real))):
            git, found = None, False
            for root in places.roots(target):
                if git and not (inside(root, git.top) or git.is_submodule):
                    break
                git, found = places.checkout(root), True
                project = self.project(root)
                yield project, os.path.join(project.root, os.path.relpath(target, root))
            if not found or _in_bare_worktree(target):
                yield from self._borrowed(target)

    def judge(
        self, path: str, cwd: str, here: Project | None = None, follow: bool = True
    ) -> list[Ruling]:
        """The rulings on a write, strictest first. `here` is the session's own project.

        Without `follow`, a symlink at the path is itself what changes.
        """
        path = os.path.join(cwd, os.path.expanduser(path)).replace("\0", "")
        found: dict[tuple[str, str], Ruling] = {}
        for project, target in self.reach(path, follow):
            shown = paths.spell(paths.segments(target, project.root) or ())
            if (project.root, shown) not in found:
                found[project.root, shown] = self._rule(project, target, shown)
        if here and not found and _own_file(here, path):
            found["", ""] = Ruling(here, path, "refuse", [], OWN_FILES)
        return sorted(found.values(), key=lambda ruling: rules.VERDICTS.index(ruling.verdict))

    def _rule(self, project: Project, target: str, shown: str) -> Ruling:
        if places.FOLDER in shown.casefold().split("/") or _own_file(project, target):
            return Ruling(project, shown, "refuse", [], OWN_FILES)
        if project.root in self._unknown:
            cause = "the record is not indexed yet, so its rules are unknown; try again in a moment"
            return Ruling(project, shown, "refuse", [], cause)
        if problems := project.problems("public", "private"):
            return Ruling(project, shown, "refuse", [], problems[0])
        covering = rules.covering(project, shown, unsigned=True)
        return Ruling(project, shown, rules.verdict(covering), covering)

    def _borrowed(self, target: str) -> Iterator[tuple[Project, str]]:
        """A linked worktree with no record of its own answers to the main checkout's."""
        git = places.checkout(target)
        if git and git.own != git.common and os.path.basename(git.common) == ".git":
            main = os.path.dirname(git.common)
            twin = os.path.normpath(os.path.join(main, os.path.relpath(target, git.top)))
            root = next(places.roots(twin), None)
            if root and inside(root, main):
                yield (
                    self.project(root),
                    os.path.join(os.path.realpath(root), os.path.relpath(twin, root)),
                )


def approval(target: str) -> str:
    """The command with which a person approves what was held."""
    import shlex

    target = f"./{target}" if target.startswith("-") else target
    return text.line(shlex.join(["mnema", "approve", target]))


def _in_bare_worktree(target: str) -> bool:
    git = places.checkout(target)
    if not git or git.own == git.common:
        return False
    return not inside(next(places.roots(target), ""), git.top)


def _own_file(project: Project, path: str) -> bool:
    folders = [places.home(), places.cache()]
    if project.git:
        folders.append(os.path.join(project.git.common, "mnema"))
    real = os.path.realpath(path)
    return any(inside(real, os.path.realpath(each)) or inside(path, each) for each in folders)


def inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
