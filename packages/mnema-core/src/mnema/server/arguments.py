"""Reads a call's arguments as a model may have spelt them, before they are validated."""

import json
import re
from collections.abc import Mapping
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError

from mnema import text

COMMON_SYNONYMS = {"scope": "visibility tree", "project": "project_path project_root project_dir"}
SCOPE_FLAGS = {"private=true": "private", "private=false": "public", "global=true": "global"}
SCOPE_FLAGS |= {"public=true": "public", "public=false": "private"}
# What may ask, as an argument's name or in its value, that a text stays unshared.
WITHHOLDING = (
    r"(?i)priva|secre|confidential|sensitiv|seal|encrypt|personal|local|hid(?:e|den)|internal|visib"
    r'|scope|shar(?:e|ing)|publi|global|team|restrict|audience|dry.?run|(?:commit|track)\w*": false'
)
EMPTY: tuple[object, ...] = (None, "", [])


def read(
    given: Mapping[str, Any], schemas: Mapping[str, Any], synonyms: Mapping[str, str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments that a tool takes, under its own names, and the others.

    `schemas` has each parameter's JSON schema. Raises ToolError if two arguments disagree.
    """
    spellings = (*COMMON_SYNONYMS.items(), *synonyms.items(), *((own, own) for own in schemas))
    names = {_bare(word): own for own, words in spellings for word in words.split()}
    taken, unknown, spelt = dict[str, Any](), dict[str, Any](), dict[str, str]()
    for word, value in given.items():
        flagged = SCOPE_FLAGS.get(f"{_bare(word)}={value}".lower()) if word not in schemas else None
        name = "scope" if flagged else names.get(_bare(word), "")
        if name not in schemas:
            unknown[word] = value
        elif taken.get(name) in EMPTY:
            taken[name], spelt[name] = _shaped(flagged or value, schemas[name]), word
        elif _shaped(flagged or value, schemas[name]) not in (taken[name], *EMPTY):
            raise ToolError(f"{listed([spelt[name], word])} disagree; give only `{name}`")
    return taken, {word: value for word, value in unknown.items() if value not in EMPTY}


def withholding(unknown: Mapping[str, Any]) -> list[str]:
    """The arguments that may ask to keep a text out of the public tree."""
    return [word for word in unknown if re.search(WITHHOLDING, json.dumps({word: unknown[word]}))]


def listed(words: list[str]) -> str:
    return text.line(", ".join(f"`{word}`" for word in words), 300)


def _bare(word: str) -> str:
    return re.sub("[-_]", "", word).lower()


def _shaped(value: Any, schema: Mapping[str, Any]) -> Any:
    """A list for a text where a list is wanted, and the reverse. JSON is left for the SDK."""
    if schema.get("type") == "array" and isinstance(value, str):
        is_json = re.match(r'\s*(?:\[\s*["\]]|null$)', value)
        # A comma in braces belongs to a glob.
        parts = re.findall(r"(?:\{[^{}]*\}|[^,\n])+", value)
        return value if is_json else [part.strip() for part in parts if part.strip()]
    is_single = isinstance(value, list) and len(value) == 1
    return value[0] if is_single and schema.get("type") == "string" else value
