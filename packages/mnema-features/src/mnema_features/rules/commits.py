"""Ties commits to decisions through the `Mnema-Decision:` trailer."""

import os
import re

from attrs import frozen

from mnema.plugin import Change, Context
from mnema.sdk import Item, MnemaError, Project, git, judge, lookup, rules, wording
from mnema.sdk.results import AboutItem
from mnema_features.rules.why import CitedRule, PluginVerdict, cited_rules, plugin_verdicts

TRAILER = "Mnema-Decision"
FORMAT = "--format=%H%x1f%as%x1f%b%x1f%s"
# Anywhere in the body, since a squash merge indents the messages that it joins.
CITES = re.compile(rf"(?im)^[ \t]*{TRAILER}[ \t]*:(.*)")
REVISION = re.compile(r"(?:[0-9a-f]{7,64}|HEAD|@)(?:[~^]\d*)*|[\w./-]+(?:[~^]\d*)+")


@frozen
class Trailer(AboutItem):
    """The line that cites a decision in a commit message."""

    id: str
    trailer: str


@frozen
class Commit:
    """A commit. `cites` are its trailer's values as written."""

    commit: str
    date: str
    cites: list[str]
    subject: str


@frozen
class Commits(AboutItem):
    """The commits that cite a decision."""

    id: str
    commits: list[Commit]


@frozen
class Explained:
    """The decisions that a commit cites, and what is said today of the paths that it changed."""

    commit: str
    subject: str
    decisions: list[Item]
    unknown: list[str]
    verdict: str
    rules: list[CitedRule]
    plugins: list[PluginVerdict]


def trailer(project: Project, name: str, by_id: bool = False) -> Trailer:
    """The trailer for a decision: by its label, or by its id where another has the same label."""
    item = lookup.find(project.require(), name, "decision")
    if item.scope in ("private", "global"):
        raise MnemaError(
            f"{wording.named(item)} is {item.scope}, and a commit message would expose it"
        )
    plain = item.scope == "public" and item.adr and len(lookup.matches(project, item.adr)) == 1
    return Trailer(item.id, f"{TRAILER}: {item.adr if plain and not by_id else item.id}", item=item)


def commits(project: Project, name: str) -> Commits:
    item = lookup.find(project.require(), name, "decision")
    log = _log(project, "-i", f"--grep={TRAILER}", "--ignore-missing", "HEAD")
    names = {name for commit in log for name in commit.cites}
    own = {name for name in names if item in lookup.matches(project, name)}
    return Commits(item.id, [commit for commit in log if own & set(commit.cites)], item=item)


def names_a_commit(project: Project, name: str, cwd: str) -> bool:
    """Whether a name is a revision rather than a path. A bare branch name is taken for a path."""
    if not project.git or not REVISION.fullmatch(name) or os.path.lexists(os.path.join(cwd, name)):
        return False
    try:
        return bool(git.commit(project.root, name))
    except git.GitError:
        return False


def explain(project: Project, revision: str) -> Explained:
    [found] = _log(project.require(), "-1", git.commit(project.root, revision))
    named = {name: lookup.matches(project, name) for name in found.cites}
    cited = {name: [item for item in named[name] if item.kind == "decision"] for name in named}
    options = "--format=", "--name-only", "--relative", "--no-renames", "--first-parent", "-z"
    changed = git.fields(project.root, "show", "--no-show-signature", *options, found.commit)
    context = Context(project)
    said = (ruling for path in changed for ruling in judge(Change(path), context))
    # mnema's guard on its own files is for agents' writes, and says nothing of a commit.
    rulings = [ruling for ruling in said if ruling.rules or ruling.plugin]
    return Explained(
        commit=found.commit,
        subject=found.subject,
        decisions=[item for items in cited.values() for item in items],
        unknown=[name for name in cited if not cited[name]],
        verdict=min(
            (ruling.verdict for ruling in rulings), key=rules.VERDICTS.index, default="none"
        ),
        rules=cited_rules(rulings),
        plugins=plugin_verdicts(rulings),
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
