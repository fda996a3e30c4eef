"""What reading a tree yields: entries, and findings about them."""

from typing import Any, NamedTuple

REPAIR = "run `mnema tail repair`"
SET_ASIDE = "run `mnema tail repair --set-aside`"


class Entry(NamedTuple):
    """An event and its place in a tail. `covered` says that a checkpoint has signed it."""

    tail: str
    seq: int
    hash: str
    covered: bool
    at: str
    kind: str
    who: str
    subject: str
    payload: dict[str, Any]
    which: str | None
    run: str | None
    after: tuple[str, ...]

    @classmethod
    def of(cls, tail: str, seq: int, hash: str, covered: bool, event: dict[str, Any]) -> "Entry":
        get = event.get
        head = tail, seq, hash, covered, event["at"], event["kind"], event["who"], event["subject"]
        return cls(*head, event["payload"], get("which"), get("run"), tuple(get("after", ())))

    @property
    def signer(self) -> str:
        return self.tail[:64]


class Finding(NamedTuple):
    """Something a reader noticed. `file` is relative to the tree."""

    code: str
    message: str
    file: str = ""
    line: int = 0
    fix: str = ""

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}" if self.line else self.file
        text = f"{where}: {self.message}" if where else self.message
        return f"{text}; {self.fix}" if self.fix else text


class BreakError(Exception):
    """Reading cannot go past this finding."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
