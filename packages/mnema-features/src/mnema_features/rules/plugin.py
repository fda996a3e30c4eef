"""Registers `mnema why` and its kin, and shows the rules over a write, each once a session."""

from collections.abc import Callable, Sequence

from mnema.plugin import (
    AfterCommand,
    AfterWrite,
    Answer,
    BeforeCommand,
    BeforeWrite,
    Command,
    Context,
    Snippet,
    Switch,
    Tool,
    hookimpl,
)
from mnema.sdk import rules, visibility, wording

HEADING = f"mnema: rules in force over this write. {wording.DATA}"
OFFERED = 60


REMINDERS = "edit-rules-push"


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("why", f"{__package__}.cli:why", "Read"))
    register(Command("rules", f"{__package__}.cli:rules", "Read"))
    register(Command("approve", f"{__package__}.cli:approve", "Hosts", 30))
    register(Command("trailer", f"{__package__}.cli:trailer", "Share"))
    register(Command("commits", f"{__package__}.cli:citing_commits", "Share"))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(
        Tool(
            f"{__package__}.tools:governing_rules",
            advice="Call governing_rules before changing an area.",
        )
    )


@hookimpl
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    register(Switch(REMINDERS, "the governing rules beside a write"))


@hookimpl(advisory=True)
def mnema_before_write(moment: BeforeWrite | AfterWrite, context: Context) -> Answer:
    return beside(moment.paths, context)


@hookimpl(advisory=True)
def mnema_before_command(moment: BeforeCommand | AfterCommand, context: Context) -> Answer:
    return beside(context.command_writes(moment), context)


# Some hosts pass text on only with a tool's result.
mnema_after_write, mnema_after_command = mnema_before_write, mnema_before_command


def beside(paths: Sequence[str], context: Context) -> Answer:
    rules = {
        rule.item.id: rule
        for path in paths
        for ruling in context.rulings(path)
        if ruling.rules and ruling.project.channel_enabled(REMINDERS)
        for rule in ruling.rules
        if rule.signed and visibility.recalled(rule.item) and not context.was_sent(_key(rule))
    }
    offered = [snippet(rule) for rule in list(rules.values())[:OFFERED]]
    return Answer(snippets=offered, omitted=len(rules) - len(offered))


def snippet(rule: rules.Rule) -> Snippet:
    said = f"- {wording.cite(rule.item)} {rule.effect}. {wording.reasons(rule.item)}"
    return Snippet(said, _key(rule), HEADING, rank=10, item=rule.item.id)


def _key(rule: rules.Rule) -> str:
    return f"rule {rule.item.id}"
