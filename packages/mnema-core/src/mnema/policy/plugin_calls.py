"""Calls the plugins that implement a hook, each by itself, so that one's fault stops no other."""

from mnema import text
from mnema.policy.context import Context
from mnema.registry import load
from mnema.session.answers import Answer, Snippet


def call_plugins(
    hook: str, context: Context, advisory: bool = False, **given: object
) -> dict[str, Answer]:
    """Each plugin's answer, by its name. Faults are added to `context.faults`.

    It calls the functions that may give a verdict or, with `advisory`, those that only add text.
    """
    answers, given["context"] = {}, context
    for function in context.project.registry.hooks.get(hook, ()):
        if function.advisory != advisory:
            continue
        try:
            arguments = (given[name] for name in function.arguments)
            if (answer := getattr(load(function.module), hook)(*arguments)) is not None:
                answers[function.plugin] = _checked(answer, function.advisory)
        except (Exception, SystemExit) as error:
            note_fault(context, f"plugin {function.plugin}", error)
    return answers


def note_fault(context: Context, what: str, error: BaseException) -> None:
    if (fault := f"the mnema {what} failed: {text.fault(error)}") not in context.faults:
        context.faults.append(fault)


def _checked(answer: object, advisory: bool) -> Answer:
    if not isinstance(answer, Answer) or answer.verdict not in (None, "refuse", "ask"):
        raise TypeError('a hook returns None or an Answer whose verdict is "refuse" or "ask"')
    if advisory and answer.verdict:
        raise TypeError("an advisory function gives no verdict")
    if not all(isinstance(s, Snippet) and isinstance(s.text, str) for s in answer.snippets):
        raise TypeError("an Answer's snippets must be Snippets of text")
    return answer._replace(reason=str(answer.reason), warning=str(answer.warning))
