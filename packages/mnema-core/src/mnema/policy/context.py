"""What a feature is handed beside its moment."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from mnema import files
from mnema.errors import LimitError
from mnema.plugins.cache import Plan
from mnema.policy.writes import Guard, Ruling
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.session import session_log
from mnema.session.moments import AfterCommand, BeforeCommand, Session
from mnema.session.state import Notebook

if TYPE_CHECKING:
    from mnema.shell import Reading

USUAL_WINDOW = 200_000
MOST_WRITES = 20
# Set for a dry run: the verdict is real, and nothing is logged.
REHEARSAL = "MNEMA_REHEARSAL"


class Context:
    """What a feature is handed beside its moment. Only the documented members are public."""

    def __init__(
        self,
        host: str,
        session: Session,
        project: Project,
        guard: Guard,
        plan: Plan,
        rehearsal: bool = False,
    ) -> None:
        self.host = host
        """The name of the host."""
        self.session = session
        """The session that the moment belongs to."""
        self.root = project.root
        """The project's root folder."""
        self.project, self.guard, self.plan = project, guard, plan
        self.rehearsal = rehearsal or REHEARSAL in os.environ
        self.actor = Actor(host, os.environ.get("MNEMA_RUN") or session.id or None)
        self.notebook = Notebook(session.id and f"{host} {session.id} {session.subagent}")
        if session.window:
            self.notebook.add(f"window {session.window:.0f}")
        self._readings: dict[str, Reading] = {}
        self._rulings: dict[str, list[Ruling]] = {}

    def relative(self, path: str) -> str | None:
        """A path as the project spells it, symlinks resolved. None if it is outside."""
        real = os.path.realpath(os.path.join(self.session.cwd, path))
        inside = real == self.root or real.startswith(self.root + os.sep)
        return os.path.relpath(real, self.root).replace(os.sep, "/") if inside else None

    def verdict(self, path: str) -> str:
        """What the record says of a write: "refuse", "ask", "governs" or "none"."""
        return next((ruling.verdict for ruling in self.rulings(path)), "none")

    @cached_property
    def turn(self) -> Notebook:
        # The paths changed in this turn, subagents' included.
        return Notebook(self.session.id and f"{self.host} {self.session.id} turn")

    def touch(self, paths: Sequence[str], sent: Sequence[str] = ()) -> None:
        if paths:
            self.turn.add(*paths)
        if (
            self.session.id
            and not self.rehearsal
            and self.project.channel_enabled("session-journal")
        ):
            session_log.note(self.root, self.host, self.session.id, paths, sent)

    def free(self) -> float | None:
        # A host may give the size of its window at some moments and the fill at others.
        sizes = [int(key[7:]) for key in self.notebook.keys if key.startswith("window ")]
        window = self.session.window or max(sizes, default=USUAL_WINDOW)
        return 1 - self.session.used / window if self.session.used else None

    def reading(self, command: str, cwd: str = "") -> "Reading":
        # Several features read the same command, and the first knows best where it runs.
        if command not in self._readings:
            from mnema.shell import read

            self._readings[command] = read(command, os.path.join(self.session.cwd, cwd))
        return self._readings[command]

    def written(self, moment: BeforeCommand | AfterCommand) -> list[str]:
        # What a command plainly writes is noted before it, to spare a second parse after it.
        mark = f"writes {files.checksum(moment.command)} "
        if isinstance(moment, AfterCommand):
            return sorted(key[len(mark) :] for key in self.notebook.keys if key.startswith(mark))
        try:
            writes = self.reading(moment.command, moment.cwd).writes[:MOST_WRITES]
        except LimitError:
            return []
        found = [each.path for each in writes if self.relative(each.path)]
        self.notebook.add(*(mark + path for path in found))
        return found

    def rulings(self, path: str) -> list[Ruling]:
        if path not in self._rulings:
            self._rulings[path] = self.guard.judge(path, self.session.cwd, self.project)
        return self._rulings[path]
