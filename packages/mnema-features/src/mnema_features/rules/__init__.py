"""Explaining, testing and approving past the rules over a path, a command or a commit."""
