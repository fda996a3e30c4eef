"""The gate before a shell command. tests/test_shell*.py cover the reading of the command."""

import json
import sys

import pytest

from workshop import Clone


@pytest.fixture
def shop(guarded):
    for path in ("src/billing/a.py", "src/free.py", "web/yarn.lock", "build/out.js", "db/1.sql"):
        guarded.write(path, "x\n")
    guarded.decide("Lock files are generated", "--refuses", "**/*.lock")
    guarded.decide("History is shared")
    guarded.mnema("link", "ADR-5", "git push --force", "--rel", "refuses-a-command")
    guarded.mnema("link", "ADR-5", "npm publish", "--rel", "asks-before-a-command")
    guarded.decide("Docs are frozen", "--refuses", "manual", accept=False)
    guarded.decide("Tabs", accept=False)
    (guarded / "shortcut").symlink_to("src/billing")
    guarded.mnema("host", "install", "claude")
    guarded.commit()
    return guarded


VERDICTS = {
    "refuse": [
        "echo x > src/billing/a.py",
        "cd src && sed -i s/x/y/ billing/a.py",
        "touch shortcut/new.py",
        "rm -rf src",
        "mv src lib",
        "rm -rf web",
        "rm -rf ../*shop",
        "rm -rf .mnema",
        "git restore .mnema",
        "git checkout -- .",
        "git -C . push origin main --force",
        "rm -rf .claude",
        "echo {} > .claude/settings.json",
        "mnema approve db",
        "python -m mnema switch off edit-refuses-a-write",
        "mnema unlink ADR-1 src/billing --rel=refuses-a-write --reason no",
        "mnema link --rel asks-for-a-person ADR-3 docs",
        "mnema decision supersede ADR-1 ADR-3 --reason no",
        "mnema decision move accept ADR-6 --note yes",
        "mnema host remove claude",
        "env -u CLAUDECODE mnema decision move accept ADR-7 --note yes",
    ],
    "ask": ["cp src/free.py db/", "rm -r db", "npm publish --tag next"],
    "none": [
        "cat src/billing/a.py | grep x > notes.txt",
        "cp src/billing/a.py /tmp/",
        "rm -rf build",
        "rm shortcut",
        "mkdir -p src",
        "git add -A && git commit -m 'git push --force' && git push --force-with-lease",
        "mnema why src/billing && mnema decision move accept ADR-7 --note yes",
        "mnema decision record 'A title' 'Why' --refuses src/x",
        "mnema link ADR-6 more --rel refuses-a-write",
    ],
}


def test_verdicts(shop):
    got = {
        c: shop.json("why", "--command", c)["verdict"] for each in VERDICTS.values() for c in each
    }

    assert got == {command: verdict for verdict, each in VERDICTS.items() for command in each}


def test_the_hook_refuses_citing_the_rule_and_logs_no_command_text(shop):
    refused = shop.before_command("echo hunter2 > src/billing/a.py; git push -f hunter2")

    assert refused.decision == "deny"
    assert "ADR-1" in refused.reason
    assert "ADR-5" in refused.reason
    logged = json.dumps(shop.json("timeline"))
    assert "channel.refused" in logged
    assert "hunter2" not in logged


def test_a_session_outside_the_project_is_held_too(shop, tmp_path):
    assert (
        shop.before_command(f"touch '{shop / 'src/billing/b'}'", cwd=str(tmp_path)).decision
        == "deny"
    )


def test_a_broken_record_may_be_read_and_restored_and_keeps_its_command_rules(shop):
    shop.verdict(".")
    shop.segments()[0].write_bytes(b"junk\n")

    allowed = (
        "cat README.md",
        "git restore .mnema",
        "git checkout HEAD -- .mnema",
        "mnema tail repair",
    )
    assert [shop.before_command(each).decision for each in allowed] == [None] * 4
    assert [shop.before_command(each).decision for each in ("touch a", "git push -f")] == [
        "deny"
    ] * 2


def test_a_held_command_passes_once_approved(shop):
    assert shop.before_command("npm publish").decision == "ask"

    shop.mnema("approve", "npm publish")

    assert shop.before_command("npm publish --tag next").decision is None
    assert "never lifts" in shop.mnema("approve", "git push --force", code=1).err


def test_an_agent_cannot_set_a_command_guard(shop):
    shop.mnema("link", "ADR-3", "make", "--rel", "refuses-a-command", "--which", "bot", code=1)
    shop.mnema("link", "ADR-3", "a | b", "--rel", "refuses-a-command", code=1)

    assert shop.json("why", "--command", "make")["verdict"] == "none"


def test_an_edit_tool_may_change_a_hosts_settings_but_not_our_hooks(shop):
    path = shop / ".claude/settings.json"
    settings = json.loads(path.read_text())

    def decision(tool, **given):
        return shop.before_write(
            "", tool_name=tool, tool_input={"file_path": str(path), **given}
        ).decision

    assert decision("Write", content=json.dumps({"model": "x", **settings})) is None
    assert decision("Edit", old_string='{\n  "hooks"', new_string='{"model": "x", "hooks"') is None
    assert decision("Write", content=json.dumps({"disableAllHooks": True, **settings})) == "deny"
    assert decision("Write", content="{}") == "deny"
    assert decision("Edit", old_string="Write|Edit|", new_string="") == "deny"
    assert decision("Edit", old_string='"timeout": 15', new_string='"timeout": 0') == "deny"


def test_caches_and_empty_folders_may_be_tidied_away(shop):
    shop.write("src/billing/__pycache__/a.pyc")
    shop.write("src/billing/.DS_Store")
    tidying = (
        "find . -name '*.pyc' -delete",
        "find . -type d -name __pycache__ -exec rm -rf {} +",
        "rm src/billing/.DS_Store",
        "find . -type d -empty -delete",
    )
    others = "touch src/billing/a.pyc", "rm src/billing/__pycache__/../a.py", "rm -r .mnema/keys"

    assert [shop.before_command(each).decision for each in tidying] == [None] * 4
    assert [shop.before_command(each).decision for each in others] == ["deny"] * 3
    shop.decide("Shipped bytecode", "--refuses", "**/*.pyc")
    assert shop.before_command("rm src/billing/__pycache__/a.pyc").decision == "deny"


def test_restoring_everything_is_refused_with_the_way_out(shop):
    reason = shop.before_command("git restore .").reason

    assert (str(shop.root) in reason, reason.endswith("name them.")) == (False, True)


def test_rules_and_notes_arrive_beside_a_shell_write_once(shop):
    shop.mnema("memory", "The guide is translated", "--at", "docs/guide.md")

    assert shop.before_command("cat docs/guide.md").text == ""
    told = shop.before_command("echo x >> docs/guide.md").text
    assert ("ADR-3" in told, "translated" in told) == (True, True)
    assert shop.before_command("touch docs/guide.md").text == ""


def test_they_arrive_after_it_where_nothing_is_heard_before(shop):
    given = {"tool_input": {"command": "touch docs/guide.md"}}

    assert shop.hook("BeforeTool.run_shell_command", "gemini", **given).out == ""
    assert "ADR-3" in shop.hook("AfterTool.run_shell_command", "gemini", **given).out


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8_lets_nothing_through(shop):
    shop.mnema("memory", "A note", "--at", "docs")
    shop.write("docs/caf\udce9.txt")

    refused, allowed = map(shop.before_command, ("rm docs/* src/billing/a.py", "rm docs/*"))

    assert (refused.decision, refused.warning) == ("deny", "")
    assert (allowed.decision, allowed.warning) == (None, "")
    assert "ADR-1" in shop.shell("python3 -c \"open(b'src/billing/\\xe9', 'w')\"")


def test_a_long_loop_is_refused_only_for_what_it_writes(shop):
    for n in range(4000):
        shop.write(f"data/{n}")
    body = "; ".join(f"grep -c {word} $n" for word in "abcdefgh")

    assert shop.before_command(f"for n in data/*; do {body}; done").decision is None
    assert "ADR-1" in shop.before_command("for n in data/* src/billing; do rm -r $n; done").reason


def test_an_outer_rule_covers_a_submodule_with_a_record_of_its_own(shop):
    inner = Clone.create(shop.root.parent / "inner", shop.person)
    inner.mnema("init", "-y")
    inner.commit()
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", inner.root, "src/billing/sub")

    assert shop.before_write("src/billing/sub/a.py").decision == "deny"
