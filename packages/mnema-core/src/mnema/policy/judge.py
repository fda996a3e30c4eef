"""Everything that can be said of a command before it runs."""

from mnema import shell, text
from mnema.errors import LimitError
from mnema.policy import commands, hook_config
from mnema.policy.context import Context
from mnema.policy.writes import Ruling

UNWIRING = (
    "it would take away {}, which runs mnema's hooks and is not committed; name the paths that "
    "the command is for"
)


def judge(context: Context, command: str, cwd: str) -> tuple[shell.Reading, list[Ruling]]:
    def refusal(said: str, cause: str) -> Ruling:
        return Ruling(context.project, text.line(said, 120), "refuse", [], cause, command=True)

    try:
        reading = context.reading(command, cwd)
    except LimitError as error:
        return shell.Reading([], []), [refusal(command, str(error))]
    rulings = commands.judge(context.guard, context.project, reading)
    for write in reading.writes:
        rulings += hook_config.removed(context, write.path) if write.tree else []
        rulings += hook_config.edited(context, write.path)
    if (git := context.project.git) and (sweeps := commands.sweeps(reading.runs)):
        from mnema.policy.git_discard import Sweep

        for sweep in map(Sweep, sweeps):
            taken = sweep.untracked() + sweep.tracked(git.top, "A")
            held = [each.path for path in taken for each in hook_config.removed(context, path)]
            rulings += [refusal(f"git {sweep.action}", UNWIRING.format(e)) for e in held[:1]]
    if any(run.program == "mnema" for run in reading.runs):
        from mnema.policy.person_only import loosened

        rulings += [
            refusal(said, cause) for said, cause in loosened(context, command, reading.runs)
        ]
    return reading, rulings
