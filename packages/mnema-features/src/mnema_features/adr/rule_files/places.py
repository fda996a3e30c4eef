"""Which files instruct agents, and which paths each one is about."""

import re
from collections.abc import Mapping
from typing import Literal

BY_NAME = r"(?:claude|agents?|gemini|qwen|copilot-instructions)(?:\.\w+)?\.md"
IN_A_RULES_FOLDER = r"(?:\.(?:cursor|claude|windsurf)/rules|\.clinerules)/.+\.mdc?"
RULE_FILE = re.compile(
    rf"(?i)(?:^|/)(?:{BY_NAME}|{IN_A_RULES_FOLDER}|[^/]+\.instructions\.md|[^/]+\.mdc"
    r"|\.(?:cursor|windsurf|cline)rules)$"
)
# What lies in one of these is about the folder that holds it.
HOST_FOLDER = re.compile(
    r"(?:^|/)\.(?:(?:cursor|claude|gemini|qwen|windsurf|clinerules)/.*"
    r"|github/(?:copilot-instructions\.md|instructions/.*))$"
)
SCOPE_FIELDS = ("globs", "paths", "applyto", "files")
# A comma parts two globs, unless it is between braces.
GLOB = re.compile(r"(?:\{[^{}]*\}|[^,\s\"'\[\]])+")


def is_rule_file(name: str) -> bool:
    """Whether a path is, by its name, one of the files that instruct agents."""
    return bool(RULE_FILE.search(name))


def audience(name: str) -> Literal["agents", "anyone", "people"]:
    """Whom a file is written for."""
    if not name or is_rule_file(name):
        return "agents"
    return "people" if name.rpartition("/")[2].lower().startswith("contributing") else "anyone"


def folder(name: str) -> str:
    """The folder that an instructions file is about. Empty for the whole project."""
    if not is_rule_file(name):
        return ""
    inner = HOST_FOLDER.search(name)
    return name[: inner.start()] if inner else name.rpartition("/")[0]


def governed(name: str, fields: Mapping[str, str]) -> list[str]:
    """The addresses that a file's front matter or place limits it to. None if it is about all."""
    said, base = {key.lower(): value for key, value in fields.items()}, folder(name)
    always = said.get("alwaysapply", "").lower() == "true"
    globs = (
        [] if always else [one for key in SCOPE_FIELDS for one in GLOB.findall(said.get(key, ""))]
    )
    globs = [glob for glob in globs if not glob.startswith("!")]
    if not globs or {*globs} & {"*", "**", "**/*"}:
        return [base] if base else []
    return [_from_root(base, glob) for glob in globs]


def _from_root(base: str, glob: str) -> str:
    """A glob as an address. Hosts match one with no slash, such as `*.py`, at any depth."""
    anywhere = "/" not in glob and "*" in glob
    glob = f"**/{glob}" if anywhere else glob.removeprefix("./").strip("/")
    return f"{base}/{glob}" if base else glob
