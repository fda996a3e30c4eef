"""What the judge is asked about, and what it answers."""

from collections.abc import Iterable
from typing import NamedTuple

from mnema import text
from mnema.policy.rules import VERDICTS, Rule
from mnema.project import wording
from mnema.project.project import Project

MAX_RULES_EXPLAINED, MAX_VIOLATIONS_EXPLAINED = 4, 5
# Past this many bytes, a file's text counts as unknown.
MAX_KNOWN_TEXT = 4 << 20


class Change(NamedTuple):
    """A write to `path`, or else a shell `command`. Both count from `cwd`, or the session's.

    `old` and `new` are the file's whole text before and after, or None where it is not known.
    A plugin is handed `path` as the project spells it, and the project's root as `cwd`.

    Where an edit cannot be placed in the file, `fragments` are the text that it takes out and puts
    in. `is_new` says whether it creates the file. `moved_from` is the path that held `old`, if that
    is another. `made_by` is the shell command that made the change, once that has run.
    """

    path: str = ""
    old: str | None = None
    new: str | None = None
    command: str = ""
    cwd: str = ""
    fragments: tuple[str, str] | None = None
    is_new: bool | None = None
    moved_from: str = ""
    made_by: str = ""


class Violation(NamedTuple):
    """Where a file breaks a rule about content. `line` is 0 if that is not known.

    `match` is empty where something is missing. `source` is the line's text. `key` stays the same
    while the violation does, so that a person can approve that one alone. `column` counts the
    characters before the match, in its line as NFC.
    """

    rule: Rule
    line: int
    match: str
    source: str
    key: str
    column: int | None = None

    def __str__(self) -> str:
        if not self.match:
            return f"it lacks `{text.line(self.rule.address, 200)}`"
        match = text.line(self.match, 120) or text.to_json(self.match[:20])
        source = text.line(self.source, 160)
        within = "" if source in match else f" in `{source}`"
        return f"{f'line {self.line}' if self.line else 'it'} adds `{match}`{within}"


class Ruling(NamedTuple):
    """A verdict on `target`: a path as the project spells it or, with `command`, a command.

    It comes from the record's `rules`, or has a `cause`: a `plugin`'s, or else mnema's own.
    Rules about content have a ruling to themselves, with their `violations`. For a rule on
    commands, `target` is the rule's own, and `ran` is what matched it.
    """

    project: Project
    target: str
    verdict: str
    rules: tuple[Rule, ...] = ()
    cause: str = ""
    command: bool = False
    plugin: str = ""
    violations: tuple[Violation, ...] = ()
    ran: str = ""

    def deciding_rules(self) -> list[Rule]:
        """The rules that the verdict comes from."""
        return [rule for rule in self.rules if rule.verdict == self.verdict]

    def rule_ids(self) -> list[str]:
        """The ids under which the verdict is logged."""
        ids = dict.fromkeys(rule.item.id for rule in self.deciding_rules())
        return list(ids) or [f"plugin:{self.plugin}" if self.plugin else "mnema"]

    def approval_ids(self) -> list[str]:
        """What a person must have approved for the verdict to be lifted."""
        return [f"{one.rule.item.id}#{one.key}" for one in self.violations] or self.rule_ids()

    def explain(self) -> str:
        """Why the change is refused or held, for the agent to read."""
        target = text.line(self.ran or self.target, 300)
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
            why = wording.reasons(rule.item)
            lines.append(f"{wording.cite(rule.item)} {rule.effect}{unsigned}. {why}".rstrip())
            own = [violation for violation in self.violations if violation.rule is rule]
            lines += [f"- {violation}" for violation in own[:MAX_VIOLATIONS_EXPLAINED]]
            if len(own) > MAX_VIOLATIONS_EXPLAINED:
                lines.append(f"- and {len(own) - MAX_VIOLATIONS_EXPLAINED} more")
        if len(rules) > MAX_RULES_EXPLAINED:
            lines.append(f"{len(rules) - MAX_RULES_EXPLAINED} more rules say the same.")
        return "\n".join(lines)


def strictest_first(rulings: Iterable[Ruling]) -> list[Ruling]:
    return sorted(rulings, key=lambda ruling: VERDICTS.index(ruling.verdict))
