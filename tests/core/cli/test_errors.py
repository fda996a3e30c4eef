"""Errors under `--json`, and the command line beside a plugin whose command is broken."""

import pytest

import plugin_site

BROKEN = """
@hookimpl
def mnema_register_commands(register):
    register(Command("odd", "absent_module:odd"))
"""


def error_of(clone, *args, **options):
    """The JSON error of a command, whose standard error must be as it is without `--json`."""
    plain, done = clone.mnema(*args, **options), clone.mnema(*args, "--json", **options)
    assert plain.out == ""
    assert done.err == plain.err
    assert done.json.keys() == {"ok", "error"}
    assert done.json["ok"] is False
    assert done.json["error"].keys() == {"code", "message"}
    assert done.json["error"]["code"]
    assert done.json["error"]["message"] in done.err
    return done.json["error"]


def test_a_refusal_is_json(project):
    assert "ADR-9" in error_of(project, "show", "ADR-9", code=1)["message"]


@pytest.mark.parametrize("args", [["show"], ["status", "--odd"], ["odd"]], ids=" ".join)
def test_a_usage_error_is_json(project, args):
    assert error_of(project, *args, code=1)["code"] == "usage"


def test_having_no_project_is_json(repo):
    assert "mnema init" in error_of(repo, "decision", "list", code=1)["message"]


def test_a_fault_is_json(project, monkeypatch):
    monkeypatch.setattr("mnema_features.setup.status.status", lambda _: 1 / 0)

    assert error_of(project, "status", code=70, env={"MNEMA_DEBUG": ""})["code"] == "fault"


def test_json_after_two_dashes_is_no_flag(project):
    assert project.mnema("show", "--", "--json", code=1).out == ""


@pytest.fixture(params=[{}, {"odd": BROKEN}], ids=["alone", "beside a broken command"])
def plugins(request, tmp_path):
    return plugin_site.install(tmp_path / "site", **request.param)


def test_help_lists_the_commands(repo, plugins):
    assert "decision" in repo.run("mnema", "--help", env=plugins, code=0).out


@pytest.mark.parametrize(("typed", "offered"), [("", "decision"), ("decision su", "supersede")])
def test_completion_offers_the_commands(repo, plugins, typed, offered):
    words = {"COMP_WORDS": f"mnema {typed}", "COMP_CWORD": str(typed.count(" ") + 1)}

    done = repo.run("mnema", env=plugins | words | {"_MNEMA_COMPLETE": "bash_complete"}, code=0)

    assert f"plain,{offered}" in done.out.splitlines()


def test_a_broken_command_says_why(repo, tmp_path):
    env = plugin_site.install(tmp_path / "site", odd=BROKEN)

    assert "(broken: " in repo.run("mnema", "--help", env=env).out
    assert "absent_module" in repo.run("mnema", "odd", env=env, code=70).err
