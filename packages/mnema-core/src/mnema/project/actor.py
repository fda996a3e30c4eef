"""Who is acting: a person, or an agent under a person's key."""

from mnema.environment import variable
from mnema.errors import PersonOnlyError


class Actor:
    """Who is acting: the agent `which`, or a person if that is None.

    `run` is the run or the host's session. Writes leave `warnings` for the door to pass on.
    """

    __slots__ = ("run", "warnings", "which")

    def __init__(self, which: str | None = None, run: str | None = None) -> None:
        if which is None and variable("MNEMA_AGENT_KEY"):
            which = "agent"  # Until an act reads the key's enrolled name from the record.
        self.which, self.run = which, run
        self.warnings: list[str] = []

    def must_be_person(self, act: str, command: str) -> None:
        """Raise PersonOnlyError for an agent, naming the command for the person to run."""
        if self.which:
            raise PersonOnlyError(
                f"{act} is a person's act, and this one is an agent's ({self.which}); "
                f"ask the person to run `{command}` in a terminal of their own"
            )
