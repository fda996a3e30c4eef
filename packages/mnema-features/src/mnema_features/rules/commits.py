"""Ties commits to decisions through the `Mnema-Decision:` trailer."""

import os
import re

from attrs import evolve, frozen

from mnema.plugin import Change, Context
from mnema.sdk import Item, MnemaError, Project, git, judge, lookup, rules, wording
from mnema.sdk.results import AboutItem
from mnema_features.rules import namings
from mnema_features.rules.meanings import Meanings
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
    """A commit. `cites` are its trailer's values as written.

    It is `ambiguous` if it cites a shared label, and may have meant another decision by it.
    """

    commit: str
    date: str
    cites: list[str]
    subject: str
    ambiguous: bool = False


@frozen
class Commits(AboutItem):
    """The commits that cite a decision."""

    id: str
    commits: list[Commit]


@frozen
class Ambiguity:
    """A label that a commit cites, and the decisions that it may have meant."""

    label: str
    decisions: list[Item]


@frozen
class Explained:
    """The decisions that a commit cites, and what is said today of the paths that it changed."""

    commit: str
    subject: str
    decisions: list[Item]
    unknown: list[str]
    ambiguous: list[Ambiguity]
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
    history = namings.in_record(project)
    numbers = {naming.number for naming in history if naming.id == item.id}
    rivals = {naming.id for naming in history if naming.number in numbers}
    named = {name: _decisions(project, name) for commit in log for name in commit.cites}
    # A label that another public decision once had does not fall through to a private one.
    others = {naming.number for naming in history} - numbers
    named = {name: ids for name, ids in named.items() if namings.number_of(name) not in others}
    meant = _meant(project, [one for one in history if one.id in rivals], "HEAD", log, named)
    found = []
    for commit in log:
        if own := [ids for ids in meant[commit.commit].values() if item.id in ids]:
            found.append(evolve(commit, ambiguous=all(len(ids) > 1 for ids in own)))
    return Commits(item.id, found, item=item)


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
    history = namings.in_record(project) if found.cites else []
    # The commit may be on a branch whose decisions this checkout lacks.
    events = {naming.event for naming in history}
    own = namings.at_revision(project, found.commit) if found.cites else []
    history += [naming for naming in own if naming.event not in events]
    named = {name: _decisions(project, name) for name in found.cites}
    meant = _meant(project, history, found.commit, [found], named)[found.commit]
    cited = {name: list(filter(None, map(project.item, ids))) for name, ids in meant.items()}
    unsure = [name for name in cited if cited[name] and len(meant[name]) > 1]
    options = "--format=", "--name-only", "--relative", "--no-renames", "--first-parent", "-z"
    changed = git.fields(project.root, "show", "--no-show-signature", *options, found.commit)
    context = Context(project)
    said = (ruling for path in changed for ruling in judge(Change(path), context))
    # mnema's guard on its own files is for agents' writes, and says nothing of a commit.
    rulings = [ruling for ruling in said if ruling.rules or ruling.plugin]
    return Explained(
        commit=found.commit,
        subject=found.subject,
        decisions=list(
            dict.fromkeys(item for name in cited if name not in unsure for item in cited[name])
        ),
        unknown=[name for name in cited if not cited[name]],
        ambiguous=[Ambiguity(name, cited[name]) for name in unsure],
        verdict=min(
            (ruling.verdict for ruling in rulings), key=rules.VERDICTS.index, default="none"
        ),
        rules=cited_rules(rulings),
        plugins=plugin_verdicts(rulings),
    )


def _decisions(project: Project, name: str) -> list[str]:
    return [item.id for item in lookup.matches(project, name) if item.kind == "decision"]


def _meant(
    project: Project,
    history: list[namings.Naming],
    tip: str,
    log: list[Commit],
    named: dict[str, list[str]],
) -> dict[str, dict[str, list[str]]]:
    """The ids that each commit meant by each name that it cites.

    A public label means what it did on the commit's own branch, and any other name what it is
    `named` today.
    """
    numbers = {name: namings.number_of(name) for name in named}
    cited = [(one.commit, numbers[name]) for one in log for name in one.cites if numbers.get(name)]
    meanings = Meanings(project, history, tip, cited)
    return {
        one.commit: {
            name: (meanings.of(one.commit, numbers[name]) if numbers[name] else []) or named[name]
            for name in one.cites
            if name in named
        }
        for one in log
    }


def _log(project: Project, *args: str) -> list[Commit]:
    if not project.git:
        raise MnemaError(f"{project.root} is not in a git repository")
    raw = git.run(project.root, "log", "-z", "--no-show-signature", FORMAT, *args, "--")
    rows = [row.split("\x1f", 3) for row in raw.decode("utf-8", "replace").split("\0") if row]
    return [
        Commit(id, date, " ".join(CITES.findall(body)).replace(",", " ").split(), subject)
        for id, date, body, subject in rows
    ]
