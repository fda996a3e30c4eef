"""The things that events add up to."""

from typing import NamedTuple

NOTES = ("memory", "observation", "correction")
# The states in which a decision or a skill still waits to be put in force.
PENDING = ("proposed", "reviewed")
# The states of an item that has been put out of use.
ENDED = ("retracted", "rejected", "superseded", "retired", "deprecated")
WITHHELD = "[quarantined until a person reviews it]"


class MainScope(str):
    """The name of a tree that is a project's main one, and so goes unsaid in its labels."""


class Item(NamedTuple):
    """A decision, skill, task, note or run as it stands now.

    `flags` are words that the log implies of it, such as "sealed" or "reviewed". A decision's
    `rule` says what to do, in a sentence or two; it is the title where there is nothing better.
    """

    id: str
    kind: str
    state: str
    in_force: bool
    title: str
    body: str
    at: str
    who: str
    which: str | None = None
    run: str | None = None
    adr: str | None = None
    alternatives: str | None = None
    superseded_by: str | None = None
    accepted_by: str | None = None
    accepted_by_agent: str | None = None
    about: str | None = None
    valid_from: str | None = None
    valid_until: str | None = None
    rule: str | None = None
    flags: str = ""
    diverged: bool = False
    scope: str = ""
    origin: str | None = None

    @property
    def headline(self) -> str:
        """The item in one line: its title, a note's first line, or a correction's fix."""
        if self.kind == "correction":
            return self.body.rpartition("\nFix: ")[2]
        first = self.body.partition("\n")[0].lstrip("# ")
        return f"{self.title}: {first}" if self.kind == "observation" else self.title or first

    @property
    def text(self) -> str:
        title = "" if self.kind == "correction" else self.title
        return "\n".join(filter(None, (title, self.body)))

    def safe(self) -> "Item":
        """The item without its text, if that is in quarantine. A guard binds all the same."""
        if "quarantined" not in self.flags:
            return self
        title = WITHHELD if self.title else ""
        rule = self.rule and WITHHELD
        return self._replace(title=title, body=WITHHELD, alternatives=None, about=None, rule=rule)

    @property
    def label(self) -> str:
        """How people name it. Labels count per tree, so one outside the main tree says where."""
        if not self.adr:
            return short(self.id)
        is_main = self.scope in ("public", "") or isinstance(self.scope, MainScope)
        return self.adr if is_main else f"{self.scope}:{self.adr}"


# The index stores the fields before `scope`. The rest are those of the tree that is read.
INDEXED_FIELDS = Item._fields.index("scope")


class Link(NamedTuple):
    """One identity's standing claim that `subject` relates to `target`."""

    subject: str
    target: str
    rel: str
    who: str
    which: str | None
    at: str
    scope: str = ""


def short(id: str) -> str:
    """The random end of an id: a UUIDv7 starts with the time, which neighbours share."""
    return id[-8:] if len(id) > 12 else id
