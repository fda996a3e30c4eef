"""The receipt of an install, which lists the files that were written.

It is unsigned and may come from anyone's commit, so it is only ever a claim. See `copies`.
"""

import json
from collections.abc import Mapping

from attrs import asdict, frozen

from mnema.sdk import MnemaError, text
from mnema_stacks import names, shapes
from mnema_stacks.stacks import Stack, hash_of

SHAPE = {
    "name": str,
    "installedAs": str,
    "version": str,
    "digest": str,
    "files": [{"path": str, "sha256": str}],
    "hooks?": [{"name": str, "event": str, "file": str, "sha256": str}],
}


@frozen
class DeclaredHook:
    """A hook that the stack offers, with the hash of its script."""

    name: str
    event: str
    file: str
    sha256: str


@frozen
class Receipt:
    """`files` gives the hash of each file, by its path."""

    name: str
    installed_as: str
    version: str
    digest: str
    files: dict[str, str]
    hooks: list[DeclaredHook]

    def dumps(self) -> bytes:
        # The TypeScript mnema sorts them so.
        paths = sorted(self.files, key=lambda path: path.encode("utf-16-be"))
        stored: dict[str, object] = {
            "name": self.name,
            "installedAs": self.installed_as,
            "version": self.version,
            "digest": self.digest,
            "files": [{"path": path, "sha256": self.files[path]} for path in paths],
        }
        return as_json(stored | {"hooks": list(map(asdict, self.hooks))} if self.hooks else stored)


def of(stack: Stack, installed_as: str, written: Mapping[str, bytes]) -> Receipt:
    manifest = stack.manifest
    hooks = [
        DeclaredHook(hook.name, hook.event, hook.file, hash_of(stack.files[hook.file]))
        for hook in manifest.hooks
    ]
    files = {path: hash_of(data) for path, data in written.items()}
    return Receipt(manifest.name, installed_as, manifest.version, stack.digest, files, hooks)


def read(data: bytes, name: str) -> Receipt:
    """Raises MnemaError for a malformed receipt. Its files' paths are yet to be checked."""
    given = shapes.load_json(data, "its receipt")
    shapes.check(given, SHAPE, "its receipt")
    hooks = [DeclaredHook(**hook) for hook in given.get("hooks", ())]
    if given["installedAs"] != name:
        raise MnemaError(f"its receipt is that of {text.line(given['installedAs'], 80)}")
    is_sound = names.is_name(given["name"]) and names.is_version(given["version"])
    if not (is_sound and names.is_digest(given["digest"])):
        raise MnemaError("its receipt has a malformed name, version or digest")
    if any(not hook.file.startswith("hooks/") or names.path_problem(hook.file) for hook in hooks):
        raise MnemaError("its receipt has a hook outside hooks/")
    files = {file["path"]: file["sha256"] for file in given["files"]}
    return Receipt(given["name"], name, given["version"], given["digest"], files, hooks)


def as_json(value: object) -> bytes:
    """The bytes that the TypeScript mnema stores for a value."""
    return f"{json.dumps(value, ensure_ascii=False, indent=2)}\n".encode()
