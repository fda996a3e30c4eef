"""Which project a call is about."""

import os

from mnema import places
from mnema.hosts.host import Call
from mnema.policy.writes import Guard
from mnema.project.project import Project
from mnema.session.moments import AfterCommand, AfterWrite, BeforeCommand, BeforeWrite


def locate(call: Call, guard: Guard) -> Project | None:
    """The session's project, or else the one that it is writing into."""
    cwd = call.session.cwd
    if root := next(places.roots(os.path.realpath(cwd)), None):
        return guard.project(root)
    targets = [*written(call, BeforeWrite), *written(call, AfterWrite), "."]
    for moment in (each for each in call.moments if isinstance(each, BeforeCommand | AfterCommand)):
        from mnema import shell
        from mnema.policy.commands import sweeps, swept

        reading = shell.read(moment.command, os.path.join(cwd, getattr(moment, "cwd", "")))
        targets += [each.path for each in reading.writes] + [each.cwd for each in reading.runs]
        targets += [
            root for each in reading.writes if each.tree for root in places.below(each.path)
        ]
        targets += swept(sweeps(reading.runs))
    reached = (guard.reach(os.path.join(cwd, path.replace("\0", ""))) for path in targets)
    return next((project for each in reached for project, _ in each), None)


def written(call: Call, kind: type[BeforeWrite] | type[AfterWrite]) -> list[str]:
    return [path for each in call.moments if isinstance(each, kind) for path in each.paths]
