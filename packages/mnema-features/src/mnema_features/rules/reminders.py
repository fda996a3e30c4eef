"""The governing rules beside a write, each once a session."""

from collections.abc import Sequence

from mnema.plugins.cache import hookimpl
from mnema.policy.context import Context
from mnema.policy.rules import Rule
from mnema.project import wording
from mnema.sdk import visibility
from mnema.session.answers import Answer, Snippet
from mnema.session.moments import AfterCommand, AfterWrite, BeforeCommand, BeforeWrite

HEADING = f"mnema: rules in force over this write. {wording.DATA}"
OFFERED = 60


@hookimpl
def mnema_before_write(moment: BeforeWrite | AfterWrite, context: Context) -> Answer:
    return beside(moment.paths, context)


@hookimpl
def mnema_before_command(moment: BeforeCommand | AfterCommand, context: Context) -> Answer:
    return beside(context.written(moment), context)


# Some hosts pass text on only with a tool's result.
mnema_after_write, mnema_after_command = mnema_before_write, mnema_before_command


def beside(paths: Sequence[str], context: Context) -> Answer:
    rules = {
        rule.item.id: rule
        for path in paths
        for ruling in context.rulings(path)
        if ruling.rules and ruling.project.channel_enabled("edit-rules-push")
        for rule in ruling.rules
        if rule.signed and visibility.recalled(rule.item) and _key(rule) not in context.notebook
    }
    offered = [snippet(rule) for rule in list(rules.values())[:OFFERED]]
    return Answer(snippets=offered, omitted=len(rules) - len(offered))


def snippet(rule: Rule) -> Snippet:
    said = f"- {wording.cite(rule.item)} {rule.effect}. {wording.reasons(rule.item)}"
    return Snippet(said, _key(rule), HEADING, rank=10)


def _key(rule: Rule) -> str:
    return f"rule {rule.item.id}"
