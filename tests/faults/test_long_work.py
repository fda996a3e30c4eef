"""A first index that outlasts the hook, and what long work shows."""

import io
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from faults import SOAK, linux
from forge import Record
from mnema import files, progress
from mnema.index import database
from mnema.index.tree import Tree
from workshop import said

GUARDED = "src/billing/a.py"
SLOW_ADAPTER = """\
import time
from mnema import hook
from mnema.registry import Registry
Registry.host = lambda *_: time.sleep(100)
hook.main()
"""


def indexers(tree):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cmdline").read_bytes().endswith(f"mnema.index\0{tree}\0".encode()):
                found.append(process.name)
        except OSError:
            continue
    return found


def wait_for(condition):
    end = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


@linux
def test_a_first_index_outlives_the_hook_and_no_guarded_write_slips_through(repo):
    record = Record(repo / ".mnema")
    ana = record.tail()
    ana.decide("1")
    ana.move("1", "accept")
    ana.link("1", "src/billing")
    size = 600 if SOAK else 60_000
    for number in range(database.SLOW_BYTES // size + 1):
        ana.note(f"note{number}", "word " * (size // 5))
    tree, hurried = Tree("public", str(record.path)), {"MNEMA_HOOK_DEADLINE": "1.5"}
    try:
        # Holding the lock of long work makes it outlast the deadline on any machine.
        with files.Lock(f"{tree.file}.lock", 0):
            refusals = [
                repo.before_write(GUARDED, env=hurried),
                repo.before_command(f"echo x > {GUARDED}", env=hurried),
            ]
            assert [(e.decision, "not indexed yet" in e.reason) for e in refusals] == [
                ("deny", True)
            ] * 2
            wait_for(lambda: indexers(record.path))
            assert not tree.last_good()
        assert repo.before_write(GUARDED, env=hurried).decision == "deny"
    finally:
        wait_for(lambda: not indexers(record.path))
    assert tree.last_good()
    assert "ADR-1" in repo.before_write(GUARDED).reason
    assert not any(repo.before_write("free.py"))


def test_a_deadline_while_the_adapter_loads_still_refuses(guarded, monkeypatch):
    slow = partial(guarded.run, sys.executable, "-c", SLOW_ADAPTER)
    monkeypatch.setattr(guarded, "run", lambda _, *args, **options: slow(*args, **options))
    given = {"file_path": str(guarded / GUARDED), "content": "x"}
    reply = said(guarded.hook("pre-write", tool_input=given, env={"MNEMA_HOOK_DEADLINE": "1.5"}))
    assert reply.decision == "deny"
    assert "ADR-1" in reply.reason


@pytest.mark.parametrize("terminal", [True, False])
@pytest.mark.parametrize(("work", "doing"), [("verify", "Verifying"), ("index", "Indexing")])
def test_progress_is_shown_only_on_a_terminal(tmp_path, monkeypatch, capsys, terminal, work, doing):
    class Stream(io.StringIO):
        def isatty(self):
            return terminal

    record = Record(tmp_path / "record")
    record.tail().note()
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream := Stream())
        getattr(record, work)()
    shown = stream.getvalue()
    assert (doing in shown and shown.endswith("  \r")) if terminal else shown == ""
    assert capsys.readouterr().out == ""
