"""`mnema doctor --fix`."""

import json
import shutil

import pytest

from mnema_features.hosts import instructions
from snapshots import snapshot

HOOKS = ".cursor/hooks.json"


def problems(checkup):
    return {one["check"] for one in checkup["findings"] if one["level"] != "ok"}


def test_it_mends_what_is_safe_and_leaves_the_rest(project):
    project.decide("Cents", "--refuses", "gone")
    project.mnema("check", "declare", "ADR-1", "--", "git", "version")
    project.mnema("check", "untrust", "ADR-1", code=None)
    project.mnema("switch", "off", "edit-asks-a-person")
    project.mnema("host", "install", "cursor")
    project.mnema("instructions", "--remove")
    (project / ".cursor/mcp.json").unlink()
    next(project.root.glob(".*/skills/*/SKILL.md")).unlink()
    project.write(".mnema/.gitattributes")
    project.write("package.json", '{"devDependencies": {"prettier": "3"}}')
    next(project.root.glob(".mnema/pages/*.md")).write_text("Spoilt.")
    next(project.person.mnema_home.glob("identity/keys/*.key")).chmod(0o644)
    before, tails = snapshot(project.root, [".git"]), snapshot(project / ".mnema/tails")

    assert "`mnema doctor --fix` can mend 7 of these" in project.mnema("doctor", code=1).out
    assert project.mnema("doctor", "--fix", "--dry-run", code=1).out.count("Would mend") == 7
    assert snapshot(project.root, [".git"]) == before
    checkup = project.json("doctor", "--fix")

    mended = {one["check"] for one in checkup["fixes"] if one["mended"]}
    assert mended == {"formatter", "installed", "instructions", "key", "pages", "skills"}
    assert str(project / ".cursor/mcp.json") in str(checkup["fixes"])
    assert problems(checkup) >= {"address", "switch", "uncommitted"}
    assert not any(one["fixable"] for one in checkup["findings"])
    assert snapshot(project / ".mnema/tails") == tails
    assert project.json("status")["hosts"] == ["cursor"]


def test_an_entry_that_a_person_changed_is_theirs_to_mend(project):
    project.mnema("host", "install", "cursor")
    project.write(HOOKS, changed := (project / HOOKS).read_text().replace("15", "60"))

    said = project.mnema("doctor", "--fix", code=1).out

    assert "Left for you" in said
    assert "mnema host install cursor" in said
    assert (project / HOOKS).read_text() == changed


def test_it_renews_a_stale_block_and_the_links(project, monkeypatch):
    project.mnema("host", "install", "droid")
    shutil.rmtree(project.person.mnema_home / "bin")
    monkeypatch.setattr(instructions, "BODY", "Newer words.\n")

    checkup = project.json("doctor", "--fix", env={"PATH": "/usr/bin:/bin"})

    assert {one["check"] for one in checkup["fixes"] if one["mended"]} == {
        "command",
        "instructions",
    }
    assert "Newer words." in (project / "AGENTS.md").read_text()


def test_it_does_not_undo_an_uninstall(project):
    project.mnema("uninstall", "-y")

    assert project.json("doctor", "--fix")["fixes"] == []


@pytest.mark.parametrize("install", ["codex --scope user", "claude --scope local"])
def test_a_persons_own_install_brings_no_block_back(project, install):
    project.mnema("uninstall", "-y")
    project.commit()
    project.mnema("host", "install", *install.split())

    project.mnema("doctor", "--fix", code=None)

    assert project.git("status", "--porcelain") == ""


def test_a_missing_block_is_added_only_for_the_projects_hosts(project):
    project.mnema("instructions", "--remove")
    project.mnema("host", "install", "cursor")
    project.mnema("host", "install", "gemini", "--scope", "user")

    project.mnema("doctor", "--fix", code=None)

    assert (project / "AGENTS.md").exists()
    assert not (project / "GEMINI.md").exists()


def test_a_local_file_that_outlives_a_teammates_uninstall_brings_nothing_back(project):
    project.mnema("host", "install", "claude")
    hooks = (project / ".claude/settings.local.json").read_text()
    project.mnema("uninstall", "-y")
    project.write(".claude/settings.local.json", hooks)
    before = snapshot(project.root)

    project.mnema("doctor", "--fix", code=None)
    project.mnema("upgrade")

    assert snapshot(project.root) == before


def test_a_remedy_that_fails_is_reported_and_the_next_is_applied(project):
    project.mnema("host", "install", "cursor")
    held = json.loads((project / HOOKS).read_text())
    held["hooks"].popitem()
    project.write(HOOKS, json.dumps(held))
    project.write(".prettierrc")
    (project / ".prettierignore").mkdir()

    checkup = project.json("doctor", "--fix")

    outcomes = {one["check"]: (one["mended"], bool(one["error"])) for one in checkup["fixes"]}
    assert outcomes == {"formatter": (False, True), "installed": (True, False)}
