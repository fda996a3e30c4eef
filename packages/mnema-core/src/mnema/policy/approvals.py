"""A person's short-lived leave for an agent to pass a rule that asks, or one about content.

An approval is a link in the private tree. Its subject names the rule, so it never covers a rule
that was added afterwards.
"""

from collections.abc import Iterable

from mnema import text
from mnema.model import paths, rels
from mnema.model.items import Link
from mnema.policy.change import Ruling

MINUTES = 15
PREFIX = "approval:"
# The kinds of event in which the gate logs what it stopped.
LOGGED_AS = {"refuse": "channel.refused", "ask": "channel.asked"}


def subject(rule: str, nonce: str) -> str:
    """The subject of an approval's link."""
    return f"{PREFIX}{nonce}:{rule}"


def rule_of(approval: Link) -> str:
    return approval.subject.split(":", 2)[-1]


def is_approved(ruling: Ruling) -> bool:
    """Whether a person has approved this path or command for every rule that asks about it."""
    return approved_at(ruling).issuperset(ruling.approval_ids())


def approved_at(ruling: Ruling) -> set[str]:
    """The ids of what a person has approved, for now, at a ruling's path or command."""
    since, until = text.timestamp(-60 * MINUTES), text.timestamp(2)
    return {
        rule_of(link)
        for tree in ruling.project.trees("private")
        for link in tree.links(rel=rels.APPROVES, between=(since, until))
        if not link.which and link.subject.startswith(PREFIX) and _covers(link.target, ruling)
    }


def binding(rulings: Iterable[Ruling]) -> list[Ruling]:
    """The rulings that stop a change, less the asks and violations that a person has approved."""
    stopping = (ruling for ruling in rulings if ruling.verdict in LOGGED_AS)
    return [
        ruling
        for ruling in stopping
        if (ruling.verdict == "refuse" and not ruling.violations) or not is_approved(ruling)
    ]


def command_for(target: str, powershell: bool = False) -> str:
    """The command with which a person approves what was held."""
    import shlex

    target = f"./{target}" if target.startswith("-") else target
    if powershell and shlex.quote(target) != target:
        return text.line("mnema approve '{}'".format(target.replace("'", "''")))
    return text.line(shlex.join(["mnema", "approve", target]))


def _covers(approved: str, ruling: Ruling) -> bool:
    if ruling.command:
        return approved == ruling.target
    return paths.covers(paths.split(approved), paths.split(ruling.target))
