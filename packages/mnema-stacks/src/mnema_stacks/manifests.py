"""Reads stack.json, which has a closed set of fields."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from mnema.sdk import MnemaError, text, text_checks
from mnema_stacks import limits, names, shapes

MANIFEST = "stack.json"
SHAPE = {
    "name": str,
    "version": str,
    "description": str,
    "license": str,
    "author": {"name": str, "url?": str},
    "hosts?": [str],
    "brings?": {"skills?": [str], "agents?": [str], "hooks?": [str]},
    "hooks?": [{"name": str, "event": str, "file": str, "description": str, "enabled?": object}],
}


@frozen
class Hook:
    """A script that a stack offers. mnema never runs it, nor gives it to a host."""

    name: str
    event: str
    file: str
    description: str


@frozen
class Manifest:
    """What a stack says of itself. `brings` is None where it does not list its parts."""

    name: str
    version: str
    description: str
    license: str
    author: str
    hooks: list[Hook]
    brings: Mapping[str, Sequence[str]] | None


def read(data: bytes) -> Manifest:
    """Raises MnemaError for a manifest that is malformed or holds a credential."""
    if len(data) > limits.MAX_PARSED_BYTES:
        raise limits.exceeded(MANIFEST, "64 KiB")
    given = shapes.load_json(data, MANIFEST)
    shapes.check(given, SHAPE, MANIFEST)
    try:
        text_checks.screen("manifest", given)
    except MnemaError as error:
        raise MnemaError(f"in {MANIFEST}, {error}") from None
    if not names.is_version(given["version"]):
        raise MnemaError(
            f"the version in {MANIFEST} is {text.line(given['version'], 80)!r}; use up to 64 "
            "letters, digits, `.`, `+` and `-`, and begin with a letter or a digit"
        )
    declared, author = given.get("hooks", []), given["author"]
    if any(hook.pop("enabled", False) is not False for hook in declared):
        raise MnemaError(f"a hook in {MANIFEST} says that it is enabled; only a person enables one")
    if len({hook["name"] for hook in declared}) < len(declared):
        raise MnemaError(f"two hooks in {MANIFEST} have one name; rename one")
    return Manifest(
        name=names.check_name(given["name"], f"the name in {MANIFEST}"),
        version=given["version"],
        description=given["description"],
        license=given["license"],
        author=author["name"] + (f" ({author['url']})" if "url" in author else ""),
        hooks=[Hook(**hook) for hook in declared],
        brings=given.get("brings"),
    )
