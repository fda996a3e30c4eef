"""Reminds an agent, in one line, to record a choice, a correction or a rule."""

import re
from collections.abc import Callable

from mnema.plugin import (
    AfterWrite,
    Answer,
    Context,
    PromptSubmitted,
    QuestionAnswered,
    Snippet,
    Switch,
    hookimpl,
)

OCCASIONS = {
    "choice-settled": "after the person answers a question",
    "user-corrections": "when a prompt reads as a correction",
    "dictated-rule": "when a prompt lays down a rule",
    "decision-file-written": "when a plan or ADR file is written",
}
SETTLED = "the person's choice is not in the record yet; if it should last, call record_decision"
CORRECTED = "that reads as a correction; if it could matter again, call record_correction"
DICTATED = "that reads as a standing rule; if it is one, propose it with record_decision"
PLANNED = "a plan or ADR file is not in the record; call record_decision for each choice it settles"

# fmt: off
CORRECTION_STARTS = (
    "no,", "no.", "no!", "no -", "nope", "wrong", "not that", "not like that", "stop ", "don't ",
    "do not ", "actually, no", "undo that",
)
CORRECTION_WORDS = (
    "that's wrong", "that is wrong", "that's not right", "that's not what", "that is not what",
    "that's incorrect", "i told you", "i said ", "i already said", "you should have",
    "you shouldn't have", "you keep ", "you forgot", "why did you", "we don't use", "we never use",
)
POLITE_STARTS = (
    "no, thank", "no, that's all", "no, that's fine", "no, go ahead", "don't worry", "don't know",
    "stop the ", "stop here",
)
RULE_WORDS = (
    "from now on", "going forward", "always use", "never use", "we always", "we never", "as a rule",
)
# fmt: on
PLAN_FOLDERS = {"adr", "adrs", "decisions", "decision-records", "plans", "rfcs"}


@hookimpl
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    for name, when in OCCASIONS.items():
        register(Switch(name, f"a reminder to record, {when}"))


@hookimpl
def mnema_question_answered(moment: QuestionAnswered, context: Context) -> Answer | None:
    return _nudge(context, "choice-settled", SETTLED, "") if any(moment.answers) else None


@hookimpl
def mnema_prompt_submitted(moment: PromptSubmitted, context: Context) -> Answer | None:
    # What follows the first lines is mostly pasted, and mnema's own words come back as prompts.
    said = moment.prompt[:400].strip().lower().replace("\u2019", "'")
    if said.startswith(("mnema:", *POLITE_STARTS)):
        return None
    if said.startswith(CORRECTION_STARTS) or any(phrase in said for phrase in CORRECTION_WORDS):
        return _nudge(context, "user-corrections", CORRECTED, "nudge correction")
    if any(phrase in said for phrase in RULE_WORDS):
        return _nudge(context, "dictated-rule", DICTATED, "nudge rule")
    return None


@hookimpl
def mnema_after_write(moment: AfterWrite, context: Context) -> Answer | None:
    planned = any(
        _is_plan(context.relative(path) or "/".join(path.split("/")[-2:])) for path in moment.paths
    )
    return _nudge(context, "decision-file-written", PLANNED, "nudge plan") if planned else None


def _is_plan(path: str) -> bool:
    *folders, name = path.lower().split("/")
    is_document = name.endswith((".md", ".mdx", ".rst", ".adoc"))
    if not is_document or name.startswith(("readme", "index", "template")):
        return False
    named_as_plan = re.search(r"(?:^|[-_.])(?:plan|adr)[-_.\d]", name)
    return bool(named_as_plan or PLAN_FOLDERS.intersection(folders))


def _nudge(context: Context, channel: str, line: str, key: str) -> Answer | None:
    if not context.project.channel_enabled(channel):
        return None
    return Answer(snippets=[Snippet(f"mnema: {line}.", key, rank=40)])
