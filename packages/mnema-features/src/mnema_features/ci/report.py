"""What `mnema ci` returns. Paths count from the top of the repository."""

from typing import Self

from attrs import evolve, frozen

from mnema.sdk import Item, text, wording
from mnema.sdk.results import AboutItem

UNLISTED = "unlisted"


@frozen
class Finding(AboutItem):
    """Something wrong with a change. `level` is "fail", "warn" or "approved".

    `rule` is a label, and `rule_id` its full id, or "plugin:NAME" for a plugin's own verdict.
    `line` is set where a rule about content is broken.
    """

    code: str
    message: str
    path: str | None = None
    rule: str | None = None
    rule_id: str | None = None
    approvable: bool = True
    level: str = "fail"
    line: int | None = None

    @classmethod
    def about(cls, item: Item | None, code: str, message: str, path: str | None = None) -> Self:
        """A failure that concerns a rule, if there is an `item`."""
        label, id = (item.label, item.id) if item else (None, None)
        return cls(code, message, path, rule=label, rule_id=id, item=item)

    def as_warning(self) -> Self:
        """The finding as one that fails nothing, and so takes no approval."""
        return evolve(self, approvable=False, level="warn")

    @property
    def key(self) -> tuple[str | None, ...]:
        """What two findings share if they are the same. A rule stops a path once, in any words."""
        words = "" if self.code in ("guarded", "generated") and self.rule_id else self.message
        return self.code, self.level, self.path, self.rule_id, words


@frozen
class Effect(AboutItem):
    """One thing that a change does to the record in the folder `project`.

    Where a decision's `field` is amended, or that is proposed, `old` and `new` are its texts.
    """

    kind: str
    project: str
    id: str
    label: str
    title: str
    detail: str
    field: str | None = None
    old: str | None = None
    new: str | None = None


@frozen
class Governing(AboutItem):
    """An entry of the base whose rules are over some changed `paths`. `effects` words the rules."""

    project: str
    id: str
    label: str
    title: str
    effects: list[str]
    paths: list[str]


@frozen
class Unpaged:
    """New `events` of a tail that no checked page tells of. `markdown` words them like a page."""

    project: str
    tail: str
    events: int
    markdown: str


@frozen
class Report:
    """The findings on a change of `changed` paths, and what it does to the `record`."""

    ok: bool
    base: str | None
    merge_base: str | None
    changed: int
    approved_by: list[str]
    findings: list[Finding]
    record: list[Effect]
    checks_passed: list[str]
    governing: list[Governing]
    unpaged: list[Unpaged]

    @property
    def broken(self) -> bool:
        """Whether the record fails in a way that no approval lifts."""
        fixed = (one for one in self.findings if one.level == "fail" and not one.approvable)
        return any(finding.code not in ("check", "page", UNLISTED) for finding in fixed)

    @property
    def outcome(self) -> str:
        """The verdict in one line."""
        levels = [finding.level for finding in self.findings]
        if self.broken:
            return "FAILED: the record is broken or cut, which no approval lifts"
        if any(finding.code == "check" for finding in self.findings):
            return "FAILED: a check does not pass, which no approval lifts"
        if any(finding.code == "page" for finding in self.findings):
            return "FAILED: a page does not match the record, which no approval lifts"
        if any((one.code, one.level) == (UNLISTED, "fail") for one in self.findings):
            return "FAILED: someone who is not listed changes a guard, which no approval lifts"
        if failed := levels.count("fail"):
            return f"FAILED: an approval is needed for {text.count(failed, 'finding')}"
        if "approved" in levels:
            return f"OK: approved by {text.line(', '.join(self.approved_by))}"
        return f"OK, with {text.count(len(levels), 'warning')}" if levels else "OK"


def name(item: Item) -> str:
    """A rule's label and title, for a finding's message."""
    return f"{text.line(item.label, 40)} {wording.quote(item.title, 200)}"
