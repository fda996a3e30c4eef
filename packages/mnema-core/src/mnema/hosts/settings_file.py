"""Reads a host's settings, in JSON with comments, TOML or YAML."""

from typing import Any

from mnema.errors import MnemaError


def parse_json(text: str) -> dict[str, Any]:
    """The object that a text holds. Raises MnemaError, with the line and column, if it has none."""
    from mnema.hosts.jsonc_parser import Document

    return Document(text).value


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise MnemaError(f"it is not TOML: {error}") from None


def parse_yaml(text: str) -> dict[str, Any]:
    import yaml

    try:
        found = yaml.safe_load(text)
    except Exception as error:  # A value that belies its tag raises whatever its parser does.
        raise MnemaError(f"it is not YAML: {' '.join(str(error).split())}") from None
    if not isinstance(found, dict | None):
        raise MnemaError("its top level is not a mapping")
    return found or {}


def load(path: str) -> dict[str, Any]:
    """A file's settings, by its suffix. Empty if it is absent or does not parse."""
    parsers = {"toml": parse_toml, "yaml": parse_yaml, "yml": parse_yaml}
    try:
        with open(path, encoding="utf-8", newline="") as file:
            return parsers.get(path.rpartition(".")[2], parse_json)(file.read())
    except (MnemaError, OSError, ValueError):
        return {}
