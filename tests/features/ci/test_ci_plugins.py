"""What plugins add to `mnema ci`: verdicts, relations and checks."""

import pytest

PLUGIN = """\
from mnema.plugin import Answer, Check, Relation, hookimpl
from mnema.sdk.checks import Finding

@hookimpl
def mnema_register_relations(register):
    register(Relation("refuses-edits", "refuses edits to {{}}", "path"))

@hookimpl
def mnema_register_checks(register):
    register(Check("ci", "locks:check"))

@hookimpl
def mnema_judge(change):
    {judge}

def check(changes):
    {check}
"""
LOCKS = 'return Answer("refuse", f"{change.path} is generated") if ".lock" in change.path else None'
BASE = "ci", "--base", "main"


@pytest.fixture
def plugin(tmp_path):
    """Installs a plugin, and returns the environment that has it."""

    def install(judge="pass", check="pass"):
        info = tmp_path / "site" / "locks-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: locks\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[mnema]\nlocks = locks\n")
        (info.parent / "locks.py").write_text(PLUGIN.format(judge=judge, check=check))
        return {"PYTHONPATH": str(info.parent), "PYTHONDONTWRITEBYTECODE": "1"}

    return install


def branch(clone):
    """Start a branch, and move its base on, so that there are two bases to judge by."""
    fork = clone.commit()
    clone.commit("Meanwhile")
    clone.git("switch", "-qc", "work", fork)


def findings(clone, env, *options):
    result = clone.run("mnema", *BASE, *options, "--json", env=env)
    assert result.code == (0 if result.json["ok"] else 1)
    return result.json["findings"]


def test_a_verdict_is_listed_once_for_two_bases_and_nested_projects(project, plugin):
    project.git("init", "-q", "app")
    project.mnema("init", "-y", cwd="app")
    (project / "app/.git").rename(project.root.parent / "moved.git")
    branch(project)
    project.write("app/a.lock")
    project.commit()
    env = plugin(LOCKS)

    (finding,) = findings(project, env)

    assert (project / "app/.mnema/tails").is_dir()
    assert finding["code"] == "guarded"
    assert finding["rule_id"] == "plugin:locks"
    assert finding["message"].startswith("app/a.lock changes, and the plugin locks says: ")
    assert findings(project, env, "--approved-by", "ana")[0]["level"] == "approved"


@pytest.mark.parametrize(("part", "code"), [("judge", "plugin-failed"), ("check", "plugin")])
def test_a_plugin_that_raises_needs_an_approval(project, plugin, part, code):
    branch(project)
    project.write("README.md", "Edited")
    env = plugin(**{part: "1 / 0"})

    assert [finding["code"] for finding in findings(project, env)] == [code]
    assert project.run("mnema", *BASE, env=env).out.endswith("needed for 1 finding\n")
    assert project.run("mnema", *BASE, "--approved-by", "ana", env=env).code == 0


def test_a_guard_with_no_plugin_only_warns(guarded, plugin):
    env = plugin()
    assert (
        guarded.run("mnema", "link", "ADR-3", "docs", "--rel", "refuses-edits", env=env).code == 0
    )
    branch(guarded)
    guarded.write("docs/a.md")
    guarded.commit()

    assert [finding["code"] for finding in findings(guarded, env)] == ["guarded"]
    assert [finding["code"] for finding in findings(guarded, {})] == ["not-enforced"]
    summary = guarded.mnema(*BASE, "--markdown").out
    assert "**OK, with 1 warning**" in summary
    assert "No decision, guard, switch, skill or note changes." in summary


def test_a_checks_warning_stays_one_under_an_approval(project, plugin):
    branch(project)
    env = plugin(check='return [Finding("warn", "it is late", "wait"), Finding("ok", "fine")]')

    result = project.run("mnema", *BASE, "--approved-by", "ana", env=env)

    assert result.out.splitlines() == ["warn: it is late; wait", "OK, with 1 warning"]


@pytest.mark.parametrize("head", [(), ("--head", "HEAD")], ids=["checkout", "commit"])
def test_odd_files_reach_a_plugin_as_text_or_as_unknown(project, plugin, head):
    branch(project)
    project.write("README.md", "Edited")
    (project / "binary").write_bytes(b"\xff\x00a")
    (project / "huge").write_bytes(b"x" * (5 << 20))
    (project / "link").symlink_to("README.md")
    project.commit()
    env = plugin('return Answer("ask", ascii([change.old, change.new]))')

    found = findings(project, env, *head)

    assert {finding["path"]: finding["message"].split("says: ")[1] for finding in found} == {
        "README.md": r"['A shop.\n', 'Edited']",
        "binary": r"[None, '\ufffd\x00a']",
        "huge": "[None, None]",
        "link": "[None, None]",
    }


def test_nothing_is_written_in_the_home(project, plugin, tmp_path):
    branch(project)
    project.write("a.lock")
    project.commit()
    home = tmp_path / "runner"
    home.mkdir()

    assert len(findings(project, plugin(LOCKS) | {"HOME": str(home)})) == 1
    assert list(home.iterdir()) == []
