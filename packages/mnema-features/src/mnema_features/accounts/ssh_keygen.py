"""The `ssh-keygen` command, which makes and checks every SSH signature."""

import os
import re
import subprocess
import tempfile
from typing import NamedTuple

from mnema.sdk import environment, errors, files, text
from mnema_features.accounts.openssh import NAMESPACE, Signature

PROGRAM = "ssh-keygen"
MISSING = f"{PROGRAM} is not on PATH; install OpenSSH's client, 8.7 or later, and try again"
CHECK_SECONDS = 30
FINGERPRINT = r"SHA256:[A-Za-z0-9+/]{43}"


class Answer(NamedTuple):
    """The `principal` for whom a line takes a signature, or else the `reason` why it does not."""

    principal: str | None
    reason: str = ""


def program() -> str:
    """The path of ssh-keygen. Raises ToolError if there is none."""
    if found := files.find_program(PROGRAM, os.get_exec_path(environment().variables)):
        return found
    raise errors.ToolError(MISSING)


def signer_of(signature: Signature, message: bytes) -> str | None:
    """The fingerprint of the key that signed a message for mnema. None if it did not."""
    done = _run(["check-novalidate", "-n", NAMESPACE], signature, message)
    found = re.search(FINGERPRINT, done.stdout.decode(errors="replace"))
    return found[0] if found and not done.returncode else None


def allowed(line: str, signature: Signature, message: bytes, at: str) -> Answer:
    """Whether one line of an allowed-signers file takes a signature at a time, as events spell it.

    It is one line because ssh-keygen finds principals only on the first that has the key.
    """
    options = ["-f", "signers", f"-Overify-time={re.sub('[^0-9]', '', at[:19])}"]
    done = _run(["find-principals", *options], signature, message, line)
    for principal in () if done.returncode else done.stdout.decode(errors="replace").splitlines():
        done = _run(
            ["verify", "-n", NAMESPACE, "-I", principal, *options], signature, message, line
        )
        if not done.returncode:
            return Answer(principal)
    said = done.stderr.decode(errors="replace").strip().partition("\n")[0].rstrip()
    return Answer(None, text.line(said.removeprefix("signers:1: "), 200) or "it names nobody")


def _run(
    arguments: list[str], signature: Signature, message: bytes, line: str = ""
) -> subprocess.CompletedProcess[bytes]:
    command = [program(), "-Y", *arguments, "-s", "signature"]
    # So that a date with no zone means the same on every machine.
    variables = {**environment().variables, "TZ": "UTC0"}
    with tempfile.TemporaryDirectory(prefix="mnema-ssh-") as folder:
        files.write(os.path.join(folder, "signature"), signature.to_file(), sync=False)
        files.write(os.path.join(folder, "signers"), f"{line}\n".encode(), sync=False)
        try:
            return subprocess.run(
                command,
                cwd=folder,
                env=variables,
                input=message,
                capture_output=True,
                timeout=CHECK_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise errors.ToolError(f"{PROGRAM} did not answer in {CHECK_SECONDS} s") from None
