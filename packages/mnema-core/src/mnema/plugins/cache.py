"""The installed plugins, from a cached plan.

An entry-point scan costs six bare interpreter starts, and pluggy alone more than one. So the scan
runs when an installation changes, and a hook imports only the plugins that serve its moment.
"""

import json
import os
import sys
from collections.abc import Callable
from typing import Any, TypedDict, TypeVar, cast

from mnema import files, places
from mnema.errors import MnemaError
from mnema.hosts.host import Host

MARK = "mnema_hook"

Function = TypeVar("Function", bound=Callable[..., object])


class Plan(TypedDict):
    # Hook to its implementations: plugin, entry point, arguments.
    hooks: dict[str, list[tuple[str, str, list[str]]]]
    # Host to its entry point, shell variables, MCP client and session variable.
    hosts: dict[str, tuple[str, list[str], str, str]]
    # Each settings file that holds a hook of ours, to the words that would switch hooks off.
    wiring: dict[str, list[str]]
    # Plugin to why it is skipped.
    broken: dict[str, str]


def hookimpl(function: Function) -> Function:
    """Mark a function as implementing the hook of the same name."""
    setattr(function, MARK, True)
    return function


def plan() -> Plan:
    disabled = os.environ.get("MNEMA_DISABLE_PLUGINS", "").replace(",", " ").split()
    path = places.cache("plugins", files.slug(str([disabled, sys.path[1:]])))
    try:
        stamps, cached = json.loads(files.read(path) or b"")
        if all(str(files.stamp(source)) == stamp for source, stamp in stamps.items()):
            return cast("Plan", {part: cached[part] for part in Plan.__annotations__})
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        pass
    from contextlib import redirect_stdout, suppress

    from mnema.plugins.scan import scan

    with redirect_stdout(sys.stderr):
        found, sources = scan(disabled)
    stamps = {source: str(files.stamp(source)) for source in (*sys.path[1:], *sources)}
    with suppress(OSError):
        files.write(path, json.dumps([stamps, found]).encode(), sync=False, mode=0o600)
    return found


def load(target: str) -> Any:
    """What an entry point names."""
    module, _, attributes = target.partition(":")
    __import__(module)
    found = sys.modules[module]
    for attribute in filter(None, attributes.split(".")):
        found = getattr(found, attribute)
    return found


def host(name: str, known: Plan | None = None) -> Host:
    known = known or plan()
    if name in known["broken"]:
        raise MnemaError(f"the plugin {name} is broken and was skipped: {known['broken'][name]}")
    if name not in known["hosts"]:
        present = ", ".join(known["hosts"]) or "none"
        raise MnemaError(f"no adapter for the host {name!r} is installed; there are: {present}")
    offered: list[Host] = []
    load(known["hosts"][name][0]).mnema_register_hosts(register=offered.append)
    return next(each for each in offered if each.name == name)


def hosts() -> list[Host]:
    known = plan()
    return [host(name, known) for name in known["hosts"]]


def shell_agent() -> str | None:
    """The host whose agent's shell this process runs in, if any."""
    found = plan()["hosts"].items()
    return next((name for name, (_, marks, *_) in found if any(map(os.environ.get, marks))), None)


def client_agent(client: str) -> str:
    """The agent's name for an MCP client: its host's, or else the client's own."""
    found = plan()["hosts"].items()
    return next((name for name, (_, _, own, _) in found if own and client.startswith(own)), client)


def run_of(agent: str | None) -> str | None:
    """What new events belong to: the run that was chosen, or else the agent's session."""
    variable = plan()["hosts"].get(agent, ("",) * 4)[3] if agent else ""
    return os.environ.get("MNEMA_RUN") or os.environ.get(variable)
