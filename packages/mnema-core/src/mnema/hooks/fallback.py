"""What is answered after a fault or at the deadline."""

import os

from mnema import places, text
from mnema.hooks.locate import locate, written
from mnema.hosts.host import Call, Host
from mnema.policy.writes import Guard
from mnema.session.answers import Reply
from mnema.session.moments import BeforeCommand, BeforeWrite


def fallback(call: Call, fault: str) -> Reply:
    """The reply when something failed: refuse what the last good index guards, and warn."""
    guard, reasons = Guard(frozen=True), []
    try:
        if not (project := locate(call, guard)):
            return Reply()
        cwd = call.session.cwd
        rulings = [
            e for path in written(call, BeforeWrite) for e in guard.judge(path, cwd, project)[:1]
        ]
        for moment in (each for each in call.moments if isinstance(each, BeforeCommand)):
            from mnema import shell
            from mnema.policy import commands

            reading = shell.read(moment.command, os.path.join(cwd, moment.cwd))
            rulings += commands.judge(guard, project, reading)
        reasons = [each.explain() for each in rulings if each.verdict in ("refuse", "ask")]
    except Exception as error:
        fault += f"; the last good index failed too: {describe(error)}"
        targets = (os.path.join(call.session.cwd, each) for each in written(call, BeforeWrite))
        folders = (folder for each in targets for folder in places.upward(os.path.normpath(each)))
        if any(os.path.isdir(os.path.join(each, places.FOLDER, "tails")) for each in folders):
            reasons = ["mnema refused the write, since it cannot tell which rules apply."]
    warning = f"{fault}. `mnema status` may say more."
    return Reply("refuse" if reasons else None, "\n".join([*reasons[:5], warning]), "", warning)


def lone_host(name: str) -> Host:
    """An adapter loaded without the other plugins, for when it is their scan that failed."""
    from importlib.metadata import entry_points

    offered: list[Host] = []
    for point in entry_points(group="mnema", name=name):
        point.load().mnema_register_hosts(register=offered.append)
    return next(each for each in offered if each.name == name)


def describe(error: BaseException) -> str:
    return text.line(f"{type(error).__name__}: {error}", 300)
