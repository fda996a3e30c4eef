"""Lists the channels, and switches one on or off."""

from attrs import frozen

from mnema.sdk import Actor, MnemaError, Project, Transaction, optional
from mnema.sdk.results import WriteResult
from mnema_features.switches.permissions import check_switch

# A shared record may switch these, and here they change nothing.
TYPESCRIPT_CHANNELS = ("edit-first-write-gate", "opening-core", "tool-call-count", "session-tally")


@frozen
class Channel:
    """A channel and its state. `off_in` names the trees that switch it off."""

    channel: str
    on: bool
    about: str
    off_in: list[str]


@frozen
class Channels:
    """Every channel that the core or a plugin declares."""

    channels: list[Channel]


def listing(project: Project) -> Channels:
    """Each channel, and whether it is on in this project."""
    channels = []
    for name, declared in project.require().registry.switches.items():
        on, off_in = project.channel_enabled(name), _off_in(project, name)
        channels.append(Channel(name, on=on, about=declared.about, off_in=off_in))
    return Channels(channels)


def switch(
    project: Project,
    actor: Actor,
    channel: str,
    on: bool,
    reason: str | None = None,
    scope: str = "public",
) -> WriteResult:
    """Switch a channel in one tree. It stays off while any other tree has it off."""
    if channel not in (*project.registry.switches, *TYPESCRIPT_CHANNELS):
        raise MnemaError(f"there is no channel {channel!r}; `mnema switch` lists them")
    state = "on" if on else "off"
    check_switch(project, actor, channel, state)
    project.expect(scope)
    with Transaction(project, actor) as transaction:
        if changed := project.tree(scope).switches().get(channel) is not on:
            payload = {"on": on, "reason": optional("reason", reason)}
            transaction.add(scope, "channel.switched", channel, payload)
    notes = [
        f"It stays off while the {other} tree has it off: mnema switch on {channel} --scope {other}"
        for other in (_off_in(project, channel) if on else ())
    ]
    if channel in TYPESCRIPT_CHANNELS:
        notes.append("Only the TypeScript mnema has this channel.")
    summary = f"{channel} is {state} in the {scope} tree"
    return WriteResult(channel, summary, created=changed, scope=scope, state=state, notes=notes)


def _off_in(project: Project, channel: str) -> list[str]:
    return [tree.scope for tree in project.trees() if tree.switches().get(channel) is False]
