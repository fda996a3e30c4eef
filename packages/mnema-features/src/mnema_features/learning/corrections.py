"""Records corrections."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from mnema.sdk import Actor, Project, content, corrections, optional, words
from mnema.sdk.results import WriteResult
from mnema_features.decisions import decisions
from mnema_features.decisions.guards import Guard, guard_terms
from mnema_features.notes.notes import report
from mnema_features.notes.storing import new_note, store
from mnema_features.recall.cues import Cues

MAX_CUE_WORDS = 4


class Mistake(NamedTuple):
    """What was tried, why it was wrong, the fix, and the work in which it happened."""

    tried: str
    wrong_because: str
    fix: str
    when: str | None


def correct(
    project: Project,
    actor: Actor,
    mistake: Mistake,
    cues: Cues,
    cwd: str,
    scope: str | None = None,
    replaces: str | None = None,
    guards: Sequence[Guard] = (),
) -> WriteResult:
    """Note a mistake and its fix. With `guards`, also propose a decision that has them."""
    tried, wrong = content("attempt", mistake.tried), content("reason", mistake.wrong_because)
    said = corrections.spell(tried, wrong, content("fix", mistake.fix))
    when = optional("context", mistake.when)
    if not (cues.recall or cues.at or cues.before):
        # A correction that never comes back teaches nothing, so its tags and context stand in.
        phrases = [phrase.replace(",", " ") for phrase in (*cues.tags, when or "")]
        usable = [phrase for phrase in phrases if 0 < len(words.terms(phrase)) <= MAX_CUE_WORDS]
        cues = cues._replace(recall=usable)
    note = new_note("correction", said, corrections.TOPIC, when or corrections.ANYWHERE)
    for guard in guards:
        # Before anything is written, so that a malformed guard leaves no correction behind.
        guard_terms(project.require(), note._replace(scope="private"), guard, cwd)
    stored = store(project, actor, note, cues.links(project, cwd), scope, replaces)
    result = report(project, actor, stored)
    if not guards:
        return result
    # Its words are the correction's, so it is shared no more widely than that.
    where = "public" if stored.note.scope == "public" else "private"
    proposed = decisions.record(
        project, actor, mistake.fix, wrong, tried, paths={}, scope=where, cwd=cwd, guards=guards
    )
    review = "Tell the person, who accepts it or shares it with the team in `mnema review`."
    return evolve(result, notes=[*result.notes, proposed.summary, *proposed.notes, review])
