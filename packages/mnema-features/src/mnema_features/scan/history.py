"""Replays recent commits under today's rules, and says which each would have stopped."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from mnema.plugin import Change, Context
from mnema.sdk import (
    SWITCHED_BY,
    Item,
    MnemaError,
    Project,
    Revision,
    command_rules,
    files,
    git,
    judge,
    paths,
    places,
    rules,
    shell,
)
from mnema.sdk.addresses import all_addresses
from mnema_features.companions import groups
from mnema_features.content import revisions
from mnema_features.scan import findings
from mnema_features.scan.findings import ScanFinding


@frozen
class StoppedCommit:
    """A commit that a rule would have stopped."""

    commit: str
    date: str
    subject: str


@frozen
class RuleReplay:
    """One decision's rules over the commits. Checks, and most rules on commands, leave no trace."""

    rule: str
    rule_id: str
    title: str
    proposed: bool
    replayed: bool
    stopped: list[StoppedCommit]


@frozen
class Replay:
    """What the rules would have done to the last `commits` commits."""

    commits: int
    rules: list[RuleReplay]
    findings: list[ScanFinding]


class Commit(NamedTuple):
    """A commit of the branch. `parent` is its first, and empty for the first of all."""

    id: str
    parent: str
    date: str
    message: str


def replay(
    project: Project, count: int, typed: Sequence[str], cwd: str, only: Collection[str] = ()
) -> Replay:
    """Judge the last commits along first parents, so that a merge counts as its pull request."""
    guards = findings.guards(project, [], only)
    companions = groups.companion_groups(project) | groups.companion_groups(project, proposed=True)
    companions = {item: sides for item, sides in companions.items() if not only or item.id in only}
    on_files = [rule for rule in guards if rule.relation.target == "path" or rule.relation.find]
    on_messages = [rule for rule in guards if _is_on_messages(rule)]
    context = Context(project, Revision(project, on_files))
    wanted = paths.Addresses(map(paths.split, all_addresses(project, typed, cwd) or (".",)))
    commits = recent(project, count)
    found: list[ScanFinding] = []
    for commit in commits if guards or companions else ():
        made = changes(project, commit, any(rule.is_narrowed for rule in on_files))
        own = [finding for change in made for finding in _stopped(context, change)]
        for item, changed, missing in groups.unmet(project, [c.path for c in made], companions):
            said = f"{', '.join(missing)} did not change with {', '.join(changed)}"
            own.append(ScanFinding.about(item, missing[0], said))
        own += _by_message(project, commit, on_messages)
        kept = (one for one in own if wanted.covering(paths.split(one.path or ".")))
        found += (evolve(finding, commit=commit.id) for finding in kept)
    findings.require_no_fault(context.faults)
    replayed = {*(rule.item.id for rule in on_files + on_messages), *(i.id for i in companions)}
    items = {item.id: item for item in (*(rule.item for rule in guards), *companions)}
    in_order = sorted(items.values(), key=lambda item: item.at)
    summaries = [_summary(item, item.id in replayed, commits, found) for item in in_order]
    return Replay(len(commits), summaries, found)


def _summary(
    item: Item, replayed: bool, commits: list[Commit], found: list[ScanFinding]
) -> RuleReplay:
    ids = {finding.commit for finding in found if finding.rule_id == item.id}
    stopped = [
        StoppedCommit(commit.id, commit.date, commit.message.partition("\n")[0])
        for commit in commits
        if commit.id in ids
    ]
    return RuleReplay(item.label, item.id, item.title, item.state == "proposed", replayed, stopped)


def _stopped(context: Context, change: Change) -> Iterator[ScanFinding]:
    """What the rules say of one change. As in `mnema ci`, a generated file may change."""
    for ruling in judge(change._replace(path=os.path.join(context.root, change.path)), context):
        yield from (ScanFinding.of(violation, change.path) for violation in ruling.violations)
        for rule in () if ruling.violations else ruling.rules:
            if rule.verdict in SWITCHED_BY and not rule.terms.generated_by:
                yield ScanFinding.about(rule.item, change.path, f"it {rule.effect}")


def _by_message(project: Project, commit: Commit, own: list[rules.Rule]) -> Iterator[ScanFinding]:
    run = shell.Run("git", ("commit", "-m", commit.message), project.root)
    for rule in own:
        if command_rules.breaking(rule.terms, [run]):
            yield ScanFinding.about(rule.item, None, f"it {rule.effect}")


def recent(project: Project, count: int) -> list[Commit]:
    """The last commits along first parents."""
    if not project.git:
        raise MnemaError("this project is not in git, so it has no history; leave out --history")
    options = "--first-parent", "--no-show-signature", "-z", "--format=%H%x1f%P%x1f%as%x1f%B"
    rows = git.fields(project.root, "log", *options, f"-{count}", "--ignore-missing", "HEAD", "--")
    # Where a shallow clone ends, a commit seems to add every file.
    cut = (files.read_text(os.path.join(project.git.common, "shallow")) or "").split()
    found = (Commit(*row.split("\x1f", 3)) for row in rows)
    return [one._replace(parent=one.parent.partition(" ")[0]) for one in found if one.id not in cut]


def changes(project: Project, commit: Commit, with_text: bool) -> list[Change]:
    """What a commit changed outside the record."""
    sides = (commit.parent, commit.id) if commit.parent else ("--root", commit.id)
    options = "-r", "-z", "--no-commit-id", "--no-renames", "--relative", "--no-abbrev"
    fields = git.fields(project.root, "diff-tree", *options, *sides)
    rows = {
        path: about.lstrip(":").split()
        for about, path in zip(fields[::2], fields[1::2], strict=True)
        if places.FOLDER not in path.split("/")
    }
    # Each row is the old and new modes, the old and new ids, and a letter. A file's mode is 100….
    ids = (row[side + 2] for row in rows.values() for side in (0, 1) if row[side][:3] == "100")
    texts = revisions.stored_texts(project.root, ids if with_text else ())
    return revisions.with_moves(
        [
            Change(path, texts.get(old), texts.get(new), is_new=letter == "A")
            for path, (_, _, old, new, letter) in rows.items()
        ]
    )


def _is_on_messages(rule: rules.Rule) -> bool:
    return rule.address == "git commit" and bool(rule.terms.matching)
