"""A correction is an observation in a fixed form, so any reader of the format can show it."""

TOPIC = "correction"
ANYWHERE = "any work"
TRIED, WRONG, FIX = "Tried: ", "\nWrong because: ", "\nFix: "


def spell(tried: str, wrong: str, fix: str) -> str:
    # Indenting keeps a line of the text from passing for the start of the next part.
    parts = (each.replace("\n", "\n  ") for each in (tried, wrong, fix))
    return "".join(map(str.__add__, (TRIED, WRONG, FIX), parts))


def parts(body: str) -> tuple[str, str, str] | None:
    """What was tried, why it was wrong, and the fix."""
    tried, _, rest = body.removeprefix(TRIED).partition(WRONG)
    wrong, _, fix = rest.partition(FIX)
    return (tried, wrong, fix) if fix and body.startswith(TRIED) else None
