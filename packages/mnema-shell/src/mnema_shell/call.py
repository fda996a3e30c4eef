"""One simple command, as the readers of particular programs see it."""

import os

from mnema_shell.disk import Disk, locate
from mnema_shell.reading import UNKNOWN, Stream, Write

DEVICES = ("/dev/null", "/dev/zero", "/dev/std", "/dev/tty", "/dev/fd/", "/dev/tcp/", "/dev/udp/")


class Call:
    def __init__(
        self, program: str, args: list[str], cwd: str, stdin: Stream, disk: Disk, out: list[Write]
    ) -> None:
        self.program, self.args, self.cwd = program, args, cwd
        self.stdin, self.disk, self.out = stdin, disk, out

    def path(self, word: str) -> str:
        return locate(self.cwd, word)

    def is_folder(self, word: str) -> bool:
        return self.disk.is_folder(self.path(word))

    def write(self, word: str, tree: bool = False) -> None:
        """Note a write. An unknown name in a known folder is called `_`."""
        path = self.path(word)
        if UNKNOWN in path:
            if path.startswith(UNKNOWN) or not os.path.dirname(word.partition(UNKNOWN)[0]):
                return
            path, tree = os.path.join(os.path.dirname(path.partition(UNKNOWN)[0]), "_"), False
        if not path.startswith(DEVICES):
            self.disk.budget.spend("written paths")
            self.disk.budget.spend("characters", len(path))
            self.out.append(Write(path, tree, self.program))

    def remove(self, word: str) -> None:
        """Note that a path goes with all under it. A file or a link has nothing under it."""
        path = self.path(word)
        link = os.path.islink(path) and not word.endswith(("/", "/."))
        self.write(word, tree=not link and not os.path.isfile(path))
