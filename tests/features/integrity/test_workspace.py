"""`verify --workspace` and `--allow-no-record`, and `verify` without the witness package."""

import shutil

import pytest

from mnema.sdk import MnemaError
from mnema_features.integrity import outside
from workshop import Clone


@pytest.fixture
def around(guarded, tmp_path):
    """The folder that holds `guarded`, another project, and a repository with no record."""
    Clone.create(tmp_path / "team/api", guarded.person).mnema("init", "-y")
    Clone.create(tmp_path / "plain", guarded.person)
    return Clone(tmp_path, guarded.person)


def verdicts(around, *args, code):
    report = around.json("verify", "--workspace", *args, code=code)
    assert report["ok"] is report["requirementMet"] is (code == 0)
    return [
        (each["path"].replace("\\", "/").split("/")[-1], each["ok"]) for each in report["projects"]
    ]


def test_each_project_is_verified_once_and_any_failure_fails_all(around, guarded):
    (guarded / "src").mkdir()
    named = "the shop", "team/api", "the shop/src"
    assert verdicts(around, *named, code=0) == [("the shop", True), ("api", True)]

    segment = guarded.segments()[0]
    segment.write_bytes(segment.read_bytes().replace(b"reason", b"season"))

    assert verdicts(around, *named, code=1) == [("the shop", False), ("api", True)]
    printed = around.mnema("verify", "--workspace", *named, code=1).out
    assert "a value was changed" in printed
    assert printed.endswith("FAILED: 1 of 2 projects\n")


def test_with_no_path_the_projects_under_the_folder_are_found(around):
    assert verdicts(around, code=0) == [("api", True), ("the shop", True)]
    assert verdicts(Clone(around / "plain", around.person), code=1) == [("plain", False)]


def test_a_folder_with_no_record_fails_unless_that_is_allowed(around, guarded):
    guarded.mnema("memory", "Everywhere", "--scope", "global")

    assert verdicts(around, "plain", "team/api", code=1) == [("plain", False), ("api", True)]
    assert verdicts(around, "plain", "--global", code=1) == [("plain", False)]
    assert verdicts(around, "plain", "--allow-no-record", code=0) == [("plain", True)]
    mistyped = around.mnema("verify", "--workspace", "plane", "--allow-no-record", code=1)
    assert "plane is not a folder" in mistyped.err
    assert "goes with --workspace" in around.mnema("verify", "plain", code=1).err


def test_the_global_tree_is_verified_once(around, guarded):
    guarded.mnema("memory", "Everywhere", "--scope", "global")

    report = around.json("verify", "--workspace", "--global")

    scopes = [tree["scope"] for each in report["projects"] for tree in each["report"]["trees"]]
    assert scopes.count("global") == 1


def test_no_record_passes_only_when_allowed(repo):
    repo.mnema("verify", code=1)

    report = repo.json("verify", "--allow-no-record", "--since", "HEAD", "--require", "witnessed")

    assert (report["ok"], report["level"], report["trees"]) == (True, "no-record", [])


def test_an_emptied_or_deleted_record_is_not_no_record(guarded):
    guarded.commit()
    shutil.rmtree(guarded / ".mnema/tails")
    guarded.mnema("verify", "--allow-no-record", code=1)

    shutil.rmtree(guarded / ".mnema")
    (guarded / "src").mkdir()
    result = guarded.mnema("verify", "--allow-no-record", "--since", "HEAD", code=1, cwd="src")

    assert "had a record at HEAD" in result.err


def test_without_the_witness_package_stamps_are_only_mentioned(project, monkeypatch):
    def absent(name):
        raise MnemaError(name)

    monkeypatch.setattr(outside, "operation", absent)
    assert "witness" not in project.mnema("verify").out
    project.write(".mnema/witness/a.ots")

    assert "its stamps were not checked" in project.mnema("verify").out
    for asked in ("--require", "witnessed"), ("--against-sigstore",):
        assert "the witness package is not installed" in project.mnema("verify", *asked, code=1).err


def test_a_search_since_a_commit_finds_a_record_that_was_deleted(around, guarded):
    guarded.commit()
    shutil.rmtree(guarded / ".mnema")

    assert verdicts(around, "--since", "HEAD", code=1) == [("api", True), ("the shop", False)]
