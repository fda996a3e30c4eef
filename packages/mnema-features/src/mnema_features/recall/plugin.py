"""Recall at its three moments: a prompt, a write and a command."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mnema.model import rels
from mnema.plugins.cache import hookimpl
from mnema.policy.context import Context
from mnema.session.answers import Answer
from mnema.session.moments import (
    AfterCommand,
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    PromptSubmitted,
)

if TYPE_CHECKING:
    from mnema_features.recall.engine import Hit, Recall

CHANNEL = "recall-document"


@hookimpl
def mnema_prompt_submitted(moment: PromptSubmitted, context: Context) -> Answer | None:
    return (
        answer(context, _engine(context).prompt(moment.prompt))
        if context.project.channel_enabled(CHANNEL)
        else None
    )


@hookimpl
def mnema_before_write(moment: BeforeWrite | AfterWrite, context: Context) -> Answer | None:
    return answer(context, _writing(context, moment.paths))


@hookimpl
def mnema_before_command(moment: BeforeCommand | AfterCommand, context: Context) -> Answer | None:
    hits = _writing(context, context.written(moment))
    if _any_cue(context, rels.BEFORE):
        hits = _engine(context).running(context.reading(moment.command).runs) + hits
    return answer(context, list({hit.item.id: hit for hit in hits}.values()))


# Some hosts pass text on only with a tool's result.
mnema_after_write, mnema_after_command = mnema_before_write, mnema_before_command


def answer(context: Context, hits: list["Hit"]) -> Answer | None:
    if not hits:
        return None
    from mnema_features.recall import showing
    from mnema_features.recall.engine import MOST

    fresh = [hit for hit in hits if showing.key(hit.item) not in context.notebook]
    return Answer(
        snippets=showing.snippets(fresh[:MOST], context.free()), omitted=len(fresh[MOST:])
    )


def _writing(context: Context, paths: Sequence[str]) -> list["Hit"]:
    if not (paths and _any_cue(context, rels.AT)):
        return []
    return _engine(context).writing([*filter(None, map(context.relative, paths))])


def _any_cue(context: Context, rel: str) -> bool:
    project = context.project
    return any(
        tree.links("rel = ?", rel, order="rel", limit=1) for tree in project.trees()
    ) and project.channel_enabled(CHANNEL)


def _engine(context: Context) -> "Recall":
    from mnema_features.recall.engine import Recall

    return Recall(context.project)
