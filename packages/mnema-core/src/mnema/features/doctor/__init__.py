"""`mnema doctor`: is it really on? Every finding that is not "ok" carries its fix."""

from typing import NamedTuple

from mnema.features.doctor import hosts, machine, record
from mnema.features.doctor.finding import Finding
from mnema.project.trees import Project


class Checkup(NamedTuple):
    ok: bool
    findings: list[Finding]


def doctor(project: Project) -> Checkup:
    found = [*record.check(project), *machine.check(), *hosts.check(project)]
    return Checkup(all(each.level != "fail" for each in found), found)
