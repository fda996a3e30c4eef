"""What the round trips in tests/hosts leave out: asking, user scope, and what stays."""

import json

import pytest

from snapshots import snapshot
from terminals import at_terminal

LOCAL = ".claude/settings.local.json"


@pytest.fixture
def installed(repo):
    repo.mnema("init", "-y", "--hosts", "claude,cursor")
    return repo


def left(result, clone):
    return {one["name"].removeprefix(f"{clone.root}/"): one["why"] for one in result["left"]}


def test_after_every_host_only_the_record_shows_in_git(repo):
    repo.write(".prettierrc", "{}")
    repo.commit()
    repo.mnema("init", "-y", "--all-hosts")
    repo.decide("Cents", "--refuses", "src")
    repo.write(".cursor/rules/mnema.mdc", repo.mnema("rules-file", "--host", "cursor").out)

    repo.mnema("uninstall", "-y", cwd=".cursor/..")

    assert {path.name for path in repo.root.iterdir()} == {
        *(".git", ".mnema", ".prettierrc", "README.md")
    }
    assert repo.git("status", "--porcelain") == "?? .mnema/"
    assert repo.verdict("src/a.py") == "refuse"
    assert repo.json("uninstall", "-y")["removed"] == []


def test_it_shows_the_plan_and_asks_and_refuses_where_it_cannot(installed):
    before = snapshot(installed.root)

    assert "-y" in installed.mnema("uninstall", stdin="y\n", code=1).err
    assert ".cursor/hooks.json" in at_terminal(installed, "uninstall", typed="\n", code=1)
    assert snapshot(installed.root) == before

    at_terminal(installed, "uninstall", typed="y\n")
    assert installed.json("status")["hosts"] == []


def test_it_is_a_persons_act(installed):
    refusal = installed.mnema("uninstall", "-y", code=1, env={"CLAUDECODE": "1"})

    assert "a person's act" in refusal.err
    assert installed.before_command("mnema uninstall -y").decision == "deny"
    assert installed.before_command("mnema upgrade && mnema doctor --fix").decision is None


def test_user_scope_is_listed_first_and_can_be_kept_or_taken_from_anywhere(project):
    for scope in ("local", "user"):
        project.mnema("host", "install", "claude", "--scope", scope)
    plan = project.mnema("uninstall", "--dry-run").out
    assert "ALL your projects" in plan.splitlines()[0]

    assert project.json("uninstall", "-y", "--keep-user")["kept"] != []
    held = json.loads((project.person.home / ".claude.json").read_text())
    assert list(held) == ["mcpServers"]
    assert project.json("status")["hosts"] == ["claude"]

    project.mnema("uninstall", "-y", cwd="..")
    assert snapshot(project.person.home) == {}


def test_an_unfit_file_and_a_damaged_record_do_not_stop_the_rest(installed):
    whole = (installed / ".mcp.json").read_text()
    installed.write(".mcp.json", whole + "<<<<<<<")
    installed.write(".vscode/mcp.json", "not JSON, and nothing of ours")
    for segment in installed.root.glob(".mnema/tails/*/*.jsonl"):
        segment.write_text("damaged\n")

    [problem] = installed.json("uninstall", "-y", code=1)["problems"]

    assert ".mcp.json" in problem
    assert not (installed / ".claude").exists()
    installed.write(".mcp.json", whole)
    installed.mnema("uninstall", "-y")
    assert not (installed / ".mcp.json").exists()


def test_it_says_what_it_cannot_take_out(installed):
    installed.write("AGENTS.md", (installed / "AGENTS.md").read_text().replace("at once", "soon"))
    runners = ".github/workflows/ci.yml", ".pre-commit-config.yaml", ".git/hooks/pre-push"
    for path in (*runners, "docs/tools.md"):
        installed.write(path, "run: mnema ci\n")

    done = installed.json("uninstall", "-y", env={"MNEMA_DISABLE_PLUGINS": "cursor"})

    said = left(done, installed)
    assert [path for path in said if "may run" in said[path]] == sorted(runners)
    assert said.keys() - runners >= {"AGENTS.md", "docs/tools.md", ".cursor/hooks.json"}
    assert "the adapter cursor" in said
    assert "mnema-core" in said["the Python packages"]


def test_lines_added_to_a_rules_file_stay(guarded):
    rules = guarded.mnema("rules-file", "--host", "claude").out
    guarded.write(".claude/rules/mnema.md", f"{rules}- Be kind.\n")

    guarded.mnema("uninstall", "-y")

    front = rules.partition("# Rules")[0]
    assert (guarded / ".claude/rules/mnema.md").read_text() == f"{front}- Be kind.\n"


def test_a_local_file_that_the_host_added_to_stays_hidden(installed):
    held = json.loads((installed / LOCAL).read_text())
    installed.write(LOCAL, json.dumps(held | {"env": {"TOKEN": "mine"}}))

    assert LOCAL in left(installed.json("uninstall", "-y"), installed)
    installed.mnema("uninstall", "-y")

    assert json.loads((installed / LOCAL).read_text()) == {"env": {"TOKEN": "mine"}}
    assert installed.git("status", "--porcelain") == "?? .mnema/"


def test_another_project_and_another_worktree_keep_their_lines(installed):
    installed.write("web/a.js")
    installed.mnema("init", "-y", "--here", "--hosts", "claude", cwd="web")
    installed.commit()
    installed.git("worktree", "add", "-q", "../other")
    installed.mnema("host", "install", "claude", cwd="../other")
    web = snapshot(installed / "web")

    installed.mnema("uninstall", "-y")

    assert snapshot(installed / "web") == web
    assert installed.git("status", "--porcelain", "web") == ""
    assert installed.git("-C", "../other", "status", "--porcelain") == ""


def test_a_file_that_the_adapter_would_no_longer_choose_is_found(project):
    theirs = '{"mcpServers": {"docs": {"command": "docs"}}}'
    project.write(".github/mcp.json", theirs)
    for host in ("copilot", "claude"):
        project.mnema("host", "install", host)

    project.mnema("uninstall", "-y")

    assert (project / ".github/mcp.json").read_text() == theirs


def test_the_rows_have_the_tense_of_their_heading(installed):
    plan = installed.mnema("uninstall", "--dry-run").out
    done = installed.mnema("uninstall", "-y").out

    assert plan.startswith("Would take mnema out of this project:\n  would delete ")
    assert done.startswith("Took mnema out of this project:\n  deleted ")
    assert "  the Python packages: remove them with " in done


def test_it_may_be_run_in_a_folder_that_it_deletes(installed):
    assert ".cursor/hooks.json" in installed.mnema("uninstall", "-y", cwd=".cursor").out
