"""Installing several hosts, through init, into files of every format."""

import tomllib

import pytest
import yaml

from mnema.sdk import cli

CODEX = '\ufeff# mine\r\nmodel = "x"  # why\r\n\r\n[mcp_servers.other]\r\ncommand = "o"\r\n'
GOOSE = (
    "# mine\nextensions:\n    other:\n        args:\n        - a  # why\n\n# end\nGOOSE_MODEL: x\n"
)
OPENCODE = '{\n\t// mine\n\t"mcp": {\n\t\t"other": {},\n\t},\n}\n'


@pytest.mark.parametrize(
    ("host", "file", "before"),
    [
        ("codex", ".codex/config.toml", CODEX),
        ("goose", ".config/goose/config.yaml", GOOSE),
        ("goose", ".config/goose/config.yaml", "extensions: {}"),
        ("opencode", ".config/opencode/opencode.jsonc", OPENCODE),
    ],
)
@pytest.mark.parametrize("receipts", [True, False])
def test_a_file_in_use_keeps_its_lines(project, host, file, before, receipts):
    path = project.person.home / file
    path.parent.mkdir(parents=True)
    path.write_bytes(before.encode())

    project.mnema("host", "install", host, "--scope", "user")

    after = path.read_bytes().decode()
    assert "exec mnema mcp" in after
    assert "{}" in before or set(before.splitlines(True)) <= set(after.splitlines(True))
    assert not path.with_suffix(".json").exists()
    for receipt in () if receipts else project.person.mnema_home.glob("installs/*"):
        receipt.unlink()
    project.mnema("host", "remove", host, "--scope", "user")
    left = path.read_bytes().decode() if path.exists() else ""
    assert "mnema" not in left
    assert ("other" in left) == ("other" in before)
    if receipts:
        assert left == before


def test_goose_gets_valid_yaml_at_user_scope(project):
    project.mnema("host", "install", "goose")

    config = yaml.safe_load((project.person.home / ".config/goose/config.yaml").read_text())
    assert config["extensions"]["mnema"]["type"] == "stdio"


def test_saved_approvals_survive_a_reinstall(project):
    project.mnema("host", "install", "codex")
    config = project / ".codex/config.toml"
    config.write_text(
        config.read_text() + '\n[mcp_servers.mnema.tools.a]\napproval_mode = "approve"\n'
    )
    before = config.read_text()

    assert project.json("host", "install", "codex")["files"] == []
    assert config.read_text() == before
    assert tomllib.loads(before)["mcp_optional_startup_grace_ms"] > 1000


def test_a_server_that_two_hosts_share_stays_until_both_are_gone(repo):
    repo.mnema("init", "-y", "--hosts", "claude,copilot")

    repo.mnema("host", "remove", "claude")
    assert "mnema" in (repo / ".mcp.json").read_text()
    repo.mnema("host", "remove", "copilot")
    assert not (repo / ".mcp.json").exists()


def test_init_writes_nothing_in_a_dry_run_or_when_a_file_is_unfit(repo):
    assert ".codex/hooks.json" in repo.mnema("init", "--all-hosts", "--dry-run").out
    assert repo.git("status", "--porcelain") == ""

    repo.write(".codex/config.toml", "[broken")
    assert "not TOML" in repo.mnema("init", "-y", "--hosts", "claude,codex", code=1).err
    assert repo.git("status", "--porcelain") == "?? .codex/"


@pytest.mark.parametrize(
    ("flags", "answer", "hooks"), [((), "y\n", True), ((), "n\n", False), (("-y",), "", False)]
)
def test_init_asks_before_installing_into_the_hosts_it_finds(
    repo, monkeypatch, flags, answer, hooks
):
    repo.write("bin/codex", "")
    (repo / "bin/codex").chmod(0o755)
    monkeypatch.setattr(cli, "at_terminal", lambda: True)

    out = repo.mnema("init", *flags, stdin=answer, env={"PATH": str(repo / "bin")}, code=None).out

    assert ("would write .codex/hooks.json" in out) == bool(answer)
    assert (repo / ".codex").exists() == hooks
    assert (repo / ".mnema").exists() == (answer != "n\n")


def test_removing_from_an_edited_file_leaves_nothing_of_ours(project):
    project.write(".codex/config.toml", 'model = "a"\n')
    project.mnema("host", "install", "codex")
    file = project / ".codex/config.toml"
    file.write_text(file.read_text() + "\n[tui]\ntheme = 1\n")

    project.mnema("host", "remove", "codex")

    assert tomllib.loads(file.read_text()) == {"model": "a", "tui": {"theme": 1}}
