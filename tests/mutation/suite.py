"""Runs tests in forked processes, each of which imports mnema afresh."""

import json
import multiprocessing
import os
import resource
import signal
import sys
from collections import defaultdict
from contextlib import suppress
from importlib import import_module

import coverage
import pytest

# Imported once, before any fork.
LIBRARIES = "attrs cattrs click hypothesis.strategies nacl.signing rfc8785 rich.console sqlite3"
# A mutant that loops while appending can fill the machine's memory before its time is up.
MEMORY_LIMIT = 2 * 1024**3
ENDLESS = "(the tests did not end)"


class Survey:
    """A pytest plugin that notes what each test costs, and has coverage name it."""

    def __init__(self, measuring):
        self.measuring = measuring
        self.seconds = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.measuring.switch_context(item.nodeid)
        started = _processor_seconds()
        result = yield
        self.seconds[item.nodeid] = _processor_seconds() - started
        return result


class Selection:
    """A pytest plugin that runs only some tests, in the order given, and notes a failure."""

    def __init__(self, tests):
        self.tests = tests
        self.failed = None

    def pytest_collection_modifyitems(self, items):
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[test] for test in self.tests]

    def pytest_exception_interact(self, node):
        self.failed = node.nodeid


def survey(tests, source, folder):
    """Each test's seconds, and the tests that reach each line. Kept in the folder."""
    kept = folder / "survey.json"
    if not kept.exists():
        _forked(lambda: kept.write_text(json.dumps(_survey(tests, source, folder))), None)
    if not kept.exists():
        sys.exit("The tests must pass before any mutant is tried.")
    for name in LIBRARIES.split():
        import_module(name)
    found = json.loads(kept.read_text())
    return found["seconds"], found["reach"]


def first_failure(tests, seconds, folder):
    """The first of these tests to fail, or None. They should take about `seconds`."""
    answer = folder / "failure.json"
    answer.write_text(json.dumps(ENDLESS))
    limit = int(3 * seconds) + 10

    def run():
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
        selection = Selection(tests)
        files = sorted({test.partition("::")[0] for test in tests})
        code = _pytest(["-x", "--tb=no", *files], selection, folder)
        failed = selection.failed or "(on import)"
        answer.write_text(json.dumps(failed if code else None))

    # Far above the limit on the processor, so that a busy machine kills no mutant.
    _forked(run, 10 * limit)
    return json.loads(answer.read_text())


def _survey(tests, source, folder):
    measuring = coverage.Coverage(data_file=None, config_file=False, include=f"{source}/*")
    plugin = Survey(measuring)
    with measuring.collect():
        if code := _pytest(tests, plugin, folder):
            sys.exit(code)
    data = measuring.get_data()
    reach = defaultdict(dict)
    for file in data.measured_files():
        for line, reaching in data.contexts_by_lineno(file).items():
            reach[os.path.relpath(file, source)][line] = [test for test in reaching if test]
    return {"seconds": plugin.seconds, "reach": reach}


def _pytest(arguments, plugin, folder):
    options = ["-q", "--assert=plain", "-p", "no:cacheprovider", "--disable-plugin-autoload"]
    return pytest.main([*options, f"--basetemp={folder / 'tests'}", *arguments], [plugin])


def _forked(function, timeout):
    """Call a function in a child, and end whatever that child leaves running."""

    def in_own_group():
        os.setpgid(0, 0)
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
        function()

    child = multiprocessing.get_context("fork").Process(target=in_own_group)
    child.start()
    try:
        child.join(timeout)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.join()


def _processor_seconds():
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return own.ru_utime + own.ru_stime + children.ru_utime + children.ru_stime
