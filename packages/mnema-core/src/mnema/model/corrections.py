"""The text of a correction: an observation in a fixed form, which any reader can show."""

TOPIC = "correction"
ANYWHERE = "any work"
TRIED, WRONG, FIX = "Tried: ", "\nWrong because: ", "\nFix: "


def spell(tried: str, wrong: str, fix: str) -> str:
    """A correction's three parts as one text."""
    # Indenting keeps a line of the text from passing for the start of the next part.
    tried, wrong, fix = (part.replace("\n", "\n  ") for part in (tried, wrong, fix))
    return f"{TRIED}{tried}{WRONG}{wrong}{FIX}{fix}"


def parts(body: str) -> tuple[str, str, str] | None:
    """What was tried, why it was wrong, and the fix. None if the text is no correction."""
    tried, _, rest = body.removeprefix(TRIED).partition(WRONG)
    wrong, _, fix = rest.partition(FIX)
    return (tried, wrong, fix) if fix and body.startswith(TRIED) else None
