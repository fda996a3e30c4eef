"""Who is acting: a person, or an agent under a person's key."""

import os

from mnema.errors import PersonOnlyError


class Actor:
    """`run` is the run or the host's session. Acts leave `warnings` for the door to pass on."""

    __slots__ = ("run", "warnings", "which")

    def __init__(self, which: str | None = None, run: str | None = None) -> None:
        if which is None and os.environ.get("MNEMA_AGENT_KEY"):
            which = "agent"  # Until an act reads the key's enrolled name from the record.
        self.which, self.run = which, run
        self.warnings: list[str] = []

    def must_be_person(self, act: str, command: str) -> None:
        if self.which:
            raise PersonOnlyError(
                f"{act} is a person's act, and this one is an agent's ({self.which}); "
                f"ask the person to run `{command}` in a terminal of their own"
            )
