"""Switching a channel on or off."""

from typing import NamedTuple

from mnema.sdk import Actor, MnemaError, Project, Transaction, optional
from mnema.sdk.results import WriteResult
from mnema_features.switches.permissions import check_switch

# Channels of the TypeScript mnema. A shared record may switch them; here they change nothing.
FOREIGN = ("edit-first-write-gate", "opening-core", "tool-call-count", "session-tally")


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
            Channel(name, project.channel_enabled(name), declared.about, _off_in(project, name))
            for name, declared in project.registry.switches.items()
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
    if channel not in project.registry.switches and channel not in FOREIGN:
        raise MnemaError(f"there is no channel {channel!r}; `mnema switch` lists them")
    state = "on" if on else "off"
    check_switch(project, actor, channel, state)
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
