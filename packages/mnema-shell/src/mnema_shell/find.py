"""What `find` would select, print, delete and run."""

import os
from collections import deque
from collections.abc import Callable

from mnema_shell.call import Call
from mnema_shell.disk import fits
from mnema_shell.reading import UNKNOWN
from mnema_shell.wrappers import may_write

# Takes a path as find spells it, and whether it is a folder.
Test = Callable[[str, bool], bool]

EXECS = ("-exec", "-execdir", "-ok", "-okdir")
NEUTRAL = ("-depth", "-xdev", "-mount", "-true", "-noleaf")
PATTERNS = ("-name", "-iname", "-path", "-ipath", "-wholename")


class Find:
    """With a test that is not known here, such as `-mtime`, it selects unknown names."""

    def __init__(self, call: Call) -> None:
        self.call, self.rest = call, deque(call.args)
        self.roots: list[str] = []
        self.depths = {"-mindepth": 0, "-maxdepth": 2**31}
        self.printed: list[str] = []
        self.deleted: list[str] = []
        self.execs: list[tuple[list[str], list[str]]] = []
        self.actions: list[list[str]] = []
        self.filtered = self.opaque = self.pruned = self.walked = False
        while self._take("-H", "-L", "-P", "-E"):
            pass
        while self.rest and not self.rest[0].startswith(("-", "(", "!")):
            self.roots.append(self.rest.popleft())
        self.roots = self.roots or ["."]
        self.test = self._either()

    def output(self) -> str:
        self._walk()
        return "".join(path + "\n" for path in self.printed)

    def act(self) -> list[list[str]]:
        """Note what is deleted, and return the commands that are run."""
        deletes = any(action is self.deleted for action in self.actions)
        if deletes and not self.filtered:
            for root in self.roots:
                self.call.remove(root)
        elif deletes:
            self._walk()
            for path in self.deleted:
                self.call.write(path)
        commands = []
        for words, paths in self.execs:
            if may_write(words):
                self._walk()
            for path in paths or [UNKNOWN]:
                self.call.disk.budget.spend("expanded words", len(words))
                self.call.disk.budget.spend("characters", len(path) * sum(map(len, words)))
                commands.append([word.replace("{}", path) for word in words])
        return commands

    def _walk(self) -> None:
        if self.walked:
            return
        self.walked = True
        implied = not self.actions
        if self.opaque:
            for action in self.actions or [self.printed]:
                action += (f"{root}/{UNKNOWN}" for root in self.roots)
            return
        pending = [(root, self.call.is_folder(root), 0) for root in reversed(self.roots)]
        while pending:
            path, is_folder, depth = pending.pop()
            self.call.disk.budget.spend("tests by find", len(self.call.args) // 2 + 1)
            self.pruned = False
            if depth >= self.depths["-mindepth"] and self.test(path, is_folder) and implied:
                self.printed.append(path)
            if is_folder and not self.pruned and depth < self.depths["-maxdepth"]:
                entries = reversed(self.call.disk.entries(self.call.path(path)))
                parent = path.removesuffix("/")
                pending += ((f"{parent}/{name}", kind, depth + 1) for name, kind in entries)

    def _take(self, *words: str) -> str:
        return self.rest.popleft() if self.rest and self.rest[0] in words else ""

    def _next(self) -> str:
        return self.rest.popleft() if self.rest else ""

    def _either(self) -> Test:
        choices: list[list[Test]] = [[]]
        while self.rest and not self._take(")"):
            if self._take("-o", "-or"):
                choices.append([])
            elif not self._take("-a", "-and"):
                choices[-1].append(self._primary())
        return lambda path, kind: any(all(test(path, kind) for test in c) for c in choices)

    def _primary(self) -> Test:
        word = self._next()
        if word in ("(", "!", "-not"):
            with self.call.disk.budget:
                inner = self._either() if word == "(" else self._primary()
            return inner if word == "(" else lambda path, kind: not inner(path, kind)
        if word in EXECS:
            command: list[str] = []
            while self.rest and not self._take(";", *["+"] * (command[-1:] == ["{}"])):
                command.append(self._next())
            self.execs.append((command, []))
            return self._action(self.execs[-1][1])
        if word in ("-delete", "-print", "-print0"):
            return self._action(self.deleted if word == "-delete" else self.printed)
        if word in NEUTRAL:
            return lambda path, kind: True
        self.filtered = True
        return self._filter(word)

    def _action(self, paths: list[str]) -> Test:
        def note(path: str, is_folder: bool) -> bool:
            paths.append(path)
            return True

        self.actions.append(paths)
        return note

    def _prune(self, path: str, is_folder: bool) -> bool:
        self.pruned = True
        return True

    def _is_empty(self, path: str, is_folder: bool) -> bool:
        path = self.call.path(path)
        if is_folder:
            return not self.call.disk.entries(path)
        return os.path.isfile(path) and not os.path.getsize(path)

    def _filter(self, word: str) -> Test:
        if word in ("-prune", "-empty"):
            return self._prune if word == "-prune" else self._is_empty
        value = self._next() if word in (*PATTERNS, "-type", *self.depths) else UNKNOWN
        if word in PATTERNS and UNKNOWN not in value:
            fold = str.lower if word.startswith("-i") else str
            if word in ("-name", "-iname"):
                return lambda path, kind: fits(fold(path.rpartition("/")[2]), fold(value))
            return lambda path, kind: fits(fold(path), fold(value))
        if word == "-type" and value in ("f", "d"):
            return lambda path, kind: kind == (value == "d")
        if word in self.depths and value.isdecimal() and len(value) < 10:
            self.depths[word] = int(value)
        else:
            self.opaque = True
        return lambda path, kind: True
