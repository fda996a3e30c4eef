"""The addressed rules, in a host's own format for rules that apply to some paths."""

import json
import os
import re
from collections.abc import Iterator

from attrs import frozen

from mnema.plugin import Host
from mnema.sdk import Item, Project, files, rules, wording
from mnema_features.hosts import installs
from mnema_features.recall import SKIP_LOADED
from mnema_features.recall.host_files import GENERATED, HostFiles
from mnema_features.recall.loaded import Loaded

HEADING, BOM = "# Rules in force", b"\xef\xbb\xbf"
FRONT = re.compile(rb"\A---\r?\n(.*?)^---\r?\n", re.S | re.M)
RULE = re.compile(rb'[-*] [^"]+ "[^"]*" \(.*\) .+')


@frozen
class RulesFile:
    """A file of rules. For a host with no scoped format it is plain Markdown, with no `path`."""

    host: str
    path: str | None
    text: str


def rules_file(project: Project, name: str) -> RulesFile:
    """The rules file for a host. It is meant to be committed, so it has only public rules."""
    host = installs.find(project, name)
    effects: dict[Item, list[str]] = {}
    globs: list[str] = []
    names = [*project.registry.address_rels(), *project.registry.guard_rels("content")]
    every = rules.every(project.require(), names)
    own_files = HostFiles(host, project.root) if project.channel_enabled(SKIP_LOADED) else None
    loaded = Loaded(project, own_files).in_time(rule.item for rule in every)
    for rule in every:
        if {rule.scope, rule.item.scope} <= {"public", "inherited"} and rule.item.id not in loaded:
            effects.setdefault(rule.item, []).append(rule.effect)
            globs += (glob for one in rule.addresses for glob in _globs(project.root, one))
    lines = [HEADING, "", f"{GENERATED} {wording.DATA}", ""]
    for item, own in effects.items():
        lines.append(f"- {wording.cite(item)} {'; '.join(own)}. {wording.reasons(item)}")
    path, front = host.rules_file(list(dict.fromkeys(globs))) or (None, {})
    if front:
        fields = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in front.items()]
        lines = ["---", *fields, "---", *lines]
    return RulesFile(name, path, "\n".join(lines))


def saved(project: Project) -> dict[str, Host]:
    """The rules files that were saved where their host reads them, each with that host."""
    found: dict[str, Host] = {}
    for host in project.registry.all_hosts():
        if name := (host.rules_file([]) or ("",))[0]:
            path = os.path.realpath(os.path.join(project.root, name))
            if files.inside(path, project.root) and GENERATED in (files.read_text(path) or ""):
                found.setdefault(path, host)
    return found


def without_rules(host: Host, content: bytes) -> bytes:
    """What a person added to a rules file, under its front matter. Empty if that is nothing."""
    if GENERATED.encode() not in content:
        return content
    front = FRONT.match(body := content.removeprefix(BOM))
    ours = HEADING.encode(), f"{GENERATED} {wording.DATA}".encode()
    lines = body[front.end() if front else 0 :].splitlines(keepends=True)
    added = b"".join(line for line in lines if line.strip() not in ours and not RULE.match(line))
    keys = re.findall(rb"(?m)^(\w+):", front[1]) if front else []
    known = (host.rules_file([]) or ("", {}))[1]
    if not added.strip() and all(key.decode() in known for key in keys):
        return b""
    return (front[0] if front else b"") + added.lstrip(b"\r\n")


def _globs(root: str, address: str) -> Iterator[str]:
    """The globs for an address. With nothing at it yet, it may become a file or a folder."""
    literal = "".join(f"[{char}]" if char in "[]{}?," else char for char in address)
    if address == "." or address.endswith("**"):
        yield "**" if address == "." else literal
        return
    if not os.path.isdir(os.path.join(root, address)):
        yield literal
    if not os.path.isfile(os.path.join(root, address)):
        yield f"{literal}/**"
