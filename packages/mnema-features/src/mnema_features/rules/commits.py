"""Ties commits to decisions through the `Mnema-Decision:` trailer."""

import os
import re
from typing import NamedTuple

from mnema.sdk import Item, MnemaError, Project, git, lookup, rules, wording
from mnema_features.rules.why import CitedRule

TRAILER = "Mnema-Decision"
FORMAT = "--format=%H%x1f%as%x1f%b%x1f%s"
# Anywhere in the body, since a squash merge indents the messages that it joins.
CITES = re.compile(rf"(?im)^[ \t]*{TRAILER}[ \t]*:(.*)")
REVISION = re.compile(r"(?:[0-9a-f]{7,64}|HEAD|@)(?:[~^]\d*)*|[\w./-]+(?:[~^]\d*)+")


class Trailer(NamedTuple):
    id: str
    trailer: str


class Commit(NamedTuple):
    """`cites` are the trailer's values as written."""

    commit: str
    date: str
    cites: list[str]
    subject: str


class Commits(NamedTuple):
    id: str
    commits: list[Commit]


class Explained(NamedTuple):
    """`rules` are those in force today over the paths that the commit changed."""

    commit: str
    subject: str
    decisions: list[Item]
    unknown: list[str]
    verdict: str
    rules: list[CitedRule]


def trailer(project: Project, name: str, by_id: bool = False) -> Trailer:
    """By id also where the label is not this decision's alone."""
    item = lookup.find(project.require(), name, "decision")
    if item.scope in ("private", "global"):
        raise MnemaError(
            f"{wording.named(item)} is {item.scope}, and a commit message would expose it"
        )
    plain = item.scope == "public" and item.adr and len(lookup.matches(project, item.adr)) == 1
    return Trailer(item.id, f"{TRAILER}: {item.adr if plain and not by_id else item.id}")


def commits(project: Project, name: str) -> Commits:
    item = lookup.find(project.require(), name, "decision")
    log = _log(project, "-i", f"--grep={TRAILER}", "--ignore-missing", "HEAD")
    own = {
        cite
        for cite in {c for each in log for c in each.cites}
        if item.id in [e.id for e in lookup.matches(project, cite)]
    }
    return Commits(item.id, [each for each in log if own.intersection(each.cites)])


def names_a_commit(project: Project, name: str, cwd: str) -> bool:
    """A file of that name wins, and a bare branch name is taken for a path."""
    if not project.git or not REVISION.fullmatch(name) or os.path.lexists(os.path.join(cwd, name)):
        return False
    try:
        return bool(git.commit(project.root, name))
    except git.GitError:
        return False


def explain(project: Project, revision: str) -> Explained:
    [found] = _log(project.require(), "-1", git.commit(project.root, revision))
    cited = {
        cite: [e for e in lookup.matches(project, cite) if e.kind == "decision"]
        for cite in found.cites
    }
    options = "--format=", "--name-only", "--relative", "--no-renames", "--first-parent", "-z"
    changed = git.fields(project.root, "show", "--no-show-signature", *options, found.commit)
    over = list(dict.fromkeys(rule for path in changed for rule in rules.covering(project, path)))
    decisions = [each for own in cited.values() for each in own]
    unknown = [cite for cite in cited if not cited[cite]]
    return Explained(
        found.commit,
        found.subject,
        decisions,
        unknown,
        rules.verdict(over),
        [*map(CitedRule.of, over)],
    )


def _log(project: Project, *args: str) -> list[Commit]:
    if not project.git:
        raise MnemaError(f"{project.root} is not in a git repository")
    raw = git.run(project.root, "log", "-z", "--no-show-signature", FORMAT, *args, "--")
    rows = [row.split("\x1f", 3) for row in raw.decode("utf-8", "replace").split("\0") if row]
    return [
        Commit(id, date, " ".join(CITES.findall(body)).replace(",", " ").split(), subject)
        for id, date, body, subject in rows
    ]
