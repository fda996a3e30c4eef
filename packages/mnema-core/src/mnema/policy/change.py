"""What the judge is asked about, and what it answers."""

from collections.abc import Iterable
from typing import NamedTuple

from mnema import text
from mnema.policy.rules import VERDICTS, Rule
from mnema.project import wording
from mnema.project.project import Project

MAX_RULES_EXPLAINED = 4
# Past this many bytes, a file's text counts as unknown.
MAX_KNOWN_TEXT = 4 << 20


class Change(NamedTuple):
    """A write to `path`, or else a shell `command`. Both count from `cwd`, or the session's.

    `old` and `new` are the file's whole text before and after, or None where it is not known.
    A plugin is handed `path` as the project spells it, and the project's root as `cwd`.
    """

    path: str = ""
    old: str | None = None
    new: str | None = None
    command: str = ""
    cwd: str = ""


class Ruling(NamedTuple):
    """A verdict on `target`: a path as the project spells it or, with `command`, a command.

    It comes from the record's `rules`, or has a `cause`: a `plugin`'s, or else mnema's own.
    """

    project: Project
    target: str
    verdict: str
    rules: tuple[Rule, ...] = ()
    cause: str = ""
    command: bool = False
    plugin: str = ""

    def deciding_rules(self) -> list[Rule]:
        """The rules that the verdict comes from."""
        return [rule for rule in self.rules if rule.verdict == self.verdict]

    def rule_ids(self) -> list[str]:
        """The ids under which the verdict is logged and approved."""
        ids = dict.fromkeys(rule.item.id for rule in self.deciding_rules())
        return list(ids) or [f"plugin:{self.plugin}" if self.plugin else "mnema"]

    def explain(self) -> str:
        """Why the change is refused or held, for the agent to read."""
        target = text.line(self.target, 300)
        what = f"the command `{target}`" if self.command else f"the write to {target}"
        if self.cause and not self.plugin:
            return f"mnema refused {what}: {text.line(self.cause)}."
        held = f"mnema holds {what} until a person agrees."
        lines = [held if self.verdict == "ask" else f"mnema refused {what}."]
        if self.plugin:
            lines.append(f"The plugin {self.plugin} says: {self.cause}")
        rules = self.deciding_rules()
        for rule in rules[:MAX_RULES_EXPLAINED]:
            unsigned = "" if rule.signed else " (by unsigned or unverified lines in the record)"
            why = wording.reasons(rule.item, 600)
            lines.append(f"{wording.cite(rule.item)} {rule.effect}{unsigned}. {why}")
        if len(rules) > MAX_RULES_EXPLAINED:
            lines.append(f"{len(rules) - MAX_RULES_EXPLAINED} more rules say the same.")
        return "\n".join(lines)


def strictest_first(rulings: Iterable[Ruling]) -> list[Ruling]:
    return sorted(rulings, key=lambda ruling: VERDICTS.index(ruling.verdict))
