"""Tells from its text alone that a command only reads. Nothing here looks at the disk."""

import re

PROGRAMS = "cd pwd ls cat head tail wc grep rg echo true test stat which diff"
ACTIONS = {"git": "status diff log show", "mnema": "status doctor"}
MAX_LENGTH = 4096
QUIETING = r"[12]?>(?:&[12]| ?/dev/null)(?![^\s;&|])"
# Redirections, expansions and groups, and the options with which a reader writes or runs.
DOUBTFUL = r"[<>$`(){}]|--output|--pre\b"


def only_reads(command: str) -> bool:
    """Whether a command is no more than plain runs of programs that change nothing."""
    if len(command) > MAX_LENGTH:
        return False
    command = re.sub(QUIETING, " ", command)
    # Splitting inside quotes too can only make more runs that must pass.
    runs = filter(None, map(str.split, re.split(r"[;&|\n]", command)))
    return not re.search(DOUBTFUL, command) and all(map(_reads, runs))


def _reads(words: list[str]) -> bool:
    program, action, *_ = *words, ""
    return program in PROGRAMS.split() or action in ACTIONS.get(program, "").split()
