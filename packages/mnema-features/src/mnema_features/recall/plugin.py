"""Recall at its moments: a prompt, a read or write, a command, and a command's failure."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from mnema.plugin import (
    AfterCommand,
    AfterRead,
    AfterWrite,
    Answer,
    BeforeCommand,
    BeforeWrite,
    Command,
    CommandFailed,
    Context,
    PromptSubmitted,
    Relation,
    Switch,
    hookimpl,
)
from mnema_features.recall import (
    AT,
    BEFORE,
    CHANNEL,
    MAX_RECALLED,
    RECALL,
    SITUATION,
    SKIP_LOADED,
    TAG,
    TYPE,
    rule_words,
)

if TYPE_CHECKING:
    from mnema.sdk import Item
    from mnema_features.recall.engine import Recall
    from mnema_features.recall.hits import Hit
    from mnema_features.recall.loaded import Loaded


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("recall", f"{__package__}.cli:recall", "Read", 20))


@hookimpl
def mnema_register_relations(register: Callable[[Relation], None]) -> None:
    register(Relation(RECALL, target="text", parse=f"{__package__}.cues:parse_phrase"))
    register(Relation(SITUATION, target="text", parse=f"{__package__}.cues:parse_situation"))
    register(Relation(AT, target="path"))
    register(Relation(BEFORE, target="command"))
    for name in (TAG, TYPE):
        register(Relation(name, target="text", parse=f"{__package__}.cues:parse_label"))


@hookimpl
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    register(Switch(CHANNEL, "what a prompt, a path, a command or its failure brings back"))
    register(Switch(SKIP_LOADED, "leaving out the rules that a host loads from its own files"))


@hookimpl
def mnema_prompt_submitted(moment: PromptSubmitted, context: Context) -> Answer | None:
    return _prompted(context, moment.prompt)


@hookimpl
def mnema_command_failed(moment: CommandFailed, context: Context) -> Answer | None:
    from mnema_features.recall.request import failure

    return _prompted(context, failure(moment.output))


@hookimpl
def mnema_after_read(moment: AfterRead, context: Context) -> Answer | None:
    return _answer(context, _writing(context, moment.paths))


@hookimpl(advisory=True)
def mnema_before_write(moment: BeforeWrite | AfterWrite, context: Context) -> Answer | None:
    return _answer(context, _writing(context, moment.paths))


@hookimpl(advisory=True)
def mnema_before_command(moment: BeforeCommand | AfterCommand, context: Context) -> Answer | None:
    hits = _writing(context, context.command_writes(moment))
    if _any_cue(context, BEFORE):
        hits = _engine(context).running(context.reading(moment.command).runs) + hits
    return _answer(context, list({hit.item.id: hit for hit in hits}.values()))


# Some hosts pass text on only with a tool's result.
mnema_after_write, mnema_after_command = mnema_before_write, mnema_before_command


def _prompted(context: Context, prompt: str) -> Answer | None:
    if not context.project.channel_enabled(CHANNEL):
        return None
    return _answer(context, _engine(context).prompt(prompt, by_meaning=True))


def _answer(context: Context, hits: list["Hit"]) -> Answer | None:
    if not hits:
        return None
    from mnema_features.recall.snippets import sent_key, snippets

    def is_new(hit: "Hit") -> bool:
        return not any(context.was_sent(sent_key(one)) for one in (hit, hit._replace(is_sure=True)))

    fresh = list(filter(is_new, hits))
    shown = snippets(fresh[:MAX_RECALLED], context.free_context_share())
    return Answer(snippets=shown, omitted=len(fresh) - len(shown))


def _writing(context: Context, paths: Sequence[str]) -> list["Hit"]:
    if not (paths and _any_cue(context, AT)):
        return []
    # The worktrees of one project share a private tree, and each spells a path as the others do.
    private = context.project.paths.get("private")
    rulings = (ruling for path in paths for ruling in context.rulings(path))
    written = [one.target for one in rulings if one.project.paths.get("private") == private]
    return _engine(context).writing(written)


def _any_cue(context: Context, rel: str) -> bool:
    project = context.project
    return any(tree.has_links(rel) for tree in project.trees()) and project.channel_enabled(CHANNEL)


def _engine(context: Context) -> "Recall":
    from mnema_features.recall.engine import Recall

    @cache
    def loaded() -> "Loaded":
        from mnema_features.recall.loaded import in_session

        return in_session(context)

    def is_loaded(item: "Item", by_prompt: bool) -> bool:
        if not rule_words(item.body):
            return False
        return bool(loaded().in_time([item]) if by_prompt else loaded().now([item]))

    return Recall(context.project, is_loaded=is_loaded)
