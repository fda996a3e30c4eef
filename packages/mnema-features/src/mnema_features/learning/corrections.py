"""Records corrections."""

from typing import NamedTuple

from mnema.sdk import Actor, Project, content, corrections, optional, words
from mnema.sdk.results import WriteResult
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
) -> WriteResult:
    """Note a mistake and its fix."""
    tried, wrong = content("attempt", mistake.tried), content("reason", mistake.wrong_because)
    said = corrections.spell(tried, wrong, content("fix", mistake.fix))
    when = optional("context", mistake.when)
    if not (cues.recall or cues.at or cues.before):
        # A correction that never comes back teaches nothing, so its tags and context stand in.
        phrases = [phrase.replace(",", " ") for phrase in (*cues.tags, when or "")]
        usable = [phrase for phrase in phrases if 0 < len(words.terms(phrase)) <= MAX_CUE_WORDS]
        cues = cues._replace(recall=usable)
    note = new_note("correction", said, corrections.TOPIC, when or corrections.ANYWHERE)
    stored = store(project, actor, note, cues.links(project, cwd), scope, replaces)
    return report(project, actor, stored)
