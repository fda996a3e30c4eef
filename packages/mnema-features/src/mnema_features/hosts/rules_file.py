"""The addressed rules, in a host's own format for rules that apply to some paths."""

import json
import os
from typing import NamedTuple

from mnema.sdk import Item, Project, rules, wording
from mnema_features.hosts import hosts


class RulesFile(NamedTuple):
    """`path` is None for a host with no scoped format, where `text` is plain Markdown."""

    host: str
    path: str | None
    text: str


def rules_file(project: Project, name: str) -> RulesFile:
    """Only public rules, since the file is meant to be committed."""
    host = hosts.find(project, name)
    public = [
        rule
        for rule in rules.every(project.require())
        if {rule.scope, rule.item.scope} <= {"public", "inherited"}
    ]
    own: dict[Item, list[rules.Rule]] = {}
    for rule in public:
        own.setdefault(rule.item, []).append(rule)
    lines = ["# Rules in force", "", f"Written by `mnema rules-file`. {wording.DATA}", ""]
    for item, addresses in own.items():
        effects = "; ".join(rule.effect for rule in addresses)
        lines.append(f"- {wording.cite(item)} {effects}. {wording.reasons(item)}")
    globs = [each for rule in public for each in _globs(project.root, rule.address)]
    path, front = host.rules_file(list(dict.fromkeys(globs))) or (None, {})
    matter = [f"{key}: {json.dumps(each, ensure_ascii=False)}" for key, each in front.items()]
    return RulesFile(name, path, "\n".join(["---", *matter, "---"] * bool(front) + lines))


def _globs(root: str, address: str) -> list[str]:
    if address == ".":
        return ["**"]
    literal = "".join(f"[{char}]" if char in "[]{}?," else char for char in address)
    if address.endswith("**"):
        return [literal]
    whole = os.path.join(root, address)
    return [literal] * (not os.path.isdir(whole)) + [f"{literal}/**"] * (not os.path.isfile(whole))
