"""Reads the Markdown files of a stack: its skills, subagents and decisions."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from attrs import asdict, frozen

from mnema.sdk import MnemaError, decode, lint, text
from mnema_stacks import limits, names, shapes

SKILL = {
    "name": str,
    "description": str,
    "license?": str,
    "allowed-tools?": object,
    "metadata?": object,
    "compatibility?": str,
}
MAX_CHARACTERS = {"description": 1024, "compatibility": 500}
SUBAGENT = {"name": str, "description": str, "tools": object, "model?": str}
DECISION = {"title": str, "rule?": str, "alternatives?": str, "guards?": [dict]}
GUARD_FLAGS = ("exact", "new_files", "one_way", "pair")


@frozen
class Part:
    """A skill with the `tools` that it may use unasked, or a subagent with those that it has."""

    name: str
    description: str
    tools: str


@frozen
class Decision:
    """A decision that a stack brings. Each guard is as the tool `record_decision` takes one."""

    name: str
    title: str
    rationale: str
    rule: str | None
    alternatives: str | None
    guards: list[dict[str, Any]]

    @property
    def fingerprint(self) -> str:
        """It changes with what the decision says, and not with how its file is laid out."""
        return sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:16]


def skill(name: str, data: bytes) -> Part:
    fields = _fields(name, f"skills/{name}/SKILL.md", data, SKILL)
    for field, limit in MAX_CHARACTERS.items():
        if len(fields.get(field, "")) > limit:
            raise limits.exceeded(f"the {field} of the skill {name}", f"{limit:,} characters")
    return Part(name, fields["description"], _tools(fields, "allowed-tools", name))


def subagent(name: str, data: bytes) -> Part:
    fields = _fields(name, f"agents/{name}.md", data, SUBAGENT)
    if not (tools := _tools(fields, "tools", name)):
        raise MnemaError(f"agents/{name}.md lists no `tools`, so it would get them all; list some")
    return Part(name, fields["description"], tools)


def decision(name: str, data: bytes) -> Decision:
    file = f"decisions/{name}.md"
    names.check_name(name, f"the name of {file}")
    if len(data) > limits.MAX_PARSED_BYTES:
        raise limits.exceeded(file, "64 KiB")
    fields, body = shapes.front_matter(decode.decode(data, file), file)
    shapes.check(fields, DECISION, file)
    if not body.strip():
        raise MnemaError(f"{file} gives no reason; say why under its front matter")
    guards = fields.get("guards", [])
    options = [(key.strip("-").lower(), said) for guard in guards for key, said in guard.items()]
    for key, said in options:
        if key.replace("-", "_") in GUARD_FLAGS and not isinstance(said, bool):
            raise MnemaError(f"`{key}` in {file} must be true or false")
    texts = fields["title"], body.strip(), fields.get("rule"), fields.get("alternatives")
    for shown in (*texts, *(str(said) for key, said in options if key == "instead")):
        if reason := lint.injection_reason(shown or ""):
            raise MnemaError(f"{file} holds {reason}; say it another way")
    return Decision(name, *texts, guards)


def _fields(name: str, file: str, data: bytes, shape: Mapping[str, object]) -> dict[str, Any]:
    names.check_name(name, f"the name of {file}")
    try:
        said = data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise MnemaError(f"{file} is not UTF-8, which hosts expect; save it as UTF-8") from None
    fields, _ = shapes.front_matter(said, file)
    shapes.check(fields, shape, file)
    if fields["name"] != name:
        raise MnemaError(f"{file} is named {text.line(fields['name'], 80)!r}; name it {name!r}")
    return dict(fields)


def _tools(fields: Mapping[str, Any], field: str, name: str) -> str:
    given = fields.get(field, "")
    listed = given if isinstance(given, list) else [given]
    if not all(isinstance(tool, str) for tool in listed):
        raise MnemaError(f"`{field}` of {name} must be text, or a list of texts")
    return ", ".join(listed).strip()
