"""git commands that would take away staged events, or a host's uncommitted hooks."""

import json

import pytest

from forge import Record
from mnema import shell
from mnema.policy.context import Context
from mnema.policy.git_discard import CAUSE, STAGED, UNADDED, lost_events, lost_hooks
from mnema.sdk import Project, installed_plugins


@pytest.fixture
def ana(repo):
    return Record(repo / ".mnema").tail()


def causes(repo, commands):
    """The first cause for which each command is refused, if there is one."""

    def cause(project, command):
        rulings = lost_events(project, shell.read(command, project.root).runs)
        return next((ruling.cause for ruling in rulings), None)

    with Project(str(repo.root), installed_plugins()) as project:
        return {command: cause(project, command) for command in commands}


def test_events_that_the_command_stages(repo, ana):
    expected = {
        "git add -A; git reset --hard": UNADDED,
        "git add .; git status; git stash": UNADDED,
        "git add .mnema; git checkout -f": UNADDED,
        "git add -A; git stash -- README.md": None,
        "git add -A; git clean -fd": None,
        "git add -A; git commit -m a; git reset --hard": None,
        "git add -n .; git reset --hard": None,
        "git add -u .; git reset --hard": None,
        "git add; git reset --hard": None,
        "git add README.md; git reset --hard": None,
        "git add README.md; git clean -fd": CAUSE,
        "git diff .; git reset --hard": None,
    }

    assert causes(repo, expected) == expected


def test_events_that_are_staged_already(repo, ana):
    repo.git("add", "-A")
    refused = "reset --hard", "reset --merge", "stash", "stash save a", "stash -- .mnema"
    refused += "checkout -f", "checkout --force main", "switch -f a", "switch --discard-changes a"
    allowed = (
        "reset",
        "stash list",
        "stash -- README.md",
        "checkout main",
        "switch a",
        "branch -f a",
    )
    allowed += "checkout -f README.md", "checkout -f main gone", "commit; git reset --hard"
    allowed += (
        "branch -f a",
        "rm -f a",
        "--help",
        "-C absent stash",
        "worktree add -f a",
        "status",
        "tag save",
    )
    expected = {f"git {words}": STAGED if words in refused else None for words in refused + allowed}

    assert causes(repo, expected) == expected


def test_a_broken_record_may_be_put_back(repo, ana):
    repo.commit()
    ana.note()
    assert causes(repo, ["git reset --hard"]) == {"git reset --hard": STAGED}
    ana.segment.write_bytes(b"junk\n")
    assert causes(repo, ["git reset --hard"]) == {"git reset --hard": None}


def test_outside_git_nothing_is_refused(tmp_path):
    Record(tmp_path / "shop/.mnema").tail()
    with Project(str(tmp_path / "shop"), installed_plugins()) as project:
        assert not [*lost_events(project, shell.read("git reset --hard", project.root).runs)]


def test_hooks_that_are_not_committed_stay(repo, ana):
    def refused():
        commands = "git clean -fd", "git clean -fd src", "git reset --hard"
        with Project(str(repo.root), installed_plugins()) as project:
            runs = {each: shell.read(each, project.root).runs for each in commands}
            return [each for each in commands if any(lost_hooks(Context(project), runs[each]))]

    repo.write(".claude/settings.json", json.dumps({"hooks": [{"command": "mnema-hook claude"}]}))
    assert refused() == ["git clean -fd"]
    repo.git("add", ".claude")
    assert refused() == ["git reset --hard"]
    repo.commit()
    assert refused() == []
