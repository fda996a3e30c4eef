"""The cues and labels that a note, a correction or a skill is given."""

from collections.abc import Sequence
from typing import NamedTuple

from mnema import text
from mnema.errors import MnemaError
from mnema.features.addresses import addresses
from mnema.model import words
from mnema.model.items import AT, BEFORE, RECALL, TAG, TYPE, VALID_FROM, VALID_UNTIL
from mnema.project.screen import content
from mnema.project.trees import Project

Pair = tuple[str, str]


class Cues(NamedTuple):
    recall: Sequence[str] = ()
    at: Sequence[str] = ()
    before: Sequence[str] = ()
    tags: Sequence[str] = ()
    type: str | None = None
    valid_from: str | None = None
    valid_until: str | None = None

    def links(self, project: Project, cwd: str) -> list[Pair]:
        """Each as a relation and its target."""
        phrases = [part for each in self.recall for part in each.split(",") if part.strip()]
        typed = {
            RECALL: phrases,
            AT: self.at,
            BEFORE: self.before,
            TAG: self.tags,
            TYPE: [self.type] if self.type else [],
        }
        found = [
            (rel, t)
            for rel, own in typed.items()
            for each in own
            for t in targets(project, rel, each, cwd)
        ]
        return list(dict.fromkeys(found + validity(self.valid_from, self.valid_until)))


def validity(valid_from: str | None, valid_until: str | None) -> list[Pair]:
    if valid_from is None and valid_until is None:
        return []
    from mnema.project import dates

    start, end = dates.start(valid_from), dates.end(valid_until)
    if start and end and start > end:
        raise MnemaError("it would stop being valid before it starts; check the two dates")
    return [(rel, at) for rel, at in ((VALID_FROM, start), (VALID_UNTIL, end)) if at]


def targets(project: Project, rel: str, typed: str, cwd: str) -> list[str]:
    if rel == AT:
        return addresses(project, typed, cwd)
    said = content({RECALL: "recall word", BEFORE: "command"}.get(rel, rel), typed)
    if rel == BEFORE:
        from mnema.shell import check

        return [check(said)]
    if rel == RECALL and not words.terms(said):
        raise MnemaError(
            f"{text.line(said, 60)!r} would match too much to be a cue; give a distinctive word"
        )
    return [said if rel == RECALL else said.lower()]
