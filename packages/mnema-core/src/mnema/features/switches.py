"""Switching a channel on or off."""

from typing import NamedTuple

from mnema.errors import MnemaError
from mnema.features.written import Written
from mnema.model.channels import CHANNELS, FOREIGN, GUARDING
from mnema.project.actor import Actor
from mnema.project.screen import optional
from mnema.project.trees import Project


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
            Channel(name, project.on(name), about, _off_in(project, name))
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
) -> Written:
    if channel not in CHANNELS and channel not in FOREIGN:
        raise MnemaError(f"there is no channel {channel!r}; `mnema switch` lists them")
    state = "on" if on else "off"
    if channel in GUARDING or (channel == "agent-accepts" and on):
        actor.must_be_person(f"Switching {channel} {state}", f"mnema switch {state} {channel}")
    project.expect(scope)
    with project.act(actor) as act:
        changed = project.tree(scope).switches().get(channel) is not on
        if changed:
            act.add(
                scope, "channel.switched", channel, {"on": on, "reason": optional("reason", reason)}
            )
    notes = [
        f"It stays off while the {other} tree has it off: mnema switch on {channel} --scope {other}"
        for other in (_off_in(project, channel) if on else ())
    ]
    if channel in FOREIGN:
        notes.append("Only the TypeScript mnema has this channel.")
    return Written(
        channel, f"{channel} is {state} in the {scope} tree", changed, scope, None, state, notes
    )


def _off_in(project: Project, channel: str) -> list[str]:
    return [tree.scope for tree in project.trees() if tree.switches().get(channel) is False]
