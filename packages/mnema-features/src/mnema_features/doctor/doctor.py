"""`mnema doctor`: is it really on? Every finding that is not "ok" carries its fix."""

from typing import NamedTuple

from mnema.sdk import Project
from mnema_features.doctor import hosts, machine, record
from mnema_features.doctor.finding import Finding


class Checkup(NamedTuple):
    ok: bool
    findings: list[Finding]


def doctor(project: Project) -> Checkup:
    found = [*record.check(project), *machine.check(), *hosts.check(project)]
    return Checkup(all(each.level != "fail" for each in found), found)
