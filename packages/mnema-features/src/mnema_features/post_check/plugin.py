"""Notes the guarded files before a shell command, and compares them after it."""

from mnema.plugin import AfterCommand, Answer, BeforeCommand, Context, hookimpl
from mnema_features.post_check import post_check


@hookimpl(advisory=True)
def mnema_before_command(moment: BeforeCommand, context: Context) -> Answer | None:
    if context.dry_run or any(ruling.verdict == "refuse" for ruling in context.held):
        return None
    # What the person is asked about now is not to be reported afterwards.
    asked = [ruling.target for ruling in context.held]
    reading = context.reading(moment.command, moment.cwd)
    return Answer(warning=post_check.prepare(context, moment.command, reading, asked))


@hookimpl
def mnema_after_command(moment: AfterCommand, context: Context) -> Answer | None:
    return post_check.report(context, moment.command)
