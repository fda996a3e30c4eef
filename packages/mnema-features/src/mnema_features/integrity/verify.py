"""Verifying a project's trees, and that the record has only grown since a commit."""

import os
from collections.abc import Iterator
from contextlib import suppress

from attrs import Factory, evolve, frozen

from mnema.record.entry import REPAIR, Finding
from mnema.record.layout import ignored, listing, segments, tails
from mnema.record.verify import LEVELS as SIGNED_LEVELS
from mnema.record.verify import Verification
from mnema.sdk import MnemaError, Project, checks, errors, files, git, places, text, writers_lock
from mnema.sdk.checks import Finding as CheckFinding
from mnema_features.integrity import SIGNED_FOLDERS, outside
from mnema_features.integrity.growth import losses, pruned, reissued
from mnema_features.integrity.mender import tail_of
from mnema_features.integrity.outside import Evidence, WitnessedDate
from mnema_features.integrity.remarks import as_notes

WITNESSED, NO_RECORD = "externally-witnessed", "no-record"
LEVELS = (*SIGNED_LEVELS, WITNESSED)
REQUIRED = {"chained": "hash-chain-only", "signed": "fully-signed", "witnessed": WITNESSED}
NO_EVIDENCE = Evidence()
LOCK_TIMEOUT_SECONDS = 10


@frozen
class TreeReport:
    """How far one tree verifies. `problems` refuse it, and `notes` only inform."""

    scope: str
    path: str
    level: str
    events: int
    unsigned: int
    tails: int
    checkpoints: int
    keys: int
    name: str | None
    problems: list[Finding]
    notes: list[Finding]
    dates: list[WitnessedDate] = Factory(list)

    @property
    def undated(self) -> int:
        return self.events - (self.dates[-1].events if self.dates else 0)


@frozen
class Report:
    """What `mnema verify` found: the weakest tree's `level`, and what plugins' `checks` say.

    `signers` is what GitHub, Sigstore or an allowed-signers file said, if one was asked.
    """

    ok: bool
    level: str
    events: int
    require: str
    trees: list[TreeReport]
    requirementMet: bool  # noqa: N815 - the TypeScript mnema's name for `ok`
    checks: list[CheckFinding]
    signers: list[CheckFinding] = Factory(list)

    @property
    def outcome(self) -> str:
        """The verdict in one line."""
        if self.level == NO_RECORD:
            return "OK: there is no record here"
        if not _meets(self.level, self.require):
            return f"FAILED: the record is {self.level}, not {REQUIRED[self.require]}"
        for findings, source in (
            (self.signers, "the signers' check"),
            (self.checks, "plugins' checks"),
        ):
            if failed := [finding for finding in findings if finding.level == "fail"]:
                found = text.count(len(failed), "problem")
                return f"FAILED: the record is {self.level}, but {source} found {found}"
        return "OK"


def verify(
    project: Project,
    require: str = "signed",
    since: str | None = None,
    with_global: bool = False,
    allow_no_record: bool = False,
    evidence: Evidence = NO_EVIDENCE,
) -> Report:
    """Verify a project's trees, and run the checks that plugins registered for `verify`."""
    if require not in REQUIRED:
        raise MnemaError(f"cannot require {require!r}; use chained, signed or witnessed")
    if since and project.is_private:
        project.expect("public")
    # So that the hooks learn of an edit in place to an old tail.
    project.refresh(thorough=True)
    if allow_no_record and not project.exists:
        _refuse_a_deleted_record(project.root, since)
        if not (with_global and "global" in project.scopes()):
            return Report(True, NO_RECORD, 0, require, [], True, [])
    trees = tree_reports(project, with_global, require == "witnessed", evidence.tsa_roots)
    if since and project.exists and (cut := list(cuts(project.root, since))):
        level = min(trees[0].level, "broken", key=LEVELS.index)
        trees[0] = evolve(trees[0], level=level, problems=trees[0].problems + cut)
    stamped = [tree for tree in trees if _is_stamped(project, tree.scope)]
    level = min((tree.level for tree in trees), key=LEVELS.index)
    if level == "fully-signed":
        level = min((tree.level for tree in stamped), key=LEVELS.index)
    signers = [*outside.signers(project, [tree.path for tree in stamped], evidence)]
    checked = checks.run_checks("verify", project)
    ok = _meets(level, require) and all(check.level != "fail" for check in checked + signers)
    return Report(
        ok=ok,
        level=level,
        events=sum(tree.events for tree in trees),
        require=require,
        trees=trees,
        requirementMet=ok,
        checks=checked,
        signers=signers,
    )


def tree_reports(
    project: Project, with_global: bool, witnessed: bool = False, tsa_roots: str | None = None
) -> list[TreeReport]:
    """Verify each of a project's trees, the public one first. No plugin's check is run."""
    wanted = ("private", "global") if with_global else ("private",)
    scopes = ["public"] if project.exists and not project.is_private else []
    scopes += [scope for scope in project.scopes() if scope in wanted]
    if project.is_private and "private" not in scopes:
        scopes.insert(0, "private")
    if not scopes:
        raise errors.NoProjectError(project.root)
    return [
        report(scope, project.paths[scope], witnessed and _is_stamped(project, scope), tsa_roots)
        for scope in scopes
    ]


def report(
    scope: str, path: str, witnessed: bool = False, tsa_roots: str | None = None
) -> TreeReport:
    """Verify the tree in a folder. It can reach the highest level only if `witnessed` asks."""
    found = _settled(path)
    noticed = list(as_notes(found))
    dates, unused = list[WitnessedDate](), list[Finding]()
    if not found.breaks:
        dates, unused = outside.timestamps(found, tsa_roots, witnessed or bool(tsa_roots))
    made = TreeReport(
        scope=scope,
        path=path,
        level=found.level,
        events=found.events,
        unsigned=found.unsigned,
        tails=sum(1 for entries in found.tails.values() if entries),
        checkpoints=found.checkpoints,
        keys=len(found.folder.keys),
        name=next(iter(found.names.values()), None),
        problems=found.breaks,
        notes=found.notes + noticed + unused,
        dates=dates,
    )
    if not witnessed or made.level != "fully-signed":
        return made
    if not made.undated:
        return evolve(made, level=WITNESSED)
    message = f"no confirmed stamp dates {text.count(made.undated, 'event')}"
    is_begun = any(note.code in ("stamp-pending", "stamp-unchecked") for note in unused)
    fix = "see the notes below" if is_begun else "run `mnema witness stamp`"
    undated = Finding("undated", message, fix=fix)
    return evolve(made, notes=[undated, *made.notes])


def _is_stamped(project: Project, scope: str) -> bool:
    """Whether a tree is one that `mnema witness` stamps. A private one beside a public is not."""
    return scope in (project.main_scope, "global")


def _meets(level: str, require: str) -> bool:
    return LEVELS.index(level) >= LEVELS.index(REQUIRED[require])


def _refuse_a_deleted_record(folder: str, since: str | None) -> None:
    if not since:
        return
    commit, checkout = git.commit(folder, since), places.checkout(folder)
    for root in places.upward(folder):
        if (
            checkout
            and files.inside(root, checkout.top)
            and git.listing(root, commit, *SIGNED_FOLDERS)
        ):
            raise errors.BrokenRecordError(
                f"{root} had a record at {since} and has none now; restore {places.FOLDER} from git"
            )


def _settled(path: str) -> Verification:
    """Verify, and again with the writers held if in doubt: an append under way looks unsigned."""
    found = Verification(path)
    if found.level != "fully-signed":
        with suppress(OSError, MnemaError), writers_lock(LOCK_TIMEOUT_SECONDS):
            if listing(path) != found.listing:
                return Verification(path)
    return found


def cuts(root: str, since: str) -> Iterator[Finding]:
    """What the record held at a revision and no longer does."""
    commit, fix = git.commit(root, since), REPAIR
    if git.run(root, "rev-list", "-1", "--ignore-missing", commit, "--not", "HEAD"):
        fix = f"this branch lacks {since}, so merge it, or compare with their merge base"
    ids = {
        path: id
        for path, id in git.listing(root, commit, *SIGNED_FOLDERS).items()
        if not ignored(os.path.basename(path)) and "/witness/" not in path
    }
    blobs = git.blobs(root, ids.values())
    old = {path: blobs[id] for path, id in ids.items()}
    lost = list(losses(old, lambda path: files.read(os.path.join(root, path))))
    now = tails_on_disk(root) if lost else dict(old)
    prunings = pruned(old, now)
    accounted_for = {*reissued(old, now), *prunings}
    for tail, pruning in prunings.items():
        way = "if that was agreed, compare with a commit that has the prune"
        yield Finding("pruned", f"there at {since}, and {pruning}", f"tails/{tail}", 0, way)
    for path, line in lost:
        file = path.removeprefix(f"{places.FOLDER}/")
        if line:
            yield Finding("rewritten", f"cut or changed since {since}", file, line, fix)
        elif tail_of(file) not in accounted_for:
            yield Finding("removed", f"the file was there at {since} and is gone", file, 0, fix)


def tails_on_disk(root: str) -> dict[str, bytes | None]:
    """The public tree's files of entries, by their path from the project's root."""
    found = tails(listing(os.path.join(root, places.FOLDER)))
    paths = (f"{places.FOLDER}/tails/{t}/{name}" for t in found for name in segments(found[t]))
    return {path: files.read(os.path.join(root, path)) for path in paths}
