"""Writes pins/. Run it from tests/ with the released install: `python -m released.pin`."""

import json
import tempfile
from importlib import import_module
from pathlib import Path

import mnema
from released import PINS, VERSION, fields, interface, scenario

# Only mnema makes a Context, and only these members of it are documented.
CONTEXT_MEMBERS = ("host", "session", "root")
CONTEXT_METHODS = ("relative", "verdict")


def python_api():
    """The public API, without the undocumented parts of `Context`."""
    context = "mnema.plugin.Context"
    documented = [f"{context}.{method}()" for method in CONTEXT_METHODS]
    described = {
        owner: members
        for owner, members in interface.python_api().items()
        if owner in documented or not owner.startswith(context)
    }
    return described | {context: {name: {} for name in CONTEXT_MEMBERS}}


def hooks():
    """Each hook's arguments, with the names of their types."""
    specs = vars(import_module("mnema.hooks.specs"))
    return {
        name: {
            argument: facts["accepts"][0]
            for argument, facts in interface.signature(spec).items()
            if argument != interface.ITSELF
        }
        for name, spec in specs.items()
        if name.startswith("mnema_")
    }


def write(file, described):
    """Write JSON with one line for each member, so that a diff is easy to read."""
    blocks = []
    for owner, members in described.items():
        lines = [f"\n  {json.dumps(name)}: {json.dumps(facts)}" for name, facts in members.items()]
        blocks.append(f"{json.dumps(owner)}: {{{','.join(lines)}}}")
    file.write_text("{\n" + ",\n".join(blocks) + "\n}\n", encoding="utf-8", newline="\n")


def main():
    if mnema.__version__ != VERSION:
        raise SystemExit(f"this is mnema {mnema.__version__}; run it with {VERSION}")
    write(PINS / "commands.json", interface.commands())
    write(PINS / "tools.json", interface.tools())
    write(PINS / "python.json", python_api())
    write(PINS / "hooks.json", hooks())
    with tempfile.TemporaryDirectory() as folder:
        write(PINS / "fields.json", fields.describe(scenario.results(Path(folder).resolve())))


if __name__ == "__main__":
    main()
