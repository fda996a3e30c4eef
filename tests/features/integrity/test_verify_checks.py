"""The checks that a plugin adds to `mnema verify`."""

import sys

import pytest

PLUGIN = """\
from mnema.plugin import Check, hookimpl
from mnema.sdk.checks import Finding

@hookimpl
def mnema_register_checks(register):
    register(Check("verify", "witness:check"))

def check(project):
    {body}
"""
FAIL = 'yield Finding("fail", "no witness signed", "ask one")'


@pytest.fixture
def checked(guarded, tmp_path):
    """Runs a program in a project, with a plugin whose check has this body."""

    def run(body, *command):
        info = tmp_path / "site" / "witness-1.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: witness\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[mnema]\nwitness = witness\n")
        (info.parent / "witness.py").write_text(PLUGIN.format(body=body))
        env = {"PYTHONPATH": str(info.parent), "PYTHONDONTWRITEBYTECODE": "1"}
        return guarded.run(*command, env=env)

    return run


def test_a_failed_check_fails_the_command(checked):
    result = checked(FAIL, "mnema", "verify")

    assert result.code == 1
    assert result.out.splitlines()[-2:] == [
        "fail: no witness signed; ask one",
        "FAILED: the record is fully-signed, but plugins' checks found 1 problem",
    ]


def test_the_json_lists_a_check_with_its_decision(checked):
    first = 'project.tree("public").items(kind="decision")[0]'
    report = checked(f'yield Finding("fail", "no", item={first})', "mnema", "verify", "--json").json

    assert report["ok"] is False
    assert report["level"] == "fully-signed"
    (check,) = report["checks"]
    assert check["message"] == "no"
    assert check["item"]["label"] == "ADR-1"
    assert check["item"]["standing"] == "accepted by a person"


def test_a_warning_is_shown_and_passes(checked):
    body = 'return [Finding("warn", "one witness"), Finding("ok", "all is well")]'
    result = checked(body, "mnema", "verify")

    assert result.code == 0
    assert result.out.splitlines()[-2:] == ["warn: one witness", "OK"]


def test_a_check_that_raises_is_a_failure(checked):
    result = checked("1 / 0", "mnema", "verify")

    assert result.code == 1
    assert "the check witness:check failed" in result.out


def test_a_broken_record_has_the_last_word(checked, guarded):
    for segment in guarded.segments():
        segment.write_bytes(segment.read_bytes().replace(b"integer", b"decimal"))

    assert checked(FAIL, "mnema", "verify").out.endswith("is broken, not fully-signed\n")


def test_the_library_runs_the_checks(checked):
    script = "import mnema; found = mnema.open().verify(); print(found.ok, *found.problems)"

    assert checked(FAIL, sys.executable, "-c", script).out.strip() == "False no witness signed"


def test_doctor_does_not_run_them(checked, guarded):
    result = checked('open("ran", "w").close()', "mnema", "doctor")

    assert "the public tree is fully-signed" in result.out
    assert not (guarded / "ran").exists()
