"""`mnema stack update`, and the decisions that a stack brings."""

import pytest

from stacks.publishing import (
    CLAUDE_NOTES,
    CLAUDE_SKILL,
    COPY,
    NOTES,
    RECEIPT,
    SKILL,
    decision,
    events,
    manifest,
    skill,
    snapshot,
    states,
)

SECOND = {"stack.json": manifest(version="2.0.0"), SKILL: skill(body="Read it twice.\n")}
RULES = {f"decisions/{name}.md": decision(f"Leave {name} alone", name) for name in "abcde"}


def test_what_changed_is_shown_before_the_files_change(installed, publish):
    second = publish(SECOND | {NOTES: None, "skills/review/notes": "Now a file.\n"})
    before = snapshot(installed.root)

    shown = installed.mnema("stack", "update", "kit", second.folder, code=1).out

    assert "    -Read the diff.\n    +Read it twice." in shown
    assert f"removed: {NOTES}" in shown
    assert snapshot(installed.root) == before
    installed.mnema("stack", "update", "kit", *second.agreed)
    assert (installed / CLAUDE_SKILL).read_bytes() == second.files[SKILL]
    assert (installed / ".claude/skills/review/notes").read_text() == "Now a file.\n"
    assert installed.json("stack", "check")["stacks"][0]["version"] == "2.0.0"
    assert "up to date" in installed.mnema("stack", "update", "kit", second.folder).out
    assert [said["version"] for _, _, said in events(installed)] == ["1.0.0", "2.0.0"]


def test_an_edited_file_is_never_replaced_or_deleted(installed, publish):
    installed.write(CLAUDE_NOTES, "Ours.\n")

    changing = publish(SECOND | {NOTES: "Theirs.\n"})
    refusal = installed.mnema("stack", "update", "kit", *changing.agreed, code=1).err
    assert f"{CLAUDE_NOTES} was edited" in refusal
    for changes in (SECOND, SECOND | {NOTES: None}):
        plan = installed.json("stack", "update", "kit", *publish(changes).agreed)
        assert {"path": CLAUDE_NOTES, "action": "leave"} in plan["files"]

    assert (installed / CLAUDE_NOTES).read_text() == "Ours.\n"


def test_a_failed_update_puts_the_old_files_back(installed, publish, monkeypatch):
    second, before = publish(SECOND | {NOTES: None}), snapshot(installed.root)
    monkeypatch.setattr("mnema_stacks.copies.pack", lambda _: "no bytes")

    with pytest.raises(TypeError):
        installed.mnema("stack", "update", "kit", *second.agreed)

    assert snapshot(installed.root) == before


def test_another_stack_cannot_take_the_place_of_one(installed, publish):
    other = publish({"stack.json": manifest(name="other")})

    assert "remove the one" in installed.mnema("stack", "update", "kit", *other.agreed, code=1).err


def test_a_lost_signature_is_pointed_out(shop, publish, monkeypatch):
    monkeypatch.setattr("mnema_stacks.signatures.operation", lambda _: lambda _, who: who.decode())
    shop.mnema("stack", "add", *publish({"stack.sigstore.json": "first"}).agreed)

    def notes(signature):
        second = publish(SECOND | {"stack.sigstore.json": signature})
        return " ".join(shop.json("stack", "update", "kit", second.folder, "--dry-run")["notes"])

    assert notes("first") == ""
    assert "this one has none" in notes(None)
    assert "someone else: first" in notes("second")


def test_an_update_proposes_and_withdraws_and_changes_no_guard_in_force(shop, publish):
    first = publish(RULES)
    shop.mnema("stack", "add", *first.agreed)
    assert shop.verdict("a") == "none"
    shop.mnema("decision", "accept", "1..2", "--note", "Agreed.")
    shop.mnema("decision", "reject", "5", "--note", "Not here.")
    changes = {f"decisions/{name}.md": decision("Leave less alone", f"{name}2") for name in "acf"}
    same = {"decisions/e.md": RULES["decisions/e.md"].replace("\n", "\r\n")}

    plan = shop.json("stack", "update", "kit", *publish(SECOND | changes | same).agreed)

    said = ", ".join(f"{one['name']} {one['change']}" for one in plan["decisions"])
    assert said == "a changed, c changed, e unchanged, f new, b dropped, d dropped"
    assert [*states(shop).values()] == ["accepted"] * 2 + ["rejected"] * 3 + ["proposed"] * 3
    assert [shop.verdict(path) for path in ("a", "b", "a2")] == ["refuse", "refuse", "none"]
    shop.mnema("decision", "accept", "6", "--note", "Agreed.")
    assert "mnema decision supersede ADR-1 ADR-6" in shop.mnema("stack", "check").out

    back = shop.json("stack", "update", "kit", *first.agreed)["decisions"]
    assert [one["name"] for one in back if one["change"] in ("new", "changed")] == ["c", "d"]
    assert shop.verdict("a2") == "refuse"


def test_a_decision_may_bring_rules_of_each_kind_and_a_check_is_not_trusted(shop, publish):
    rules = """---
title: Log with the logger
guards:
  - {rel: refuses-content, target: 'print($$$)', syntax: python, in: src, example: print(1)}
  - {rel: asks-before-a-command, target: npm publish}
  - {rel: governs, target: docs}
  - {rel: requires-check, target: touch ran, in: src}
---
Prints are lost.
"""
    shop.mnema("stack", "add", *publish({"decisions/logging.md": rules}).agreed)
    shop.mnema("decision", "accept", "1", "--note", "Agreed.")

    cases = '[{"path": "src/a.py", "content": "print(2)", "expect": "refuse"},'
    cases += '{"command": "npm publish", "expect": "ask"}, {"path": "docs/a", "expect": "governs"}]'
    shop.write("cases.json", cases)
    shop.mnema("rules", "test", "cases.json")
    assert [check["trusted"] for check in shop.json("check", "list")["checks"]] == [False]


@pytest.mark.parametrize(
    ("rel", "target"),
    [("refuses-a-write", "../outside"), ("approves", "db"), ("refuses-content", "'('")],
)
def test_a_malformed_rule_refuses_the_whole_stack(shop, publish, rel, target):
    kit, before = publish({"decisions/a.md": decision("A", target, rel)}), snapshot(shop.root)

    assert "in decisions/a.md, " in shop.mnema("stack", "add", *kit.agreed, code=1).err
    assert snapshot(shop.root) == before


def test_a_teammate_with_other_line_ends_and_hosts_needs_no_source(installed, kit, teammate):
    base = installed.commit()
    theirs = installed.clone("theirs", teammate, "-c", "core.autocrlf=true")
    assert b"\r\n" in (theirs / CLAUDE_SKILL).read_bytes()
    theirs.mnema("host", "install", "codex")
    assert "it is not in .agents/skills" in theirs.mnema("stack", "check").out

    plan = theirs.json("stack", "update", "kit", "--expect", kit.digest)

    assert [file["path"] for file in plan["files"]] == [f".agents/{SKILL}", f".agents/{NOTES}"]
    assert len(events(theirs)) == 1
    assert len(theirs.json("stack", "remove", "kit")["removed"]) == 5
    theirs.commit()
    assert theirs.json("ci", "--base", base)["findings"] == []


def test_two_branches_add_one_stack_with_no_conflict_and_two_updates_have_a_way_out(
    shop, kit, publish, teammate
):
    shop.commit()
    theirs = shop.clone("theirs", teammate)
    for clone in (shop, theirs):
        clone.mnema("stack", "add", *kit.agreed)
        clone.commit(clone.root.name)
    pull = "pull", "-q", "--no-rebase", "--no-edit", theirs.root
    shop.git(*pull)
    theirs.git("pull", "-q", shop.root)
    third = publish({"stack.json": manifest(version="3"), SKILL: skill(body="Thrice.\n")})
    for clone, version in ((shop, publish(SECOND)), (theirs, third)):
        clone.mnema("stack", "update", "kit", *version.agreed)
        clone.commit()
    shop.git(*pull, check=False)
    assert "not valid JSON" in shop.mnema("stack", "check", code=1).out
    shop.git("checkout", "--ours", RECEIPT, COPY, CLAUDE_SKILL)
    assert "the record adopted 3" in shop.mnema("stack", "check", code=1).out

    shop.mnema("stack", "update", "kit", *third.agreed)

    assert (shop / CLAUDE_SKILL).read_bytes() == third.files[SKILL]
    shop.mnema("stack", "check")


def revert(clone):
    """Revert the last commit, and bring back the events that went with it."""
    clone.git("revert", "--no-edit", "HEAD")
    clone.mnema("tail", "repair")


def test_a_reverted_update_goes_back_to_the_kept_copy(installed, kit, publish):
    installed.commit()
    installed.mnema("stack", "update", "kit", *publish(SECOND).agreed)
    installed.commit()
    revert(installed)
    assert "to keep 1.0.0" in installed.mnema("stack", "check", code=1).out

    plan = installed.json("stack", "update", "kit", "--expect", kit.digest)

    assert (plan["previous"]["version"], plan["version"]) == ("2.0.0", "1.0.0")
    installed.mnema("stack", "check")


def test_a_reverted_install_is_told_to_be_removed(shop, kit):
    shop.commit()
    shop.mnema("stack", "add", *kit.agreed)
    shop.commit()
    revert(shop)

    assert "mnema stack remove kit" in shop.mnema("stack", "check", code=1).out


def test_two_branches_that_add_it_for_other_hosts_are_merged_by_an_update(shop, kit, teammate):
    shop.commit()
    theirs = shop.clone("theirs", teammate)
    for clone, host in ((shop, "claude"), (theirs, "codex")):
        clone.mnema("stack", "add", *kit.agreed, "--host", host)
        clone.commit()
    shop.git("pull", "-q", "--no-rebase", "--no-edit", theirs.root, check=False)
    assert "<<<<<<<" in (shop / RECEIPT).read_text()

    shop.mnema("stack", "update", "kit", "--expect", kit.digest)

    assert len(shop.json("stack", "check")["stacks"][0]["files"]) == 5
