"""What `mnema ci` returns. Paths count from the top of the repository."""

from typing import NamedTuple

from mnema.sdk import text


class Finding(NamedTuple):
    """`level` is fail, warn or approved. `rule` is a label, and `rule_id` its full id."""

    code: str
    message: str
    path: str | None = None
    rule: str | None = None
    rule_id: str | None = None
    approvable: bool = True
    level: str = "fail"


class Effect(NamedTuple):
    """One thing that a change does to the record in the folder `project`."""

    kind: str
    project: str
    id: str
    label: str
    title: str
    detail: str


class Report(NamedTuple):
    ok: bool
    base: str | None
    merge_base: str | None
    changed: int
    approved_by: list[str]
    findings: list[Finding]
    record: list[Effect]

    @property
    def outcome(self) -> str:
        failed = [each for each in self.findings if each.level == "fail"]
        if any(not each.approvable for each in failed):
            return "FAILED: the record is broken or cut, which no approval lifts"
        if failed:
            return f"FAILED: an approval is needed for {text.count(len(failed), 'finding')}"
        if any(each.level == "approved" for each in self.findings):
            return f"OK: approved by {text.line(', '.join(self.approved_by))}"
        return f"OK, with {text.count(len(self.findings), 'warning')}" if self.findings else "OK"
