"""Recording a correction: what was tried, why it was wrong, and the fix."""

from mnema.sdk import Actor, Project, content, corrections, optional, words
from mnema.sdk.results import WriteResult
from mnema_features.notes import writing
from mnema_features.recall.cues import Cues

LONGEST_CUE = 4


def correct(
    project: Project,
    actor: Actor,
    tried: str,
    wrong: str,
    fix: str,
    when: str | None,
    cues: Cues,
    *,
    scope: str | None = None,
    replaces: str | None = None,
    cwd: str = ".",
) -> WriteResult:
    said = corrections.spell(
        content("attempt", tried), content("reason", wrong), content("fix", fix)
    )
    when = optional("context", when)
    if not (cues.recall or cues.at or cues.before):
        # A correction that never comes back teaches nothing, so its tags and context stand in.
        usable = [
            each for each in (*cues.tags, when or "") if 0 < len(words.terms(each)) <= LONGEST_CUE
        ]
        cues = cues._replace(recall=[each.replace(",", " ") for each in usable])
    note = writing.blank("correction", said)._replace(
        title=corrections.TOPIC, about=when or corrections.ANYWHERE
    )
    return writing.add(project, actor, note, cues.links(project, cwd), scope, replaces)
