"""`mnema verify --workspace`: several projects, with one verdict."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import frozen

from mnema.sdk import MnemaError, Project, Registry, git, places, text
from mnema_features.integrity import SIGNED_FOLDERS, verify
from mnema_features.integrity.outside import Evidence

MAX_DEPTH = 3


@frozen
class ProjectReport:
    """One project of a workspace. It has no `report` if it could not be verified at all."""

    path: str
    ok: bool
    outcome: str
    report: verify.Report | None = None


@frozen
class WorkspaceReport:
    """What `mnema verify --workspace` found. It is `ok` if every project is."""

    ok: bool
    requirementMet: bool  # noqa: N815 - the TypeScript mnema's name for `ok`
    require: str
    projects: list[ProjectReport]

    @property
    def outcome(self) -> str:
        projects = text.count(len(self.projects), "project")
        failed = sum(not project.ok for project in self.projects)
        return f"FAILED: {failed} of {projects}" if failed else f"OK: {projects}"


def verify_workspace(
    registry: Registry,
    paths: Sequence[str],
    require: str,
    since: str | None,
    with_global: bool,
    allow_no_record: bool,
    evidence: Evidence,
) -> WorkspaceReport:
    """Verify the project at each path, once, or with no path those under the working folder.

    The global tree is verified with the first.
    """
    if missing := [path for path in paths if not os.path.isdir(path)]:
        raise MnemaError(f"{missing[0]} is not a folder; name each project's folder")
    reports: dict[str, ProjectReport] = {}
    for path in paths or [*_roots_under(os.getcwd(), since)] or [os.getcwd()]:
        with Project.find(path, registry) as project:
            if (root := project.root) in reports:
                continue
            try:
                is_first = not reports
                report = verify.verify(
                    project, require, since, with_global and is_first, allow_no_record, evidence
                )
                if not (project.exists or allow_no_record):
                    project.require()
                reports[root] = ProjectReport(root, report.ok, report.outcome, report)
            except MnemaError as error:
                reports[root] = ProjectReport(root, False, f"FAILED: {error}")
    ok = all(report.ok for report in reports.values())
    return WorkspaceReport(ok, ok, require, [*reports.values()])


def _roots_under(top: str, since: str | None) -> Iterator[str]:
    """The folders that have a record, and the checkouts that had one at the revision `since`."""
    for folder, inner, names in os.walk(top):
        is_checkout = ".git" in (*inner, *names)
        if next(places.roots(folder), None) == folder or (is_checkout and _had_one(folder, since)):
            yield folder
        is_deepest = folder[len(top) :].count(os.sep) >= MAX_DEPTH
        wanted = (name for name in inner if name[0] != "." and name != "node_modules")
        inner[:] = [] if is_deepest else sorted(wanted)


def _had_one(checkout: str, since: str | None) -> bool:
    with suppress(git.GitError):
        return bool(since and git.listing(checkout, git.commit(checkout, since), *SIGNED_FOLDERS))
    return False
