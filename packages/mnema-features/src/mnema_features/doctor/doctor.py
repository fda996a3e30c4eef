"""Runs the checks that plugins registered for `mnema doctor`, and groups what they find."""

from attrs import frozen

from mnema.sdk import Project
from mnema.sdk.checks import run_checks
from mnema.sdk.results import AboutItem


@frozen
class Diagnosis(AboutItem):
    """A check's finding. `about` is "record", "machine", a host's name or a plugin's heading."""

    about: str
    check: str
    level: str
    message: str
    fix: str


@frozen
class Checkup:
    """Every finding, grouped by what it is about. It is `ok` unless one is a failure."""

    ok: bool
    findings: list[Diagnosis]


def doctor(project: Project) -> Checkup:
    """Run the checks. The record comes first, then the machine, the hosts and anything else."""
    findings = run_checks("doctor", project)
    order = ["record", "machine", *project.registry.hosts, *(finding.about for finding in findings)]
    diagnoses = [
        Diagnosis(
            about=finding.about,
            check=finding.code,
            level=finding.level,
            message=finding.message,
            fix=finding.fix,
            item=finding.item,
        )
        for finding in sorted(findings, key=lambda finding: order.index(finding.about))
    ]
    return Checkup(all(finding.level != "fail" for finding in findings), diagnoses)
