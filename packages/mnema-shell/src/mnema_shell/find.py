"""What `find` would select, print, delete and run."""

import os
from collections import deque
from collections.abc import Callable

from mnema_shell.call import Call
from mnema_shell.disk import matches_glob
from mnema_shell.reading import UNKNOWN
from mnema_shell.wrappers import may_write

# Takes a path as find spells it, and whether it is a folder.
Test = Callable[[str, bool], bool]

EXEC_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
ALWAYS_TRUE = ("-depth", "-xdev", "-mount", "-true", "-noleaf")
PATTERN_TESTS = ("-name", "-iname", "-path", "-ipath", "-wholename")


class Find:
    """One `find` command, parsed into a test for each path.

    With a test that is not known here, such as `-mtime`, it selects unknown names.
    """

    def __init__(self, call: Call) -> None:
        self.call, self.rest = call, deque(call.args)
        self.roots: list[str] = []
        self.depths = {"-mindepth": 0, "-maxdepth": 2**31}
        self.printed: list[str] = []
        self.deleted: list[str] = []
        self.execs: list[tuple[list[str], list[str]]] = []
        self.actions: list[list[str]] = []
        self.filtered = self.has_unknown_test = self.pruned = self.walked = False
        while self._take("-H", "-L", "-P", "-E"):
            pass
        while self.rest and not self.rest[0].startswith(("-", "(", "!")):
            self.roots.append(self.rest.popleft())
        self.roots = self.roots or ["."]
        self.test = self._expression()

    def output(self) -> str:
        """What it prints, one path to a line."""
        self._walk()
        return "".join(path + "\n" for path in self.printed)

    def apply_actions(self) -> list[list[str]]:
        """Note what is deleted, and return the commands that are run."""
        deletes = any(action is self.deleted for action in self.actions)
        if deletes and not self.filtered:
            for root in self.roots:
                self.call.remove(root)
        elif deletes:
            self._walk()
            self.call.write_each(self.deleted)
        commands = []
        for words, paths in self.execs:
            if may_write(words):
                self._walk()
            for path in paths or [UNKNOWN]:
                self.call.budget.spend("expanded words", len(words))
                self.call.budget.spend("characters", len(path) * sum(map(len, words)))
                commands.append([word.replace("{}", path) for word in words])
        return commands

    def _walk(self) -> None:
        """Try the test on every path under the roots, once. Each action collects its paths."""
        if self.walked:
            return
        self.walked = True
        implied = not self.actions
        if self.has_unknown_test:
            for action in self.actions or [self.printed]:
                action += (f"{root}/{UNKNOWN}" for root in self.roots)
            return
        pending = [(root, self.call.is_folder(root), 0) for root in reversed(self.roots)]
        while pending:
            path, is_folder, depth = pending.pop()
            self.call.budget.spend("tests by find", len(self.call.args) // 2 + 1)
            self.pruned = False
            if depth >= self.depths["-mindepth"] and self.test(path, is_folder) and implied:
                self.printed.append(path)
            if is_folder and not self.pruned and depth < self.depths["-maxdepth"]:
                entries = reversed(self.call.disk.entries(self.call.path(path)))
                parent = path.removesuffix("/")
                pending += ((f"{parent}/{name}", is_dir, depth + 1) for name, is_dir in entries)

    def _take(self, *words: str) -> str:
        return self.rest.popleft() if self.rest and self.rest[0] in words else ""

    def _next(self) -> str:
        return self.rest.popleft() if self.rest else ""

    def _expression(self) -> Test:
        """Parse tests joined by `-a` and `-o`, up to a closing parenthesis."""
        choices: list[list[Test]] = [[]]
        while self.rest and not self._take(")"):
            if self._take("-o", "-or"):
                choices.append([])
            elif not self._take("-a", "-and"):
                choices[-1].append(self._primary())
        return lambda path, is_dir: any(all(test(path, is_dir) for test in run) for run in choices)

    def _primary(self) -> Test:
        """Parse one test, action, negation or group."""
        word = self._next()
        if word in ("(", "!", "-not"):
            with self.call.budget:
                inner = self._expression() if word == "(" else self._primary()
            return inner if word == "(" else lambda path, is_dir: not inner(path, is_dir)
        if word in EXEC_ACTIONS:
            command: list[str] = []
            while self.rest and not self._take(";"):
                if command[-1:] == ["{}"] and self._take("+"):
                    break
                command.append(self._next())
            self.execs.append((command, []))
            return self._action(self.execs[-1][1])
        if word in ("-delete", "-print", "-print0"):
            return self._action(self.deleted if word == "-delete" else self.printed)
        if word in ALWAYS_TRUE:
            return lambda path, is_dir: True
        self.filtered = True
        return self._filter(word)

    def _action(self, paths: list[str]) -> Test:
        """A test that always passes, and adds the path to `paths`."""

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
        value = self._next() if word in (*PATTERN_TESTS, "-type", *self.depths) else UNKNOWN
        if word in PATTERN_TESTS and UNKNOWN not in value:
            case = str.lower if word.startswith("-i") else str
            if word in ("-name", "-iname"):
                return lambda path, is_dir: matches_glob(case(path.rpartition("/")[2]), case(value))
            return lambda path, is_dir: matches_glob(case(path), case(value))
        if word == "-type" and value in ("f", "d"):
            return lambda path, is_dir: is_dir == (value == "d")
        if word in self.depths and value.isdecimal() and len(value) < 10:
            self.depths[word] = int(value)
        else:
            self.has_unknown_test = True
        return lambda path, is_dir: True
