"""Turns the globs that a document states into addresses, as `mnema link` would."""

import re

from mnema.sdk import MnemaError, Project, content, text, text_checks
from mnema.sdk.addresses import MAX_EXPANDED, addresses
from mnema_features.adr.sources import Source

EVERYTHING = {".", "**", "**/*"}
ELSEWHERE = re.compile(r"~|[A-Za-z][\w+.-]*:/")
# Brackets that open a name, as in `app/[id].tsx`, are part of it.
OTHER_SYNTAX = re.compile(r"^!|\?|[^/\[(]\[|[!@+*]\(")


def normalise(project: Project, scope: str, sources: list[Source]) -> None:
    """Replace each document's globs by addresses. One that is unfit is noted, and left out."""
    known: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
    for source in sources:
        if source.document and (globs := tuple(source.document.governs)):
            if globs not in known:
                known[globs] = of_globs(project, scope, globs)
            governs, notes = known[globs]
            source.document = source.document._replace(governs=governs)
            source.notes += notes
            # A glob that is unfit may hold what must not be recorded.
            source.globs = tuple(governs) if notes else source.globs


def of_globs(project: Project, scope: str, globs: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The addresses for some globs, and a note on each that gives none."""
    if scope == "global" and globs:
        return [], ["Its scope is left out, since the global tree holds no addresses."]
    found: dict[str, None] = {}
    notes = []
    for glob in globs:
        try:
            found |= dict.fromkeys(_of_glob(project, scope, glob))
        except MnemaError as error:
            notes.append(f"A path of its scope is left out: {error}.")
        if max(len(found), len(notes)) > MAX_EXPANDED:
            return [], [f"Its scope is left out: it has over {MAX_EXPANDED} paths; use a *."]
    return [] if found.keys() & EVERYTHING else list(found), notes


def _of_glob(project: Project, scope: str, glob: str) -> list[str]:
    glob = content("path", glob).replace("\\", "/")
    if scope == "public":
        text_checks.screen_public(glob)
    if ELSEWHERE.match(glob):
        raise MnemaError(f"{text.line(glob, 80)} is outside the project")
    if OTHER_SYNTAX.search(glob):
        raise MnemaError(f"{text.line(glob, 80)} needs more than *, ** and braces")
    return addresses(project, glob.lstrip("/") or ".", project.root)
