"""What a shell command plainly runs and writes, found without running it."""

from mnema_shell.patterns import check, matches
from mnema_shell.reading import Reading, Run, Write
from mnema_shell.walk import read

__all__ = ["Reading", "Run", "Write", "check", "matches", "read"]
