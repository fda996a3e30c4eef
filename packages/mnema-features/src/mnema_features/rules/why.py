"""Which rules cover a path, and the verdict that a write there would get."""

from collections.abc import Sequence
from typing import NamedTuple

from mnema.model import paths, rels
from mnema.policy import approvals
from mnema.policy.rules import VERDICTS, Rule, sources
from mnema.policy.writes import Guard, Ruling
from mnema.project import wording
from mnema.project.project import Project
from mnema.project.text_checks import content
from mnema.project.wording import named
from mnema.sdk.addresses import locate
from mnema_features.companions import groups

CROSSED = "It is not in force, and only a new decision mends that."


class Cited(NamedTuple):
    id: str
    adr: str | None
    label: str
    title: str
    rationale: str
    alternatives: str | None
    standing: str
    rel: str
    address: str
    verdict: str
    scope: str
    signed: bool
    diverged: bool

    @classmethod
    def of(cls, rule: Rule) -> "Cited":
        item = rule.item
        said = item.id, item.adr, item.label, item.title, item.body, item.alternatives
        return cls(*said, wording.standing(item), *rule[1:], item.diverged)


class Why(NamedTuple):
    """`cause` is set where mnema refuses by itself: its own files, or a broken record."""

    path: str
    verdict: str
    rules: list[Cited]
    cause: str | None = None
    notes: Sequence[str] = ()


def why(project: Project, path: str, cwd: str) -> Why:
    whole = locate(project, content("path", path), cwd)
    rulings = Guard.over(project).judge(whole, cwd, project if project.exists else None)
    if not rulings:
        project.require()
    return _why(rulings[0].path if rulings else path, rulings)


def why_command(project: Project, command: str, cwd: str) -> Why:
    """The verdict on a shell command. `path` holds the command."""
    return _why(command, command_rulings(project, command, cwd))


def command_rulings(project: Project, command: str, cwd: str) -> list[Ruling]:
    from mnema.policy.judge import judge
    from mnema_features.opening.brief import rehearsal

    rulings = judge(rehearsal(project.require()), command, cwd)[1]
    return sorted(rulings, key=lambda ruling: VERDICTS.index(ruling.verdict))


def _why(subject: str, rulings: list[Ruling]) -> Why:
    if not rulings:
        return Why(subject, "none", [])
    first = rulings[0]
    rules = dict.fromkeys(Cited.of(rule) for ruling in rulings for rule in ruling.rules)
    notes = ["A person has approved it for now."] * (
        first.verdict == "ask" and approvals.covers(first)
    )
    if not first.command and not first.cause:
        notes += _moved_apart(first)
        notes += [
            f"{named(item)} says that {', '.join(missing)} must change with it."
            for item, _, missing in groups.unmet(first.project, [first.path])
        ]
    return Why(subject, first.verdict, list(rules), first.cause or None, notes)


def _moved_apart(ruling: Ruling) -> list[str]:
    """Rules at this path that two machines moved at once, also those left out of force."""
    project, target, notes = ruling.project, paths.split(ruling.path), []
    for tree in sources(project):
        for item in tree.items("diverged"):
            links = [each for each in project.links(item.id) if each.rel in rels.ADDRESSES]
            if any(paths.covers(paths.split(each.target), target) for each in links):
                end = "It is in force all the same." if item.in_force else CROSSED
                notes.append(f"Two machines moved {named(item)} apart, by concurrent moves. {end}")
    return notes
