"""The shell reader, with mnema's errors and the hook's environment."""

from mnema.environment import environment
from mnema.errors import LimitError, MnemaError
from mnema_shell import patterns, walk
from mnema_shell.errors import PatternError, TooComplexError
from mnema_shell.patterns import matches
from mnema_shell.reading import Reading, Run, Write

__all__ = ["Reading", "Run", "Write", "check", "matches", "read"]


def read(command: str, cwd: str) -> Reading:
    """What a command runs and plainly writes. Raises LimitError if it cannot be read whole."""
    try:
        return walk.read(command, cwd, home=environment().expand_home("~"))
    except TooComplexError as error:
        raise LimitError(str(error)) from None


def check(pattern: str) -> str:
    """A command rule in its normal spelling. Raises MnemaError unless it is one simple command."""
    try:
        return patterns.check(pattern)
    except PatternError as error:
        raise MnemaError(str(error)) from None
