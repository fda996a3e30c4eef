"""What both kinds of scan share: the rules that they try, and what they find."""

from collections.abc import Collection, Sequence
from typing import Self

from attrs import frozen

from mnema.sdk import Item, MnemaError, Project, Violation, rules, text


@frozen
class ScanFinding:
    """Where a rule is broken. `rule` is its label; it is `proposed` until a person accepts it.

    `line` and `match` are set for a rule about content. In history, `commit` is what broke it.
    """

    path: str | None
    line: int | None
    rule: str
    rule_id: str
    title: str
    proposed: bool
    message: str
    match: str | None = None
    commit: str | None = None

    @classmethod
    def about(cls, item: Item, path: str | None, message: str) -> Self:
        return cls(path, None, item.label, item.id, item.title, item.state == "proposed", message)

    @classmethod
    def of(cls, violation: Violation, path: str) -> Self:
        item = violation.rule.item
        return cls(
            path=path,
            line=violation.line,
            rule=item.label,
            rule_id=item.id,
            title=item.title,
            proposed=item.state == "proposed",
            message=text.line(violation.source, 160) if violation.match else str(violation),
            match=violation.match or None,
        )


def guards(project: Project, targets: Sequence[str], only: Collection[str]) -> list[rules.Rule]:
    """The guards with some kinds of target, in force or proposed: all, or `only` some items'."""
    names = project.require().registry.guard_rels(*targets)
    found = rules.every(project, names) + rules.proposed(project, names)
    return [rule for rule in found if not only or rule.item.id in only]


def require_no_fault(faults: list[str]) -> None:
    if faults:
        raise MnemaError(f"the scan is not whole, since {faults[0]}")
