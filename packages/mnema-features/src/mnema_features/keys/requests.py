"""A key's request to be enrolled: one line that holds its public half and its consent."""

import base64
import json
import os
import re
from typing import NamedTuple

from attrs import frozen

from mnema.record import keyring, keys
from mnema.record.keys import Signer
from mnema.sdk import MnemaError, Project, content, files, places, roster, writers_lock
from mnema.sdk.results import WriteResult

PREFIX = "mnema-enroll:1:"
AGENT_NAME = r"\w(?:[\w .-]{0,62}\w)?"


class Role(NamedTuple):
    """What a key is enrolled as: a person's, unless it is an agent's or a checker's."""

    agent: str | None = None
    checker: bool = False

    def consent(self, anchor: str, key: str) -> bytes:
        """What a key signs to agree to this role."""
        if self.agent:
            return f"agent-enroll:{anchor}:{key}:{self.agent}".encode()
        return f"{'check-enroll' if self.checker else 'enroll'}:{anchor}:{key}".encode()

    def flags(self) -> str:
        """The options that give this role, after a space."""
        if self.agent:
            return f' --agent "{self.agent}"'
        return " --checker" if self.checker else ""


class Request(NamedTuple):
    """What a request's line holds."""

    anchor: str
    public: bytes
    role: Role
    signature: str


@frozen
class Requested:
    """A request that was made with the private key in `file`, and what to do `next`."""

    line: str
    key: str
    anchor: str
    file: str
    next: str


def role_of(agent: str | None, checker: bool) -> Role:
    """The role that `--agent` and `--checker` ask for."""
    if agent is None:
        return Role(checker=checker)
    if checker:
        raise MnemaError("a key has one role; give --agent or --checker, not both")
    if not re.fullmatch(AGENT_NAME, name := content("agent's name", agent)):
        raise MnemaError(
            "the agent's name is also a folder's; use up to 64 letters and digits, with spaces, "
            "dots or dashes between them"
        )
    return Role(name)


def request(project: Project, anchor: str, role: Role, file: str | None = None) -> Requested:
    """Ask to join an identity, making the key if need be. Nothing is written to any tree."""
    anchor, own = _anchor(project, anchor), role == Role() and not file
    root = ("agents", role.agent) if role.agent else ("checker" if role.checker else "identity",)
    folder = places.home(*root, "keys")
    if file and not os.path.isfile(file):
        raise MnemaError(f"{file} is not a file; give the path of a private key")
    with writers_lock():
        path = file or next(iter(keyring.key_files(folder)), "") or keyring.store(folder, Signer())
    key = keyring.load(path)
    if own:
        files.replace(keyring.request_file(anchor), anchor.encode(), mode=0o600)
    signature = key.sign(role.consent(anchor, key.fingerprint))
    fields = [anchor, key.public.hex(), role.agent, role.checker, signature]
    body = json.dumps(fields, separators=(",", ":"))
    line = PREFIX + base64.urlsafe_b64encode(body.encode()).decode().rstrip("=")
    then = f"On a machine of {anchor[:17]}, run `mnema key enroll{role.flags()} LINE` and commit."
    return Requested(line=line, key=key.fingerprint, anchor=anchor, file=path, next=then)


def withdraw(project: Project, anchor: str) -> WriteResult:
    """Let this machine found an identity of its own after all."""
    anchor = _anchor(project, anchor)
    if not os.path.exists(path := keyring.request_file(anchor)):
        raise MnemaError(f"this machine has not asked to join {anchor[:17]}; check the id")
    files.remove(path)
    return WriteResult(anchor, f"No longer waiting to join {anchor[:17]}.")


def read(line: str) -> Request:
    """The request in a line. Raises MnemaError unless the line is whole and its key signed it."""
    packed = "".join(line.split())
    try:
        body = base64.urlsafe_b64decode(packed.removeprefix(PREFIX)[:2000] + "==")
        anchor, public, agent, checker, signature = json.loads(body)
        found = Request(anchor, bytes.fromhex(public), role_of(agent, checker is True), signature)
        consent = found.role.consent(anchor, keys.fingerprint(found.public))
        if len(found.public) == 32 and keys.verifies(found.public, consent, signature):
            return found._replace(anchor=str(anchor))
    except (ValueError, TypeError, RecursionError):
        pass
    raise MnemaError(
        "that is not a request that its key signed; paste the whole line that `mnema key request` "
        f"printed, from {PREFIX} on"
    )


def _anchor(project: Project, typed: str) -> str:
    start = "mnid:" + typed.strip().lower().removeprefix("mnid:")
    if re.fullmatch(r"mnid:[0-9a-f]{64}", start):
        return start
    known = roster(project.tree("public")).sets if project.exists else {}
    found = [anchor for anchor in known if anchor.startswith(start)]
    if len(found) != 1 or len(start) < len("mnid:") + 4:
        raise MnemaError(
            f"{typed!r} is not the id of one identity here; give it in full, as `mnema key list` "
            "shows it"
        )
    return found[0]
