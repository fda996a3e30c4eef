"""Lists the writes and commands that were lately stopped, and that a person can approve."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from attrs import frozen

from mnema.sdk import SWITCHED_BY, Entry, MnemaError, Project, approvals, text
from mnema_features.rules import approve

LISTED_FOR_SECONDS, MAX_LISTED, MAX_EVENTS_READ = 3600, 20, 200


@frozen
class HeldWrite:
    """A path or a command at which `agent` was stopped. `grants` are what approving lets pass."""

    target: str
    agent: str
    at: str
    grants: tuple[approve.Grant, ...]


def held_writes(project: Project, only: str = "") -> list[HeldWrite]:
    """What was stopped in the last hour, and neither approved nor written since. Newest first.

    With `only`, just that path or command.
    """
    stops = (event for event in _stops(project) if only in ("", event.payload["path"]))
    latest = {event.payload["path"]: event for event in sorted(stops, key=_when)}
    found = []
    for event in sorted(latest.values(), key=_when, reverse=True)[:MAX_LISTED]:
        target = event.payload["path"]
        # A refusal that no approval lifts is an error here.
        with suppress(MnemaError):
            grants = approve.grants_for(project, target, project.root)
            if not (_is_approved(grants) or _was_written(project, target, event.at)):
                found.append(HeldWrite(target, event.which or "agent", event.at, tuple(grants)))
    return found


def _stops(project: Project) -> Iterator[Entry]:
    since = text.timestamp(-LISTED_FOR_SECONDS)
    for tree in project.trees("private"):
        for channel in SWITCHED_BY.values():
            for _, event in tree.events.timeline(channel, MAX_EVENTS_READ):
                if event.kind in approvals.LOGGED_AS.values() and event.at > since:
                    yield event


def _when(event: Entry) -> str:
    return event.at


def _is_approved(grants: list[approve.Grant]) -> bool:
    return all(one.id in approvals.approved_at(one.ruling) for one in grants)


def _was_written(project: Project, target: str, since: str) -> bool:
    """Whether a file changed after the stop, as it does when the host itself asked the person."""
    path = os.path.join(project.root, target)
    stopped_at = datetime.fromisoformat(since).timestamp()
    return os.path.isfile(path) and os.path.getmtime(path) > stopped_at
