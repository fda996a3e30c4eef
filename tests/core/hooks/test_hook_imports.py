"""The hook runs on every edit, so what it loads is budgeted."""

import pytest

COSTLY = {
    "click",
    "mcp",
    "attrs",
    "cattrs",
    "pluggy",
    "pathlib",
    "subprocess",
    "importlib.metadata",
    "dataclasses",
    "inspect",
    "datetime",
}
SIGNING = {"nacl", "hashlib", "rfc8785"}


def loaded(project, payload, **changes):
    project.hook(payload, **changes)
    trace = project.hook(payload, env={"PYTHONPROFILEIMPORTTIME": "1"}, **changes).err
    return {line.rpartition("|")[2].strip() for line in trace.splitlines()}


@pytest.mark.parametrize("payload", ["pre-write", "session-start-startup"])
def test_a_hook_that_signs_nothing_loads_nothing_costly(guarded, payload):
    modules = loaded(guarded, payload)

    assert "mnema.index.tree" in modules
    assert modules & (COSTLY | SIGNING) == set()


def test_a_refusal_loads_only_what_signing_needs(guarded):
    modules = loaded(guarded, "pre-write", tool_input={"file_path": "src/billing/a.py"})

    assert modules & (COSTLY | SIGNING) == SIGNING
