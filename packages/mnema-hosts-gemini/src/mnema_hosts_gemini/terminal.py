"""Whether a person is at Gemini CLI. Only the host's own process shows that, and only on Linux."""

import os

from mnema.plugin import environment

# The options that leave a session interactive: those that take a value, and those that do not.
VALUED = ("-m", "--model", "--approval-mode", "-i", "--prompt-interactive", "-r", "--resume")
FLAGS = ("-y", "--yolo", "-d", "--debug")


def is_attended() -> bool:
    """Whether the host runs interactively on a terminal. False whenever it is unsure."""
    if environment().variables.get("CI") or environment().variables.get("GITHUB_ACTIONS"):
        return False
    pid = environment().parent_pid
    try:
        for _ in range(4):
            with open(f"/proc/{pid}/cmdline", "rb") as file:
                words = os.fsdecode(file.read()).rstrip("\0").split("\0")
            if (arguments := _after_program(words)) is not None:
                devices = (os.readlink(f"/proc/{pid}/fd/{fd}") for fd in (0, 1))
                are_terminals = (path.startswith(("/dev/pts/", "/dev/tty")) for path in devices)
                return interactive(arguments) and all(are_terminals)
            with open(f"/proc/{pid}/stat", "rb") as file:
                pid = int(file.read().rpartition(b")")[2].split()[1])
    except OSError:
        pass
    return False


def interactive(arguments: list[str]) -> bool:
    """Whether every argument is one that is known to leave the session interactive."""
    rest = iter(arguments)
    for word in rest:
        if word in VALUED:
            if next(rest, "").startswith("-"):
                return False
        elif word not in FLAGS and word.partition("=")[0] not in VALUED:
            return False
    return True


def _after_program(words: list[str]) -> list[str] | None:
    for number, word in enumerate(words[:4]):
        if os.path.basename(word) in ("gemini", "gemini.js"):
            return words[number + 1 :]
    return None
