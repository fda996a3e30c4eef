import pytest


def findings(project, **options):
    found = project.json("doctor", code=None, **options)["findings"]
    assert [row for row in found if row["level"] != "ok" and not row["fix"]] == []
    return {(row["about"], row["check"], row["level"]): row["message"] for row in found}


@pytest.fixture
def installed(guarded, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    guarded.mnema("host", "install", "codex")
    return guarded


def test_a_dry_run_is_refused_and_leaves_no_mark(installed):
    events = installed.json("verify")["events"]

    assert ("codex", "dry-run", "ok") in findings(installed)

    found = findings(installed)
    assert ("codex", "fired", "warn") in found
    assert ("codex", "trusted", "warn") in found
    assert ("record", "uncommitted", "warn") in found
    assert installed.json("verify")["events"] == events


def test_it_says_when_each_hook_last_fired(installed):
    installed.hook("session-start-startup", "codex")

    assert "SessionOpen" in findings(installed)["codex", "fired", "ok"]


def test_a_changed_command_fails_and_is_not_run(installed):
    hooks = installed / ".codex/hooks.json"
    hooks.write_text(hooks.read_text().replace("PATH=", "touch ran; PATH="))

    assert ("codex", "installed", "fail") in findings(installed)
    assert not (installed / "ran").exists()
    installed.mnema("doctor", code=1)


def test_a_command_that_is_gone_or_does_nothing_fails(installed):
    hook = installed.person.mnema_home / "bin/mnema-hook"
    hook.unlink()
    assert ("codex", "command", "fail") in findings(installed)

    hook.write_text("#!/bin/sh\n")
    hook.chmod(0o755)
    assert ("codex", "dry-run", "fail") in findings(installed)


def test_it_names_the_troubles_of_a_project_and_a_machine(installed):
    installed.write("biome.json", "{}")
    installed.write("bin/mnema", "#!/bin/sh\necho 0.1.10\n")
    (installed / "bin/mnema").chmod(0o755)
    next(installed.person.mnema_home.glob("identity/keys/*.key")).chmod(0o644)
    installed.mnema("host", "install", "qwen")

    found = findings(installed, env={"PATH": f"{installed / 'bin'}:/usr/bin:/bin"})

    assert "biome.json" in found["record", "formatter", "warn"]
    assert "matches nothing" in found["record", "address", "warn"]
    assert "0.1.10" in found["machine", "version", "warn"]
    assert ("machine", "key", "fail") in found
    assert "user scope" in found["qwen", "scope", "warn"]


def test_it_fails_on_what_would_stop_a_clone_or_every_hook(installed):
    assert ("record", "git", "fail") not in findings(installed)
    installed.write(".gitignore", ".mnema\n")
    installed.write(".claude/settings.json", '{"disableAllHooks": true}')
    installed.mnema("host", "install", "claude")

    assert {("record", "git", "fail"), ("claude", "trusted", "fail")} <= findings(installed).keys()


def test_it_fails_when_git_lfs_would_take_the_record(installed):
    installed.write(".gitattributes", "*.jsonl filter=lfs\n")

    assert "LFS" in findings(installed)["record", "git", "fail"]
