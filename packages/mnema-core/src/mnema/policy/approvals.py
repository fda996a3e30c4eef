"""A person's short-lived leave for an agent to pass a rule that asks.

A grant is a link in the private tree. Its subject names the rule, so it never covers a rule that
was added afterwards.
"""

import time

from mnema.model import paths
from mnema.model.items import Link
from mnema.policy.writes import Ruling
from mnema.project.project import Project

APPROVES = "approves"
MINUTES = 15


def subject(rule: str, nonce: str) -> str:
    return f"approval:{nonce}:{rule}"


def rule_of(grant: Link) -> str:
    return grant.subject.split(":", 2)[-1]


def live(project: Project) -> list[Link]:
    span = (time.gmtime(time.time() + offset) for offset in (-60 * MINUTES, 2))
    since, until = (time.strftime("%Y-%m-%dT%H:%M:%S", each) for each in span)
    where = "rel = ? AND at BETWEEN ? AND ? AND which IS NULL AND subject GLOB 'approval:*'"
    return [
        link
        for tree in project.trees("private")
        for link in tree.links(where, APPROVES, since, until)
    ]


def covers(ruling: Ruling) -> bool:
    """Whether a person has approved this path or command for every rule that asks about it."""
    asked = paths.split(ruling.path)

    def fits(target: str) -> bool:
        return target == ruling.path if ruling.command else paths.covers(paths.split(target), asked)

    granted = {rule_of(each) for each in live(ruling.project) if fits(each.target)}
    return all(rule.item.id in granted for rule in ruling.binding())
