"""The errors that reading a command can raise."""


class TooComplexError(Exception):
    """A command is too large or too deeply nested to read whole."""


class PatternError(ValueError):
    """A command rule is not one simple command."""
