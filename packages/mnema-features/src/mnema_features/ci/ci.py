"""`mnema ci`: judges a change by the record of its base. It needs no key and writes nothing."""

from collections.abc import Iterable
from contextlib import ExitStack

from mnema.sdk import errors
from mnema_features.ci import changes, effects, guards, integrity, snapshots
from mnema_features.ci.changes import Diff
from mnema_features.ci.report import Effect, Finding, Report
from mnema_features.ci.snapshots import Snapshot


def check(
    cwd: str,
    base: str,
    head: str | None = None,
    approved_by: Iterable[str] = (),
    notes_need_approval: bool = False,
) -> Report:
    """Judge `head`, or else the checkout as it stands, against `base`."""
    names = list(dict.fromkeys(name.strip() for name in approved_by if name.strip()))
    change = changes.since(cwd, base, head)
    return _report(change, names, "approved" if names else "fail", notes_need_approval)


def staged(cwd: str, notes_need_approval: bool = False) -> Report:
    """Judge git's index against HEAD. What would need an approval only warns."""
    return _report(changes.staged(cwd), [], "warn", notes_need_approval)


def _report(change: Diff, names: list[str], lifted: str, notes: bool) -> Report:
    projects = change.projects()
    if not projects:
        raise errors.NoProjectError(change.cwd)
    findings: list[Finding] = []
    done: list[Effect] = []
    for prefix in projects:
        with ExitStack() as stack:
            found, did = _judge(stack, change, prefix)
        findings += found + (guards.notes(did) if notes else [])
        done += did
    findings = [each._replace(level=lifted) if each.approvable else each for each in findings]
    ok = all(each.level != "fail" for each in findings)
    return Report(ok, change.tip, change.fork, len(change.paths), names, findings, done)


def _judge(stack: ExitStack, change: Diff, prefix: str) -> tuple[list[Finding], list[Effect]]:
    keep = stack.enter_context
    at = {
        revision: keep(snapshots.at(change.top, prefix, revision))
        for revision in dict.fromkeys((change.tip, change.fork))
    }
    sound = {
        revision: keep(snapshots.last_sound(each)) if each.problems_found else each
        for revision, each in at.items()
    }
    tip, fork = at[change.tip], at[change.fork]
    head = keep(snapshots.proposed(change, prefix))

    warnings = [each for base in sound.values() for each in guards.fetched(base)]
    guards.fetched(head)
    found = integrity.broken(head) + integrity.cuts(change, fork, sound[change.fork], head)
    before, after = sound[change.fork], head
    if not found and tip is not fork and not any(each.problems_found for each in at.values()):
        # Two branches' events can add up to what neither holds, such as a reject that crosses an
        # accept, so the effect is read from the record that the merge would leave.
        before, after = tip, keep(snapshots.merged(tip, fork, head))
        found += integrity.unmergeable(after)
    done: list[Effect] = []
    if not found:
        done = effects.between(before, after)
        found += guards.loosened(before, after)

    bases: list[Snapshot] = list(dict.fromkeys([*at.values(), *sound.values()]))
    paths = change.within(prefix)
    found += integrity.broken_base(at.values())
    found += guards.inheritance(fork, head, paths)
    found += guards.judged(bases, change.changes(prefix, head.registry.reads_text()))
    return found + list(dict.fromkeys(warnings)), done
