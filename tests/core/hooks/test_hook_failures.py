"""The failure policy of the hook, row by row."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from workshop import said

GUARDED, FREE, OPEN = "src/billing/a.py", "src/a.py", "session-start-startup"
PLUGIN = """\
import time
from mnema.plugin import Answer, hookimpl
{loading}
@hookimpl
def mnema_before_write():
    {body}
@hookimpl
def mnema_session_open():
    {body}
"""


@pytest.fixture
def plugin(tmp_path):
    def install(body="pass", loading=""):
        info = tmp_path / "site" / "odd-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: odd\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[mnema]\nodd = odd\n")
        (info.parent / "odd.py").write_text(PLUGIN.format(body=body, loading=loading))
        return {"PYTHONPATH": str(info.parent), "PYTHONDONTWRITEBYTECODE": "1"}

    return install


def alter(segment, old, new):
    assert old in segment.read_bytes()
    segment.write_bytes(segment.read_bytes().replace(old, new))


def test_outside_a_project_nothing_is_said(repo):
    assert repo.hook("pre-write") == repo.hook(OPEN) == (0, "", "")


def test_outside_a_project_a_fault_is_not_said_either(repo):
    assert repo.hook(OPEN, env={"MNEMA_HOME": "relative"})[:2] == (0, "")


def test_fault_before_the_plugins_load_is_told(project):
    assert "MNEMA_HOME" in said(project.hook(OPEN, env={"MNEMA_HOME": "relative"})).warning


@pytest.mark.parametrize("new", [b"integer euros", b'integer"'], ids=["altered", "unreadable"])
def test_broken_tree_refuses_and_serves_nothing(guarded, new):
    segment = guarded.segments()[0]
    alter(segment, b"integer cents", new)
    refused, opening = guarded.before_write(FREE), said(guarded.hook(OPEN))
    assert refused.decision == "deny"
    assert all(e in refused.reason for e in ("public", f"{segment.name}:1", "mnema tail repair"))
    assert "does not verify" in opening.warning
    assert "ADR-" not in opening.text


def test_broken_global_tree_only_warns(guarded):
    guarded.decide("My own habit", "--scope", "global")
    (segment,) = guarded.person.mnema_home.glob("global/tails/*/0*.jsonl")
    shutil.rmtree(guarded.person.mnema_home / "global/copies")
    alter(segment, b"My own habit", b"My new habit")
    reply, opening = guarded.before_write(FREE), said(guarded.hook(OPEN))
    assert (reply.decision, "global" in reply.warning) == (None, True)
    assert ("ADR-1" in opening.text, "habit" in opening.text) == (True, False)
    assert guarded.before_write(GUARDED).decision == "deny"


def test_torn_last_line_is_left_out(guarded):
    with guarded.segments()[0].open("ab") as segment:
        segment.write(b'{"event":{"at":"20')
    assert not any(guarded.before_write(FREE))
    assert "ADR-1" in guarded.before_write(GUARDED).reason
    assert "ADR-3" in said(guarded.hook(OPEN)).text


@pytest.mark.parametrize("harm", ["corrupt", "unwritable"])
def test_harmed_index_is_rebuilt(guarded, harm):
    cache = guarded.person.mnema_home / "cache"
    for file in cache.glob("index/*"):
        file.write_bytes(b"not a database" * 500)
    if harm == "unwritable":
        shutil.rmtree(cache)
        cache.write_text("")
    assert "ADR-1" in guarded.before_write(GUARDED).reason
    assert not any(guarded.before_write(FREE))


def test_locked_index_is_rebuilt_in_memory(guarded):
    guarded.segments()[0].touch()
    indexes = list(guarded.person.mnema_home.glob("cache/index/*.sqlite"))
    with closing(sqlite3.connect(max(indexes, key=lambda each: each.stat().st_size))) as index:
        index.execute("BEGIN EXCLUSIVE")
        assert "ADR-3" in guarded.before_write("docs/a.md").text


@pytest.mark.parametrize(
    "body", ["raise KeyError(1)", "raise SystemExit(0)", "return Answer('allow')"]
)
def test_failing_plugin_refuses_only_what_is_guarded(guarded, plugin, body):
    env = plugin(body)
    free, opening = guarded.before_write(FREE, env=env), said(guarded.hook(OPEN, env=env))
    assert guarded.before_write("db/1.sql", env=env).decision == "deny"
    assert (free.decision, "plugin odd failed" in free.warning) == (None, True)
    assert (opening.warning.count("odd"), "ADR-1" in opening.text) == (1, True)


def test_plugin_that_cannot_load_is_skipped_and_told_once(guarded, plugin):
    env = plugin(loading="print('noise'); raise ImportError")
    assert "skipped the plugin odd" in guarded.before_write(FREE, env=env).warning
    assert not any(guarded.before_write(FREE, env=env))


@pytest.mark.parametrize("where", ["body", "loading"])
def test_deadline_refuses_only_what_is_guarded(guarded, plugin, where):
    env = plugin(**{where: "time.sleep(100)"}) | {"MNEMA_HOOK_DEADLINE": "1"}
    with ThreadPoolExecutor() as pool:
        refused, free = pool.map(lambda path: guarded.before_write(path, env=env), (GUARDED, FREE))
    assert (refused.decision, "ADR-1" in refused.reason) == ("deny", True)
    assert (free.decision, "deadline" in free.warning) == (None, True)


def test_refusal_stands_when_it_cannot_be_logged(guarded):
    guarded.write(".git/mnema")
    assert "ADR-1" in guarded.before_write(GUARDED).reason


def test_a_home_that_cannot_be_found_lets_no_write_through(guarded):
    assert said(guarded.hook("pre-write", env={"MNEMA_HOME": "~/.mn"})).decision == "deny"


def test_a_relative_cache_folder_is_not_made_in_the_project(guarded):
    guarded.hook("pre-write", env={"MNEMA_CACHE_DIR": "rel"})

    assert not (guarded / "rel").exists()
