"""Switching a channel on or off."""

from typing import NamedTuple

from mnema.errors import MnemaError
from mnema.model.channels import CHANNELS, FOREIGN, GUARDING
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.text_checks import optional
from mnema.project.transaction import Transaction
from mnema.sdk.results import WriteResult


class Channel(NamedTuple):
    channel: str
    on: bool
    about: str
    off_in: list[str]


class Channels(NamedTuple):
    channels: list[Channel]


def listing(project: Project) -> Channels:
    project.require()
    return Channels(
        [
            Channel(name, project.channel_enabled(name), about, _off_in(project, name))
            for name, about in CHANNELS.items()
        ]
    )


def switch(
    project: Project,
    actor: Actor,
    channel: str,
    on: bool,
    reason: str | None = None,
    scope: str = "public",
) -> WriteResult:
    if channel not in CHANNELS and channel not in FOREIGN:
        raise MnemaError(f"there is no channel {channel!r}; `mnema switch` lists them")
    state = "on" if on else "off"
    if channel in GUARDING or (channel == "agent-accepts" and on):
        actor.must_be_person(f"Switching {channel} {state}", f"mnema switch {state} {channel}")
    project.expect(scope)
    with Transaction(project, actor) as transaction:
        changed = project.tree(scope).switches().get(channel) is not on
        if changed:
            transaction.add(
                scope, "channel.switched", channel, {"on": on, "reason": optional("reason", reason)}
            )
    notes = [
        f"It stays off while the {other} tree has it off: mnema switch on {channel} --scope {other}"
        for other in (_off_in(project, channel) if on else ())
    ]
    if channel in FOREIGN:
        notes.append("Only the TypeScript mnema has this channel.")
    return WriteResult(
        channel, f"{channel} is {state} in the {scope} tree", changed, scope, None, state, notes
    )


def _off_in(project: Project, channel: str) -> list[str]:
    return [tree.scope for tree in project.trees() if tree.switches().get(channel) is False]
