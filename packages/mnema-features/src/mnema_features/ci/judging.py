"""Judges a change by the record of its base. It needs no key, and changes no record."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from attrs import evolve

from mnema.sdk import Registry, errors, rules
from mnema_features.ci import (
    checking,
    diff,
    effects,
    governing,
    integrity,
    moves,
    pages,
    record_changes,
    signers,
    stamps,
    verdicts,
)
from mnema_features.ci.diff import Diff
from mnema_features.ci.growing import GrowingSnapshots
from mnema_features.ci.new_tails import DoubtError
from mnema_features.ci.report import UNLISTED, Effect, Finding, Governing, Report, Unpaged
from mnema_features.ci.snapshots import Snapshots


class Judged(NamedTuple):
    """What a change means for one project."""

    findings: list[Finding]
    record: list[Effect]
    governing: list[Governing]
    unpaged: list[Unpaged]
    checks_passed: list[str]


def judge_branch(
    registry: Registry,
    cwd: str,
    base: str,
    head: str | None,
    approved_by: Iterable[str],
    notes_need_approval: bool,
    run_checks: bool = False,
) -> Report:
    """Judge `head`, or else the checkout as it stands, against `base`."""
    names = list(dict.fromkeys(name.strip() for name in approved_by if name.strip()))
    level = "approved" if names else "fail"
    change = diff.since(cwd, base, head)
    if run_checks and head is not None:
        checking.require_checked_out(cwd, head)
    return _report(registry, change, names, level, notes_need_approval, run_checks)


def judge_staged(registry: Registry, cwd: str, notes_need_approval: bool) -> Report:
    """Judge git's index against HEAD. What would need an approval only warns."""
    return _report(registry, diff.staged(cwd), [], "warn", notes_need_approval)


def _report(
    registry: Registry,
    change: Diff,
    approved_by: list[str],
    level: str,
    with_notes: bool,
    run_checks: bool = False,
) -> Report:
    """The report on every project, in which a finding that an approval lifts has `level`."""
    if not (prefixes := change.projects()):
        raise errors.NoProjectError(change.cwd)
    # Two bases, or a project and the one around it, can find the same thing.
    findings: dict[object, Finding] = {}
    projects: list[Judged] = []
    for prefix in prefixes:
        projects.append(judged := _judge_either_way(registry, change, prefix, run_checks))
        found = judged.findings
        if with_notes:
            found += record_changes.published(judged.record)
        for finding in found:
            # A commit may be a step towards one that passes, or a merge of other people's work.
            is_lifted = finding.approvable or (level == "warn" and finding.code == UNLISTED)
            leveled = evolve(finding, level=level) if is_lifted else finding
            findings.setdefault(finding.key, leveled)
    return Report(
        ok=all(finding.level != "fail" for finding in findings.values()),
        base=change.tip,
        merge_base=change.fork,
        changed=len(change.paths),
        approved_by=approved_by,
        findings=list(findings.values()),
        record=[effect for judged in projects for effect in judged.record],
        checks_passed=[command for judged in projects for command in judged.checks_passed],
        governing=[entry for judged in projects for entry in judged.governing],
        unpaged=[events for judged in projects for events in judged.unpaged],
    )


def _judge_either_way(registry: Registry, change: Diff, prefix: str, run_checks: bool) -> Judged:
    """Judge by one index if a sound record only gains tails, and else by a copy of each state."""
    with suppress(DoubtError), GrowingSnapshots(registry, change, prefix) as growing:
        return _judge_project(growing, change, run_checks)
    with Snapshots(registry, change.top, prefix) as snapshots:
        return _judge_project(snapshots, change, run_checks)


def _judge_project(snapshots: Snapshots, change: Diff, run_checks: bool) -> Judged:
    at = {revision: snapshots.at(revision) for revision in dict.fromkeys((change.tip, change.fork))}
    sound = {revision: snapshots.last_sound(base) for revision, base in at.items()}
    tip, fork, head = at[change.tip], at[change.fork], snapshots.proposed(change)

    warnings = [warning for base in sound.values() for warning in verdicts.fetch_inherited(base)]
    verdicts.fetch_inherited(head)
    found = integrity.broken(head) + integrity.cuts(change, fork, sound[change.fork], head)
    before, after = sound[change.fork], head
    if _is_whole(found) and tip is not fork and not tip.faults and not fork.faults:
        # Two branches' events can add up to what neither holds, such as a reject that crosses an
        # accept, so the effect is read from the record that the merge would leave.
        before, after = tip, snapshots.merged(tip, fork, head)
        found += integrity.broken(after, "once merged with its base (merge it to see this), ")
    done: list[Effect] = []
    unpaged: list[Unpaged] = []
    if _is_whole(found):
        of_pages, unpaged = pages.checked(change, head, list(sound.values()))
        found += of_pages
        done = effects.between(before, after)
        found += record_changes.loosened(before, after)
        found += record_changes.lapsed(before, after, unmerged=after is not head)
        found += record_changes.stranded(before, after, unmerged=after is not head)
        found += signers.unlisted(change, before, after)

    found += integrity.broken_base(at.values())
    found += record_changes.repinned(fork, head, change.paths)
    found += signers.file_changed(change, head)
    found += stamps.removed(change, head.prefix)
    bases = list(dict.fromkeys([*at.values(), *sound.values()]))
    by_content = any(rules.linked(base, base.registry.guard_rels("content")) for base in bases)
    changes = change.changes(head.prefix, by_content or head.registry.reads_text())
    given = {"base": sound[change.tip], "head": head, "merged": after, **moves.files(change, head)}
    found += verdicts.guarded(bases, changes) + verdicts.checked(bases, changes, **given)
    if by_content:
        found += verdicts.not_read(sound[change.tip], change.unread(head.prefix, changes))
    over = governing.over(sound[change.tip], [one.path for one in changes])
    of_checks, passed = checking.checked(sound[change.tip], change, run_checks)
    return Judged(found + warnings + of_checks, done, over, unpaged, passed)


def _is_whole(found: list[Finding]) -> bool:
    """Whether the record can be judged further. A prune or a reissue must not hide the rest."""
    return all(finding.approvable for finding in found)
