import json

import pytest

LOCAL = ".claude/settings.local.json"


def installed(clone):
    hosts = clone.json("host", "list")["hosts"]
    return {host["name"]: host["installed"] for host in hosts if host["installed"]}


def test_local_scope_stays_out_of_git_and_apart_from_project_scope(project):
    project.commit()
    own = project.person.home / ".claude.json"
    exclude = (project.root / ".git/info/exclude").read_bytes()

    project.mnema("host", "install", "claude", "--scope", "local")
    assert project.git("status", "--porcelain") == ""
    assert "mnema" in json.loads(own.read_text())["projects"][str(project.root)]["mcpServers"]
    assert installed(project) == {"claude": ["local"]}

    project.mnema("host", "install", "claude")
    assert installed(project) == {"claude": ["project", "local"]}
    project.mnema("host", "remove", "claude")
    assert "mnema-hook" in (project.root / LOCAL).read_text()
    assert project.git("status", "--porcelain") == ""

    assert project.json("host", "remove", "claude")["scope"] == "local"
    assert not own.exists()
    assert not (project.root / ".claude").exists()
    assert (project.root / ".git/info/exclude").read_bytes() == exclude


@pytest.mark.parametrize(("file", "text"), [(LOCAL, "{}\n"), (".gitignore", "!.claude/**\n")])
def test_user_settings_stand_in_for_a_local_file_that_git_would_see(repo, file, text):
    repo.write(file, text)
    repo.commit()

    [done] = repo.json("init", "--private", "--hosts", "claude")["hosts"]

    assert done["scope"] == "user"
    assert f"Git would see a change to {LOCAL}" in done["notes"][0]
    assert repo.git("status", "--porcelain") == ""


def test_an_adapter_that_knows_no_local_scope_is_handed_the_users(project):
    assert project.json("host", "install", "codex", "--scope", "local")["scope"] == "user"

    assert "SCOPE=user;" in (project.person.home / ".codex/hooks.json").read_text()
    assert project.json("host", "remove", "codex", "--scope", "local")["files"] == []
