"""The gate around a shell command: what it plainly does is judged before, the rest seen after."""

import os

from mnema.plugins.cache import hookimpl
from mnema.policy.context import Context
from mnema.session.answers import Answer
from mnema.session.moments import AfterCommand, BeforeCommand
from mnema_features.post_check import post_check


@hookimpl
def mnema_before_command(moment: BeforeCommand, context: Context) -> Answer | None:
    from mnema.hooks import gate
    from mnema.policy.commands import RESTORING
    from mnema.policy.judge import judge

    cwd = os.path.join(context.session.cwd, moment.cwd)
    reading, rulings = judge(context, moment.command, cwd)
    answer = gate.hold(context, rulings)
    if answer and any(each.tree and each.by in RESTORING for each in reading.writes):
        answer = answer._replace(reason=f"{answer.reason}\nTo restore other files, name them.")
    if not (answer and answer.verdict == "refuse") and not context.rehearsal:
        # What the person is asked about now is not to be reported afterwards.
        asked = [each.path for each in rulings if answer and each.verdict == "ask"]
        if warning := post_check.prepare(context, moment.command, reading, asked):
            answer = (answer or Answer())._replace(warning=warning)
    return answer


@hookimpl
def mnema_after_command(moment: AfterCommand, context: Context) -> Answer | None:
    return post_check.report(context, moment.command)
