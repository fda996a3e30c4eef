"""What a shell command plainly runs and writes, found without running it."""

from mnema.shell.patterns import check, matches
from mnema.shell.reading import Reading, Run, Write
from mnema.shell.walk import read

__all__ = ["Reading", "Run", "Write", "check", "matches", "read"]
