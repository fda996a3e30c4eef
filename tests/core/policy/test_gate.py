import json
import subprocess

import pytest

from workshop import SCRIPTS, Clone, said


def payload(clone, path, content=""):
    given = {"file_path": str(clone / path), "content": content}
    event = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": given}
    return json.dumps({"cwd": str(clone.root), **event}).encode()


def test_verdicts_cite_the_rule_and_never_allow(guarded):
    refused, asked = guarded.before_write("src/billing/a.py"), guarded.before_write("db/1.sql")
    assert (refused.decision, asked.decision) == ("deny", "ask")
    assert 'ADR-1 "Keep money as integer cents" (accepted by a person)' in refused.reason
    assert "ADR-2" in asked.reason
    assert guarded.before_write("docs/a.md").decision is None
    assert not any(guarded.before_write("src/billing-old/a.py"))


def test_strictest_rule_wins(guarded):
    guarded.decide("Rates are reviewed", "--asks", "src/billing/rates")
    assert guarded.before_write("src/billing/rates/a.py").decision == "deny"


def test_notebook_edit_is_a_write(guarded):
    given = {"notebook_path": str(guarded / "src/billing/a.ipynb")}
    assert said(guarded.hook("pre-notebook-edit", tool_input=given)).decision == "deny"


def test_gate_sees_through_every_spelling(guarded, tmp_path):
    guarded.write("src/billing/a.py")
    guarded.decide("Menus are printed", "--refuses", "caf\u00e9")
    (guarded / "alias").symlink_to("src/billing")
    (guarded / "dangling.py").symlink_to("src/billing/new.py")
    (guarded / "src/billing/out").symlink_to(tmp_path)
    (tmp_path / "shortcut").symlink_to(guarded / "src")
    for cwd, path in (
        (guarded.root, "src/billing/a.py"),
        (guarded / "src", "./billing//a.py"),
        (guarded.root, "docs/../src/billing/a.py"),
        (guarded.root, "alias/a.py"),
        (guarded.root, "alias/../billing/a.py"),
        (guarded.root, "dangling.py"),
        (guarded.root, "src/billing/out/a.py"),
        (guarded.root, "cafe\u0301/menu"),
        (tmp_path, "the shop/src/billing/a.py"),
        (tmp_path, "shortcut/billing/a.py"),
    ):
        reply = guarded.hook("pre-write", cwd=str(cwd), tool_input={"file_path": path})
        assert said(reply).decision == "deny", path


def test_accented_path_is_guarded_in_a_locale_that_cannot_spell_it(project):
    project.decide("Menus are printed", "--refuses", "caf\u00e9")
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "ADR-1" in project.before_write("caf\u00e9/menu", env=env).reason


def test_case_counts_only_where_the_disk_says_so(guarded):
    if not (guarded / ".MNEMA").exists():
        assert guarded.before_write("SRC/Billing/a.py").decision is None
        # This is how a disk that ignores case looks to the gate.
        (guarded / ".MNEMA").symlink_to(".mnema")
    assert guarded.before_write("SRC/Billing/a.py").decision == "deny"


@pytest.mark.parametrize("start", ["HEAD", "HEAD~"], ids=["with the record", "from before it"])
@pytest.mark.parametrize("place", ["../beside", ".claude/worktrees/inside"])
def test_worktree_is_guarded(guarded, start, place):
    guarded.commit()
    guarded.git("worktree", "add", "-q", "--detach", place, start)
    tree = Clone((guarded / place).resolve(), guarded.person)
    assert tree.before_write("src/billing/a.py").decision == "deny"
    assert tree.before_write("src/a.py").decision is None


def test_own_files_are_guarded_whatever_is_switched_off(project):
    project.mnema("switch", "off", "edit-refuses-a-write")
    key = project.person.mnema_home / "identity/keys/a"
    for path in (project.segments()[0], ".MNEMA/a", "src/.mnema/a", ".git/mnema/a", key):
        assert project.before_write(path).decision == "deny", path


def test_unsigned_lines_add_a_guard_but_never_lift_one(guarded):
    signed = {path: path.read_bytes() for path in guarded.root.glob(".mnema/tails/*/checkpoints*")}
    assert signed
    guarded.decide("Freeze lib", "--refuses", "lib")
    guarded.mnema("unlink", "ADR-1", "src/billing", "--rel", "refuses-a-write", "--reason", "Old.")
    for path, data in signed.items():
        path.write_bytes(data)
    assert "by unsigned or unverified lines" in guarded.before_write("lib/a.py").reason
    assert "ADR-1" in guarded.before_write("src/billing/a.py").reason
    assert "Freeze lib" not in guarded.mnema("brief").out


def test_refusal_is_logged_privately_and_git_stays_clean(guarded):
    guarded.commit()
    guarded.hook("session-start-startup")
    guarded.before_write("src/billing/a.py")
    last = guarded.json("timeline")["events"][-1]
    assert (last["kind"], last["scope"], last["which"]) == ("channel.refused", "private", "claude")
    assert (last["label"], last["payload"]["path"]) == ("ADR-1", "src/billing/a.py")
    assert guarded.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("content", ["", "{}" * 5_000_000], ids=["small", "10 MB"])
def test_hook_answers_though_stdin_stays_open(guarded, content):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([SCRIPTS / "mnema-hook", "claude"], **pipes) as hook:
        hook.stdin.write(payload(guarded, "src/billing/a.py", content))
        hook.stdin.flush()
        assert json.loads(hook.stdout.read())["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_payload_past_a_limit_is_refused_by_name(project):
    for data, limit in (
        (b" " * (65 << 20), "64 MiB"),
        (b'{"a":' * 70 + b"1" + b"}" * 70, "64 deep"),
    ):
        done = project.run("mnema-hook", "claude", stdin=data)
        assert (done.code, limit in done.err) == (2, True)


@pytest.mark.parametrize("data", [b"", b"[]", b"{broken", b'{"tool_name": "Write"}'])
def test_payload_that_makes_no_sense_blocks_nothing(project, data):
    assert project.run("mnema-hook", "claude", stdin=data)[:2] == (0, "")


def test_a_relative_working_folder_counts_from_the_hooks_own(guarded):
    given = {"file_path": "billing/a.py", "content": "x"}

    assert said(guarded.hook("pre-write", cwd="src", tool_input=given)).decision == "deny"
    assert guarded.before_command("touch billing/a.py", cwd="src").decision == "deny"


def test_an_edit_whose_strings_are_no_text_is_judged_by_its_path(guarded):
    edit = {"file_path": "README.md", "old_string": 1, "new_string": 2}

    assert not any(said(guarded.hook("pre-edit", tool_input=edit)))


def test_a_cache_that_is_spelt_through_the_home_is_guarded(project):
    home = project.person.mnema_home
    env = {"MNEMA_CACHE_DIR": str(home / "../elsewhere")}

    assert project.before_write(home.parent / "elsewhere/a", env=env).decision == "deny"
