"""The gate around a shell command: what it plainly does is judged before, the rest seen after."""

import os

from mnema.features.commands import aftermath
from mnema.hooks.answers import Answer
from mnema.hooks.context import Context
from mnema.hooks.moments import AfterCommand, BeforeCommand
from mnema.hooks.plugins import hookimpl


@hookimpl
def mnema_before_command(moment: BeforeCommand, context: Context) -> Answer | None:
    from mnema.features import gate
    from mnema.features.commands.judging import judge
    from mnema.project.commands import RESTORING

    cwd = os.path.join(context.session.cwd, moment.cwd)
    reading, rulings = judge(context, moment.command, cwd)
    answer = gate.hold(context, rulings)
    if answer and any(each.tree and each.by in RESTORING for each in reading.writes):
        answer = answer._replace(reason=f"{answer.reason}\nTo restore other files, name them.")
    if not (answer and answer.verdict == "refuse") and not context.rehearsal:
        # What the person is asked about now is not to be reported afterwards.
        asked = [each.path for each in rulings if answer and each.verdict == "ask"]
        if warning := aftermath.prepare(context, moment.command, reading, asked):
            answer = (answer or Answer())._replace(warning=warning)
    return answer


@hookimpl
def mnema_after_command(moment: AfterCommand, context: Context) -> Answer | None:
    return aftermath.report(context, moment.command)
