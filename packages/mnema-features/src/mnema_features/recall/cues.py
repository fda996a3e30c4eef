"""The cues and labels that a note, a correction or a skill is given."""

from collections.abc import Sequence
from typing import NamedTuple

from mnema import text
from mnema.errors import MnemaError
from mnema.model import rels, words
from mnema.project.project import Project
from mnema.project.text_checks import content
from mnema.sdk.addresses import addresses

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
            rels.RECALL: phrases,
            rels.AT: self.at,
            rels.BEFORE: self.before,
            rels.TAG: self.tags,
            rels.TYPE: [self.type] if self.type else [],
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
    from mnema import dates

    start, end = dates.start(valid_from), dates.end(valid_until)
    if start and end and start > end:
        raise MnemaError("it would stop being valid before it starts; check the two dates")
    return [(rel, at) for rel, at in ((rels.VALID_FROM, start), (rels.VALID_UNTIL, end)) if at]


def targets(project: Project, rel: str, typed: str, cwd: str) -> list[str]:
    if rel == rels.AT:
        return addresses(project, typed, cwd)
    said = content({rels.RECALL: "recall word", rels.BEFORE: "command"}.get(rel, rel), typed)
    if rel == rels.BEFORE:
        from mnema.shell import check

        return [check(said)]
    if rel == rels.RECALL and not words.terms(said):
        raise MnemaError(
            f"{text.line(said, 60)!r} would match too much to be a cue; give a distinctive word"
        )
    return [said if rel == rels.RECALL else said.lower()]
