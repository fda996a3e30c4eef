"""The table of host by capability, from the adapters and the marks on the contracts.

The contracts are read as source, so neither pytest nor any host need be installed.
"""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mnema.plugin import Host
from mnema.sdk import installed_plugins

CONTRACTS = Path(__file__).parents[1] / "contracts"
HELD, DOCUMENTED, NONE = "held by a test", "documented, not measured", "no channel"
CAPABILITIES = {
    "opening": "Decisions arrive when a session opens",
    "compaction": "They return after a compaction",
    "refusal": "A rule refuses a write",
    "own-prompt": "A pause uses the host's own prompt",
    "rules": "Rules arrive beside a write",
    "read": "Rules arrive with the first read",
    "subagent": "A subagent is held too",
    "task": "A subagent's task is seen",
    "server": "MCP tools",
    "command": "A shell command can be refused",
    "failure": "Text arrives with a failed command",
    "turn-end": "The agent can be sent back at the end of a turn",
    "prompt": "Text arrives with a prompt",
    "question": "The person's answers to questions are seen",
    "memory": "Notes in the host's own memory are seen",
    "skills": "mnema's Agent Skills are listed to the model",
}


class Claim(NamedTuple):
    """`contract` is a pytest node id without parameters."""

    contract: str
    capability: str
    host: str


def claims() -> list[Claim]:
    driven = [path.stem for path in sorted(CONTRACTS.glob("drivers/[!_]*.py"))]
    return [
        Claim(f"{path.name}::{test.name}", capability, host)
        for path in sorted(CONTRACTS.glob("test_*.py"))
        for test in ast.parse(path.read_bytes()).body
        if isinstance(test, ast.FunctionDef)
        for capability in _mark(test, "holds")
        for host in [*_mark(test, "hosts")] or driven
    ]


def cell(host: Host, capability: str, known: Sequence[Claim]) -> str:
    if capability not in host.channels:
        return NONE
    held = any((each.capability, each.host) == (capability, host.name) for each in known)
    return HELD if held and host.measured else DOCUMENTED


def table() -> str:
    hosts, known = (
        sorted(installed_plugins().all_hosts(), key=lambda h: (not h.measured, h.name)),
        claims(),
    )
    rows = [
        ["Capability", *(f"{host.title} {host.measured}".strip() for host in hosts)],
        ["---"] * (len(hosts) + 1),
        *(
            [title, *(cell(host, capability, known) for host in hosts)]
            for capability, title in CAPABILITIES.items()
        ),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _mark(test: ast.FunctionDef, name: str) -> Iterator[str]:
    for each in test.decorator_list:
        if isinstance(each, ast.Call) and ast.unparse(each.func) == f"pytest.mark.{name}":
            yield from map(ast.literal_eval, each.args)
