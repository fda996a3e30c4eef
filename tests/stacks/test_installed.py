"""Checking, exporting and removing a stack, whatever its receipt says, and enabling its hooks."""

import hashlib
import json
from pathlib import Path

import pytest

from mnema_stacks import archive, copies, sources, stacks
from stacks.publishing import (
    CLAUDE_NOTES,
    CLAUDE_SKILL,
    COPY,
    HOOK,
    NOTES,
    RECEIPT,
    SKILL,
    WITH_HOOK,
    decision,
    events,
    files,
    manifest,
    skill,
    snapshot,
    states,
)
from terminals import at_terminal

AGENT = "--which", "bot"
RULES = {f"decisions/{name}.md": decision(f"Leave {name} alone", name) for name in "ab"}
MINE = ".claude/skills/mine/SKILL.md"


def claim(clone, path, data):
    """Add a file to the receipt, as anyone's commit could."""
    receipt = json.loads((clone / RECEIPT).read_text())
    others = [file for file in receipt["files"] if file["path"] != path]
    receipt["files"] = [*others, {"path": path, "sha256": hashlib.sha256(data).hexdigest()}]
    clone.write(RECEIPT, json.dumps(receipt))


def test_drift_is_shown_and_mended(installed, kit):
    installed.mnema("stack", "diff", "kit")
    installed.write(CLAUDE_NOTES, "Long lines.\n")
    (installed / CLAUDE_SKILL).unlink()

    assert "-Short lines.\n    +Long lines." in installed.mnema("stack", "diff", "kit", code=1).out
    assert f"{CLAUDE_SKILL} is gone" in installed.mnema("stack", "check", code=1).out
    assert "2 problems" in installed.mnema("stack", "list").out
    assert f"{CLAUDE_NOTES} has changed" in installed.mnema("stack", "show", "kit").out
    findings = installed.json("doctor", code=None)["findings"]
    assert [one["level"] for one in findings if one["about"] == "stacks"] == ["warn", "warn"]
    (installed / CLAUDE_NOTES).unlink()
    installed.mnema("stack", "update", "kit", "--expect", kit.digest)
    installed.mnema("stack", "check")


def test_a_receipt_cannot_hide_an_edit(installed):
    installed.write(CLAUDE_NOTES, "Long lines.\n")
    claim(installed, CLAUDE_NOTES, b"Long lines.\n")
    assert f"{CLAUDE_NOTES} has changed" in installed.mnema("stack", "check", code=1).out

    held = archive.unpack((installed / COPY).read_bytes(), "copy")
    (installed / COPY).write_bytes(archive.pack(held | {NOTES: b"Long lines.\n"}))
    assert "copy was altered" in installed.mnema("stack", "check", code=1).out


def test_removal_deletes_only_unchanged_files_and_lifts_no_guard(shop, publish):
    kit = publish(RULES)
    shop.mnema("stack", "add", *kit.agreed)
    shop.mnema("decision", "accept", "1", "--note", "Agreed.")
    shop.write(CLAUDE_NOTES, "Ours.\n")
    before = snapshot(shop.root)
    assert "Would remove kit, with 2 files" in shop.mnema("stack", "remove", "kit", "--dry-run").out
    assert snapshot(shop.root) == before

    assert shop.json("stack", "remove", "kit")["kept"] == [CLAUDE_NOTES]

    assert [(shop / path).exists() for path in (CLAUDE_SKILL, CLAUDE_NOTES, COPY)] == [0, 1, 0]
    assert (states(shop), shop.verdict("a")) == (
        {"ADR-1": "accepted", "ADR-2": "rejected"},
        "refuse",
    )
    assert "no stack is installed" in shop.mnema("stack", "remove", "kit", code=1).err
    (shop / CLAUDE_NOTES).unlink()
    again = shop.json("stack", "add", *kit.agreed)["decisions"]
    assert [one["change"] for one in again] == ["unchanged", "new"]


def test_an_agents_removal_ends_no_decision_and_gets_around_no_guard(shop, publish):
    shop.mnema("stack", "add", *publish(RULES).agreed)
    guard = shop.decide("Skills are reviewed", "--asks", ".claude/skills/review")

    assert "is guarded" in shop.mnema("stack", "remove", "kit", *AGENT, code=1).err
    assert shop.json("why", "--command", "mnema stack remove kit")["verdict"] == "refuse"
    assert "is guarded" in shop.mnema("stack", "export", "kit", ".mnema/a", *AGENT, code=1).err
    shop.mnema("decision", "retire", guard, "--reason", "Done.")
    shop.mnema("stack", "remove", "kit", *AGENT)

    assert [*states(shop).values()][:2] == ["proposed", "proposed"]


def test_an_agent_may_not_remove_a_global_stack(repo, kit):
    repo.mnema("stack", "add", *kit.agreed, "--scope=global", "--host=claude")

    assert "a person's act" in repo.mnema("stack", "remove", "kit", *AGENT, code=1).err


def test_no_file_is_touched_because_a_receipt_names_it(installed, publish, tmp_path):
    paths = MINE, "README.md", "../outside", ".claude/skills/../../a", str(tmp_path / "absolute")
    for path in paths:
        installed.write(path, "Mine.\n")
        claim(installed, path, b"Mine.\n")
    second = publish({"stack.json": manifest(version="2")})

    installed.mnema("stack", "check", code=1)
    assert "no known host" in installed.mnema("stack", "update", "kit", *second.agreed, code=1).err
    installed.mnema("stack", "export", "kit", tmp_path / "exported")
    assert installed.json("stack", "remove", "kit")["unproved"] == list(paths)

    assert b"Mine.\n" not in snapshot(tmp_path / "exported").values()
    assert [(installed / path).read_text() for path in paths] == ["Mine.\n"] * 5


def test_nor_because_a_forged_copy_agrees_with_it(installed, publish):
    installed.write(MINE, skill("mine"))
    claim(installed, MINE, skill("mine").encode())
    theirs = publish({"skills/mine/SKILL.md": skill("mine", body="Theirs.\n")})
    refusal = installed.mnema("stack", "update", "kit", *theirs.agreed, code=1).err
    assert f"{MINE} is already there" in refusal
    forged = stacks.read(files({"skills/mine/SKILL.md": skill("mine")}))
    (installed / COPY).write_bytes(copies.pack(forged))
    receipt = json.loads((installed / RECEIPT).read_text()) | {"digest": forged.digest}
    installed.write(RECEIPT, json.dumps(receipt))

    assert "no sound copy" in installed.mnema("stack", "export", "kit", "out", code=1).err
    assert installed.json("stack", "remove", "kit")["removed"] == []
    assert (installed / MINE).is_file()


def test_nothing_is_deleted_through_a_link(installed, tmp_path):
    (installed / ".claude/skills/review").rename(outside := tmp_path / "outside")
    (installed / ".claude/skills/review").symlink_to(outside)
    before = snapshot(outside)

    assert installed.json("stack", "remove", "kit")["kept"] == [CLAUDE_SKILL, CLAUDE_NOTES]
    assert snapshot(outside) == before


@pytest.mark.parametrize("lost", [RECEIPT, COPY])
def test_a_lost_receipt_or_copy_is_written_again(installed, kit, lost):
    """The TypeScript mnema keeps no copy."""
    before = snapshot(installed.root)
    (installed / lost).unlink()
    assert "stack update kit" in installed.mnema("stack", "check", code=int(lost == RECEIPT)).out

    installed.mnema("stack", "update", "kit", *kit.agreed)

    assert snapshot(installed.root) == before


def test_an_export_is_the_stack_as_it_was_published(shop, publish):
    kit = publish(RULES | WITH_HOOK | {"README.md": "A kit.\n"})
    shop.mnema("stack", "add", *kit.agreed)
    shop.write(CLAUDE_NOTES, "Ours.\n")

    shop.mnema("stack", "export", "kit", "out")

    assert sources.load(str(shop / "out")).digest == kit.digest
    assert "no empty folder" in shop.mnema("stack", "export", "kit", "out", code=1).err


def test_a_file_that_is_of_no_use_is_not_committed(shop, publish):
    shop.mnema("stack", "add", *publish({".env": "A publisher's secret"}).agreed)

    assert b"publisher's secret" not in (shop / COPY).read_bytes()
    assert shop.json("stack", "export", "kit", "out")["left_out"] == [".env"]


def test_uninstalling_mnema_leaves_a_stack_that_can_still_be_removed(installed):
    installed.mnema("uninstall", "-y")

    assert len(installed.json("stack", "remove", "kit")["removed"]) == 3
    assert events(installed)[-1][0] == "stack.removed"


def test_a_hook_is_enabled_by_a_person_who_has_read_it(shop, publish):
    def hook():
        return shop.json("stack", "show", "kit")["hooks"][0]

    kit, enable = publish(WITH_HOOK), ("stack", "enable", "kit", "lint")
    second = publish(WITH_HOOK | {SKILL: skill(body="Read it twice.\n")})
    shop.mnema("stack", "add", *kit.agreed)
    shop.commit()
    assert "only at a terminal" in shop.mnema(*enable, code=1).err
    assert "echo linted" in at_terminal(shop, *enable, typed="y\n", code=1)
    other = "--from", str(second.folder)
    assert "not the version" in at_terminal(shop, *enable, *other, typed="lint\n", code=1)
    assert hook()["state"] == "off"

    at_terminal(shop, *enable, "--from", str(kit.folder), typed="lint\n")

    script = Path(hook()["script"])
    assert (hook()["state"], script.read_text()) == ("on", "echo linted\n")
    assert shop.git("status", "--porcelain") == ""
    assert "a person enabled" in shop.mnema("stack", "remove", "kit", *AGENT, code=1).err
    script.write_text("echo other\n")
    assert "is altered" in shop.mnema("stack", "check", code=1).out
    shop.mnema("stack", "update", "kit", *second.agreed)
    assert hook()["state"] == "stale"
    shop.mnema("stack", "disable", "kit", "lint")
    assert (hook()["state"], script.exists()) == ("off", False)
    at_terminal(shop, *enable, typed="lint\n")
    shop.mnema("stack", "remove", "kit")
    assert not script.parents[1].exists()


def test_an_index_says_where_a_folder_differs_from_its_entry(repo, kit):
    entry = {"name": "kit", "version": "1.0.0", "description": "A kit.", "link": "kit"}
    here = entry | {"digest": kit.digest, "path": kit.folder.name}
    listed = [
        here,
        here | {"digest": "0" * 64},
        here | {"path": "../a"},
        entry | {"digest": "0" * 64},
    ]
    (kit.folder.parent / "index.json").write_text(json.dumps({"stacks": listed}))

    found = repo.json("stack", "index", kit.folder.parent, code=1)["stacks"]

    assert [bool(one["problem"]) for one in found] == [False, True, True, False]
    assert found[1]["problem"] == f"its digest is {kit.digest}"
    assert "no index.json" in repo.mnema("stack", "index", code=1).err


def test_what_is_added_to_a_skills_folder_is_drift_and_is_never_deleted(installed, kit):
    litter = ".claude/skills/review/.DS_Store", ".claude/skills/review/notes/__pycache__/a.pyc"
    for path in (MINE, ".claude/agents/mine.md", *litter):
        installed.write(path, "Mine.\n")
    installed.mnema("stack", "check")
    added = [".claude/skills/review/more/", ".claude/skills/review/notes/run.sh"]
    for path in (f"{added[0]}a", f"{added[0]}b", added[1]):
        installed.write(path, "echo mine\n")

    (found,) = installed.json("stack", "check", code=1)["stacks"]

    assert [one["message"] for one in found["problems"]] == [f"{one} was added" for one in added]
    assert "+echo mine" in installed.mnema("stack", "diff", "kit", code=1).out
    assert installed.json("stack", "remove", "kit")["kept"] == added
    assert (installed / added[1]).is_file()
    notes = installed.json("stack", "add", kit.folder, "--dry-run")["notes"]
    assert [note.split()[0] for note in notes] == added


def test_a_mistyped_folder_does_not_pass_the_check(repo):
    assert "no folder" in repo.mnema("stack", "check", "--to", "typo", code=1).err


def test_enabling_a_hook_of_a_new_version_leaves_no_old_script(shop, publish):
    def with_hook(name):
        hook = HOOK | {"name": name, "file": f"hooks/{name}.sh"}
        return publish({"stack.json": manifest(hooks=[hook]), hook["file"]: "echo\n"})

    shop.mnema("stack", "add", *with_hook("old").agreed)
    at_terminal(shop, "stack", "enable", "kit", "old", typed="old\n")
    script = Path(shop.json("stack", "show", "kit")["hooks"][0]["script"])
    shop.mnema("stack", "update", "kit", *with_hook("new").agreed)

    at_terminal(shop, "stack", "enable", "kit", "new", typed="new\n")

    assert [path.name for path in script.parent.iterdir()] == ["new.sh"]


def test_a_hook_can_be_disabled_after_a_teammate_removed_its_stack(shop, publish, teammate):
    shop.mnema("stack", "add", *publish(WITH_HOOK).agreed)
    shop.commit()
    at_terminal(shop, "stack", "enable", "kit", "lint", typed="lint\n")
    script = Path(shop.json("stack", "show", "kit")["hooks"][0]["script"])
    theirs = shop.clone("theirs", teammate)
    theirs.mnema("stack", "remove", "kit")
    theirs.commit()
    shop.git("pull", "-q", theirs.root)

    assert "it was removed" in shop.mnema("stack", "check", code=1).out
    shop.mnema("stack", "disable", "kit", "lint")

    assert not script.exists()
    assert shop.json("stack", "check")["stacks"] == []


def test_a_commit_of_the_record_names_the_files_that_it_leaves_behind(installed):
    def notes():
        return " ".join(installed.json("record", "commit")["notes"])

    assert "the stack kit" in notes()
    assert CLAUDE_SKILL in installed.mnema("record", "commit").out
    installed.commit()
    installed.write(MINE, "Mine.\n")
    assert notes() == ""
    installed.mnema("stack", "remove", "kit")
    assert CLAUDE_SKILL in notes()


def test_a_damaged_receipt_does_not_stop_a_commit_of_the_record(installed):
    for said in ("<<<<<<<", "[]", '{"files": [{"path": []}]}'):
        installed.write(RECEIPT, said)
        assert installed.json("record", "commit")["notes"] == []


def test_a_private_stacks_hook_is_not_taken_for_that_of_a_removed_public_one(shop, publish):
    kit = publish(WITH_HOOK)
    shop.mnema("stack", "add", *kit.agreed)
    shop.mnema("stack", "remove", "kit")
    shop.write(".git/info/exclude", ".claude\n")
    shop.mnema("stack", "add", *kit.agreed, "--scope=private")
    at_terminal(shop, "stack", "enable", "kit", "lint", typed="lint\n")

    assert [one["scope"] for one in shop.json("stack", "check")["stacks"]] == ["private"]
