"""Plugins written for the release still work: its tutorial's two, and one with every hook."""

import json
import sys

import pytest

from released import HERE, pinned
from workshop import said

TUTORIAL = HERE / "tutorial"
PYPROJECT = '[project]\nentry-points.mnema.witness = "witness"\n'
# A host whose payload lists the moments, and hooks that log what they are handed.
WITNESS = """\
import json
from mnema import plugin
{marker}

class Witness(plugin.Host):
    name = title = "witness"

    def read(self, payload):
        moments = [getattr(plugin, name)(*fields) for name, fields in payload["moments"].items()]
        return plugin.Call(plugin.Session("one", payload["cwd"]), moments)

    def write(self, payload, reply):
        return {{"warning": reply.warning}}

    def settings(self, site):
        return []

@hookimpl
def mnema_register_hosts(register):
    register(Witness())

def log(hook, moment, context):
    handed = [type(moment).__name__, context.host, context.session.id, context.root]
    handed += [context.relative("db/../a.py"), context.verdict("src/billing/a.py")]
    with open({log!r}, "a") as file:
        print(json.dumps([hook, handed]), file=file)
"""
HOOK = """
@hookimpl
def {name}({arguments}):
    log({name!r}, {arguments})
"""
MOMENTS = {
    "SessionOpen": [],
    "PromptSubmitted": ["Hello"],
    "BeforeWrite": [["a.py"]],
    "AfterWrite": [["a.py"]],
    "BeforeCommand": ["ls"],
    "AfterCommand": ["ls"],
    "QuestionAnswered": [["Yes"]],
    "MemoryWritten": ["memory/a.md", "A fact."],
    "SubagentDispatched": ["helper"],
    "SubagentStart": [],
    "SubagentStop": [],
    "TurnEnd": [],
}
MARKERS = {
    "mnema": "from mnema.plugin import hookimpl",
    "pluggy": "import pluggy; hookimpl = pluggy.HookimplMarker('mnema')(tryfirst=True)",
}


@pytest.mark.parametrize("marker", MARKERS)
def test_every_hook_is_called_with_its_arguments(guarded, install_plugin, tmp_path, marker):
    hooks = {name: spec for name, spec in pinned("hooks").items() if "moment" in spec}
    log, folder = tmp_path / "log", tmp_path / "witness"
    source = WITNESS.format(marker=MARKERS[marker], log=str(log))
    for name, arguments in hooks.items():
        source += HOOK.format(name=name, arguments=", ".join(arguments))
    (folder / "witness").mkdir(parents=True)
    (folder / "witness" / "__init__.py").write_text(source)
    (folder / "pyproject.toml").write_text(PYPROJECT)
    install_plugin(folder)

    payload = json.dumps({"cwd": str(guarded.root), "moments": MOMENTS})
    reply = guarded.run("mnema-hook", "witness", stdin=payload, env={"PYTHONWARNINGS": "error"})

    assert (reply.code, reply.json, reply.err) == (0, {"warning": ""}, "")
    context = ["witness", "one", str(guarded.root), "a.py", "refuse"]
    expected = {name: [arguments["moment"], *context] for name, arguments in hooks.items()}
    assert dict(map(json.loads, log.read_text().splitlines())) == expected


def test_policy_plugin_opens_and_refuses(project, install_plugin):
    install_plugin(TUTORIAL / "no-lockfiles")

    opening, refusal = said(project.hook("session-start-startup")), project.before_write("a.lock")

    assert "Lock files change only through the package manager." in opening.text
    assert refusal.decision == "deny"
    assert "a.lock is generated; run the package manager instead." in refusal.reason
    assert opening.warning == refusal.warning == ""
    assert not any(project.before_write("a.py"))


def test_toy_adapter_installs_and_gets_every_feature(guarded, install_plugin):
    def toy(**payload):
        sent = json.dumps({"id": "one", "dir": str(guarded.root), **payload})
        return guarded.run("mnema-hook", "toy", stdin=sent).json

    install_plugin(TUTORIAL / "toy")
    install_plugin(TUTORIAL / "no-lockfiles")

    assert guarded.run("mnema", "host", "install", "toy").code == 0
    assert "mnema-hook toy" in (guarded / ".toy/config.json").read_text()
    assert "ADR-1" in toy(on="start")["say"]
    assert "ADR-1" in toy(on="save", file="src/billing/a.py")["stop"]
    assert "a.lock is generated" in toy(on="save", file="a.lock")["stop"]
    assert "mnema approve" in toy(on="save", file="db/1.sql")["stop"]
    assert guarded.run("mnema", "approve", "db/1.sql").code == 0
    assert "stop" not in toy(on="save", file="db/1.sql")


def test_toy_adapter_passes_the_conformance_tests(repo, install_plugin):
    install_plugin(TUTORIAL / "toy")
    repo.write("test_toy.py", (TUTORIAL / "toy" / "test_toy.py").read_text(encoding="utf-8"))

    done = repo.run(sys.executable, "-m", "pytest", "--basetemp", repo.root.parent / "inner")

    assert done.code == 0, done.out
    assert "skipped" not in done.out
