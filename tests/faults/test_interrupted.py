"""A write is killed, or meets an error, at each of its system calls in turn."""

import errno
import itertools
import os
import signal

import pytest

from faults import SOAK, linux
from forge import Record
from mnema.errors import MnemaError
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.transaction import Transaction
from mnema.sdk import installed_plugins
from workshop import Person

CALLS = ("open", "write", "fsync", "mkdir", "rename", "replace", "truncate", "unlink")
STARTS = pytest.mark.parametrize("start", ["same tail", "new tail", "new identity"])

pytestmark = [linux, pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")]


def write(project, *ids):
    with (
        Project(str(project.root), installed_plugins()) as opened,
        Transaction(opened, Actor()) as transaction,
    ):
        for id in ids:
            transaction.add("public", "memory.captured", id, {"content": "Words"})


def served(project):
    record = Record(project / ".mnema")
    assert record.problems() == []
    return {item.id for item in record.index().items(kind="memory")}


def interrupt(patch, step, strike):
    """Strike before the nth call, or half way through it if it writes. Returns the call struck."""
    steps, struck = itertools.count(), []

    def wrap(name, real):
        def call(*args, **options):
            for half in (False, True)[: 1 + (name == "write")]:
                if next(steps) == step:
                    if half:
                        real(args[0], args[1][: len(args[1]) // 2])
                    struck.append(name)
                    strike()
            return real(*args, **options)

        return call

    for name in CALLS:
        patch.setattr(os, name, wrap(name, getattr(os, name)))
    return struck


def killed(step, work, *args):
    """Whether a process doing the work reached that step, and so died there."""
    if not (child := os.fork()):
        try:
            interrupt(pytest.MonkeyPatch(), step, lambda: os.kill(os.getpid(), signal.SIGKILL))
            work(*args)
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return bool(code)


@pytest.fixture
def steps(project, start, tmp_path, monkeypatch):
    """Counts for ever, each time with the next write set to start as the test asks."""

    def count():
        for step in itertools.count():
            if start == "new tail":
                project.git("commit", "-q", "--allow-empty", "-m", "Move on")
            elif start == "new identity":
                monkeypatch.setenv("HOME", str(Person(tmp_path / f"person{step}").home))
                monkeypatch.setenv("MNEMA_CACHE_DIR", str(tmp_path / "cache"))
            yield step

    return count()


@STARTS
@pytest.mark.parametrize("again", [None, *range(8 if SOAK else 0)])
def test_a_kill_leaves_all_of_an_act_or_none(project, steps, again):
    """With `again`, the write that would have cleared up is killed too."""
    acknowledged, outcomes = set(), set()
    for step in steps:
        transaction = {f"a{step}", f"b{step}"}
        died = killed(step, write, project, *transaction)
        if again is not None:
            killed(again, write, project, f"again{step}")
        before = served(project)
        assert before & transaction in (transaction, set())
        write(project, f"next{step}")
        acknowledged.add(f"next{step}")
        after = served(project)
        assert after >= acknowledged | before
        assert after & transaction == before & transaction
        assert Record(project / ".mnema").verify().level == "fully-signed"
        outcomes.add((died, transaction <= after))
        if not died:
            break
    assert outcomes == {(True, False), (True, True), (False, True)}


@STARTS
def test_an_error_is_reported_exactly_when_nothing_was_stored(project, steps, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    acknowledged = set()
    for step in steps:
        with monkeypatch.context() as patch:
            struck, refusal = interrupt(patch, step, full), None
            try:
                write(project, f"a{step}", f"b{step}")
                acknowledged |= {f"a{step}", f"b{step}"}
            except MnemaError as error:
                refusal = str(error)
        assert refusal is None or "No space left on device; nothing was recorded" in refusal
        assert served(project) == acknowledged, (step, struck)
        assert list(project.root.glob(".mnema/locks/*/*")) == []
        write(project, f"next{step}")
        acknowledged.add(f"next{step}")
        assert Record(project / ".mnema").verify().level == "fully-signed"
        if not struck:
            break
    assert step > 8
