"""Scans in words, for `mnema scan` and for `mnema review`."""

from collections.abc import Iterator

from mnema.sdk import text
from mnema_features.scan.findings import ScanFinding
from mnema_features.scan.history import Replay, RuleReplay
from mnema_features.scan.today import Scan


def finding(found: ScanFinding) -> str:
    """A finding as `PATH:LINE: RULE: TEXT`, which an editor can open."""
    rule = f"{found.rule} (proposed)" if found.proposed else found.rule
    return text.line(f"{_place(found)}: {rule}: {found.message}")


def total(done: Scan) -> str:
    broken = len({found.path for found in done.findings})
    violations, files = text.count(len(done.findings), "violation"), text.count(done.files, "file")
    skipped = f"; {len(done.skipped):,} more are binary or over 4 MiB" if done.skipped else ""
    return f"{violations} in {broken:,} of {files}{skipped}"


def stopped(rule: RuleReplay, done: Replay, limit: int | None = None) -> Iterator[str]:
    """The commits that a decision's rules would have stopped, each with where."""
    for commit in rule.stopped[:limit]:
        own = [f for f in done.findings if (f.rule_id, f.commit) == (rule.rule_id, commit.commit)]
        first, *others = dict.fromkeys(map(_place, own))
        more = f" and {len(others):,} more" if others else ""
        subject = text.line(commit.subject, 72)
        yield text.line(f"{commit.commit[:12]} {commit.date} {subject} ({first}{more})")


def share(rule: RuleReplay, done: Replay) -> str:
    if not rule.replayed:
        return "cannot be replayed, since commands leave no trace in commits"
    commits = text.count(done.commits, "commit")
    return f"would have stopped {len(rule.stopped):,} of the last {commits}"


def _place(found: ScanFinding) -> str:
    return f"{found.path}:{found.line}" if found.line else found.path or "its message"
