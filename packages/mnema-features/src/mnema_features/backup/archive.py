"""The backup file: a version line, a line of cipher parameters, then the encrypted content."""

import base64
import json
import os
import re
from collections.abc import Callable
from typing import NamedTuple

from mnema.record import protected
from mnema.sdk import MnemaError, files

MAGIC, COST = b"mnema-backup 1\n", 1 << 17
NAME = r"\w(?:[\w .-]*[\w-])?"
# All that a backup may hold. No part starts with a dot, so no path can lead out of its place.
PATHS = re.compile(
    rf"""(?:private|global)/keys/[0-9a-f]{{64}}\.pub
    |(?:private|global)/tails/[0-9a-f]{{64}}-[0-9a-f]{{32}}/
        (?:[0-9]{{6}}\.jsonl|checkpoints\.jsonl|tailproof\.json|witness/{NAME})
    |(?:identity/(?:keys|backup|spare)|agents/{NAME}/keys|checker/keys)/{NAME}\.(?:key|pub)
    |seals/[A-Za-z0-9-]+
    |private-names\.txt""",
    re.VERBOSE,
)


class Archive(NamedTuple):
    """A backup's files. `project` names the public record whose private tree is among them."""

    project: str | None
    files: dict[str, bytes]

    def under(self, folder: str) -> dict[str, bytes]:
        """The files of a folder, by their path within it."""
        inside = (path for path in self.files if path.startswith(f"{folder}/"))
        return {path.removeprefix(f"{folder}/"): self.files[path] for path in inside}


def write(path: str, archive: Archive, passphrase: str) -> None:
    """Write a new backup. Raises OSError if it cannot or the file exists, and leaves nothing."""
    held = {name: base64.b64encode(data).decode() for name, data in archive.files.items()}
    plain = json.dumps({"project": archive.project, "files": held}).encode()
    fields, data = protected.encrypt(plain, passphrase, MAGIC, COST)
    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    try:
        files.write(path, MAGIC + json.dumps(fields).encode() + b"\n" + data, mode=0o600)
    except BaseException:
        files.remove(path)
        raise


def read(path: str, passphrase: Callable[[], str]) -> Archive:
    """Open a backup. Raises MnemaError unless it is whole and holds only what a backup may."""
    with open(path, "rb") as file:
        if (first := file.readline(64)) != MAGIC:
            newer = re.fullmatch(rb"mnema-backup \d+\n", first)
            said = "was written by a newer mnema; upgrade" if newer else "is not a mnema backup"
            raise MnemaError(f"{path} {said}")
        header, data = file.readline(512), file.read()
    try:
        body = json.loads(protected.decrypt(json.loads(header), data, passphrase(), MAGIC))
        held = {name: base64.b64decode(encoded) for name, encoded in body["files"].items()}
        archive = Archive(body["project"], held)
    except protected.WrongPassphraseError:
        raise MnemaError(
            f"cannot open {path}: the passphrase is wrong, or the file is damaged; nothing was "
            "restored"
        ) from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise MnemaError(f"{path} is damaged ({error}); use another copy") from None
    if stray := [name for name in held if not PATHS.fullmatch(name)]:
        raise MnemaError(f"{path} holds {stray[0][:80]!r}, which no backup does; use another copy")
    return archive


def gather(root: str, prefix: str) -> dict[str, bytes]:
    """The files below `root` that a backup may hold, by their path within it."""
    found = {}
    for folder, _, names in os.walk(root):
        for path in (os.path.join(folder, name) for name in sorted(names)):
            inside = os.path.relpath(path, root).replace(os.sep, "/")
            if PATHS.fullmatch(f"{prefix}/{inside}") and (data := files.read(path)) is not None:
                found[inside] = data
    return found
