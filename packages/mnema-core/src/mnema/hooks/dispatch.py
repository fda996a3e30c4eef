"""Runs a call's moments past every feature, and keeps the failure policy."""

from mnema import text
from mnema.hooks.fallback import describe, fallback
from mnema.hooks.locate import locate
from mnema.hosts.host import Call, Host
from mnema.plugins import cache
from mnema.policy.context import Context
from mnema.policy.writes import Guard
from mnema.session import last_run, state
from mnema.session.answers import Answer, Reply, Snippet, fit, strictest
from mnema.session.moments import (
    AfterWrite,
    BeforeCommand,
    BeforeWrite,
    Moment,
    SessionOpen,
    SubagentStart,
    TurnEnd,
    hook_name,
)

OWED = "owed "


def dispatch(host: Host, call: Call, plan: cache.Plan) -> Reply:
    guard = Guard()
    try:
        project = locate(call, guard)
        if not project:
            return Reply()
        return converse(Context(host.name, call.session, project, guard, plan), call, host.ceiling)
    except Exception as error:
        return fallback(call, f"mnema failed: {describe(error)}")
    finally:
        for project in guard.projects.values():
            project.close()


def converse(context: Context, call: Call, ceiling: int) -> Reply:
    plan = context.plan
    answers: list[Answer] = []
    moments = _with_openings(context, call)
    for moment in moments:
        if not context.rehearsal:
            last_run.note(context.root, context.host, type(moment).__name__)
        if isinstance(moment, AfterWrite):
            context.touch([*filter(None, map(context.relative, moment.paths))])
        said, faults = _ask(plan, moment, context)
        if faults:
            last = fallback(call._replace(moments=[moment]), "; ".join(faults))
            said.append(Answer(last.verdict, last.reason, warning=last.warning))
        binds = isinstance(moment, BeforeWrite | BeforeCommand) or (
            isinstance(moment, TurnEnd) and not moment.again
        )
        if isinstance(moment, TurnEnd):
            context.turn.keep(set())
        answers += said if binds else [each._replace(verdict=None) for each in said]
    verdict, reason = strictest(answers)
    if verdict == "ask" and not call.session.can_ask:
        verdict = "refuse"
    warning = _warning(context, plan, answers, moments)
    if verdict == "refuse" or not call.heard:
        return Reply(verdict, reason, "", warning)
    offered = [Snippet(warning, rank=0)] if warning else []
    seen = set()
    for snippet in (snippet for answer in answers for snippet in answer.snippets):
        if not snippet.key or not (snippet.key in context.notebook or snippet.key in seen):
            offered.append(snippet)
            seen.add(snippet.key)
    said_text, sent = fit(offered, sum(answer.omitted for answer in answers), ceiling)
    # If the person says no, the text is lost with the call, so it must be offered again.
    if verdict is None:
        context.notebook.add(*(snippet.key for snippet in sent if snippet.key))
        if ids := [each.key.split()[1] for each in sent if each.key.startswith(("note ", "rule "))]:
            context.touch((), ids)
    return Reply(verdict, reason, said_text, warning)


def _with_openings(context: Context, call: Call) -> list[Moment]:
    """The moments to run: an opening waits until the model can hear it."""
    book, moments = context.notebook, []
    for moment in call.moments:
        if isinstance(moment, SessionOpen):
            state.sweep()
            book.keep(book.keys if moment.source == "resume" else set())
        if isinstance(moment, SessionOpen | SubagentStart) and not call.heard:
            book.add(OWED + (moment.source if isinstance(moment, SessionOpen) else "subagent"))
        else:
            moments.append(moment)
    owed = [key for key in book.keys if key.startswith(OWED)]
    # Text beside a call that may be refused could be lost, so the opening waits for another.
    if owed and call.heard and not any(isinstance(m, BeforeWrite | BeforeCommand) for m in moments):
        book.keep(book.keys - set(owed))
        source = owed[0].removeprefix(OWED)
        moments.insert(0, SubagentStart() if source == "subagent" else SessionOpen(source))
    return moments


def _ask(plan: cache.Plan, moment: Moment, context: Context) -> tuple[list[Answer], list[str]]:
    answers, faults = [], []
    hook, given = hook_name(type(moment)), {"moment": moment, "context": context}
    for plugin, target, arguments in plan["hooks"].get(hook, ()):
        try:
            answer = getattr(cache.load(target), hook)(*(given[name] for name in arguments))
            if answer is not None:
                answers.append(_checked(answer))
        except (Exception, SystemExit) as error:
            faults.append(f"the mnema plugin {plugin} failed: {describe(error)}")
    if "gate" in plan["broken"]:
        faults.append(f"mnema's gate did not load: {plan['broken']['gate']}")
    return answers, faults


def _checked(answer: object) -> Answer:
    if not isinstance(answer, Answer) or answer.verdict not in (None, "refuse", "ask"):
        raise TypeError('a hook returns None or an Answer whose verdict is "refuse" or "ask"')
    if not all(
        isinstance(each, Snippet) and isinstance(each.text, str) for each in answer.snippets
    ):
        raise TypeError("an Answer's snippets must be Snippets of text")
    return answer._replace(reason=str(answer.reason), warning=str(answer.warning))


def _warning(
    context: Context, plan: cache.Plan, answers: list[Answer], moments: list[Moment]
) -> str:
    """Standing troubles are told at an opening and before a write, and otherwise only once."""
    standing = [f"mnema: {each}. Nothing from it is served." for each in context.project.problems()]
    if not any(isinstance(moment, SessionOpen | BeforeWrite) for moment in moments):
        standing = [each for each in standing if each not in context.notebook]
    skipped = [f"mnema skipped the plugin {name}: {why}." for name, why in plan["broken"].items()]
    if (inheritance := context.project.inheritance) and inheritance.error:
        skipped.append(f"mnema: {inheritance.error}.")
    standing += [each for each in skipped if each not in context.notebook]
    context.notebook.add(*standing)
    warnings = [*standing, *(answer.warning for answer in answers if answer.warning)]
    return text.line(" ".join(dict.fromkeys(warnings)), 2000)
