import sys
from itertools import groupby

import pytest

import plugin_site

CHECKS = """
from mnema.sdk.checks import Finding

def check():
    yield Finding("fail", "it is odd", "make it even")
    yield Finding("ok", "the record is even", about="record")

@hookimpl
def mnema_register_checks(register):
    register(Check("doctor", "odd:check"))
"""
RELATION = """
@hookimpl
def mnema_register_relations(register):
    register(Relation("refuses-odd", "refuses odd writes to {}", "path"))
"""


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


def test_outside_a_project_the_record_has_one_finding(repo):
    found = findings(repo)

    assert [key for key in found if key[0] == "record"] == [("record", "project", "fail")]
    assert ("machine", "key", "ok") in found
    assert [key for key in found if key[0] == "plugins"] == []


def test_a_finding_about_a_decision_describes_it(guarded):
    found = guarded.json("doctor", code=None)["findings"]

    [about_billing] = (row for row in found if "src/billing" in row["message"])
    assert about_billing["label"] == "ADR-1"
    assert about_billing["rationale"] == guarded.json("why", "src/billing")["rules"][0]["rationale"]
    assert about_billing["standing"] == "accepted by a person"


def test_it_warns_of_a_guarding_channel_that_is_off_and_of_a_missing_block(project):
    project.mnema("switch", "off", "edit-refuses-a-write")
    project.mnema("switch", "off", "session-journal")
    project.mnema("instructions", "--remove")

    found = findings(project)

    assert found["record", "switch", "warn"] == "edit-refuses-a-write is off"
    assert found["record", "instructions", "warn"] == "the block in AGENTS.md is missing"


def test_a_plugins_findings_join_their_group_or_come_last(installed, tmp_path):
    env = plugin_site.install(tmp_path / "site", odd=CHECKS)

    done = installed.run("mnema", "doctor", "--json", env=env)

    found = done.json["findings"]
    groups = [about for about, _ in groupby(row["about"] for row in found)]
    assert groups == ["record", "machine", "codex", "plugins"]
    assert [row["about"] for row in found if row["check"] == "plugin"] == ["record", "plugins"]
    assert done.code == 1


def test_it_warns_of_a_guard_whose_plugin_is_missing(guarded, tmp_path):
    env = plugin_site.install(tmp_path / "site", odd=RELATION)
    assert guarded.run("mnema", "link", "ADR-1", "a", "--rel", "refuses-odd", env=env).code == 0

    assert "not enforced" not in guarded.run("mnema", "doctor", env=env).out
    assert "'refuses-odd' are not enforced" in findings(guarded)["record", "guard", "warn"]


@pytest.mark.parametrize(
    ("package", "extra"),
    [("mnema-shell", False), ("mnema-features", False), ("mnema-hosts-codex", True)],
)
def test_a_package_of_another_version_fails(project, tmp_path, monkeypatch, package, extra):
    info = tmp_path / "site" / f"{package.replace('-', '_')}-0.0.1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 0.0.1\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(info.parent)])

    found = project.json("doctor", code=1)["findings"]

    [failure] = (row for row in found if row["level"] == "fail")
    assert failure["message"].startswith(f"{package} is 0.0.1")
    assert "pip install" in failure["fix"]
    assert ("[codex]" in failure["fix"]) == extra
