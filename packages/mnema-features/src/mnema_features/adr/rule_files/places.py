"""Which files instruct agents, and which paths each one is about."""

import posixpath
import re
from typing import Literal

from mnema_features.adr import scopes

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


def governed(name: str, fields: dict[str, str]) -> list[str]:
    """The addresses that a file's front matter or place limits it to. None if it is about all."""
    base = folder(name)
    always = any(
        (key.lower(), said.lower()) == ("alwaysapply", "true") for key, said in fields.items()
    )
    globs = [] if always else [one for one in scopes.read(fields, []) if not one.startswith("!")]
    if not globs or {*globs} & {"**", "**/*"}:
        return [base] if base else []
    return [posixpath.join(base, glob.removeprefix("./").strip("/")) for glob in globs]
