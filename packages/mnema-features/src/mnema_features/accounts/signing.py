"""Signs with the person's SSH key, which is found as git finds the one for their commits."""

import os
import shlex
import subprocess
import sys
import tempfile

from mnema.sdk import MnemaError, Project, environment, files, git, text
from mnema_features.accounts import ssh_keygen
from mnema_features.accounts.openssh import NAMESPACE, Signature

# Long enough to type a passphrase or to touch a security key.
SIGN_SECONDS = 180
NAME_A_KEY = "name your SSH key's file, as in `mnema key ssh ~/.ssh/id_ed25519`"


def sign(project: Project, message: bytes, keyfile: str | None) -> Signature:
    """Sign with a key's file, or else with git's key and program. The result is not checked."""
    # git runs its signing program at the top of the checkout.
    cwd = project.git.top if project.git else project.root
    program = None if keyfile else git_setting(project, "gpg.ssh.program", "--type=path")
    with tempfile.TemporaryDirectory(prefix="mnema-ssh-") as folder:
        key = os.path.abspath(keyfile) if keyfile else _git_key_file(project, cwd, folder)
        if not os.path.isfile(key):
            raise MnemaError(f"{key} is not a file; {NAME_A_KEY}")
        files.write(claim := os.path.join(folder, "claim"), message, sync=False)
        _run(
            [program or ssh_keygen.program(), "-Y", "sign", "-n", NAMESPACE, "-f", key, claim], cwd
        )
        try:
            return Signature.of_file(files.read(f"{claim}.sig") or b"")
        except ValueError:
            name = program or ssh_keygen.PROGRAM
            raise MnemaError(f"{name} wrote no SSH signature; {NAME_A_KEY}") from None


def git_setting(project: Project, name: str, *options: str) -> str | None:
    """One of git's settings for a project. None if it is not set."""
    try:
        return os.fsdecode(git.run(project.root, "config", *options, "--get", name)).strip() or None
    except git.GitError as error:
        if error.status == 1:
            return None
        raise


def _git_key_file(project: Project, cwd: str, scratch: str) -> str:
    """The file of git's key. A public key that git is given as text is saved in `scratch`."""
    if git_setting(project, "gpg.format") != "ssh":
        raise MnemaError(f"git does not sign with SSH here (gpg.format is not ssh); {NAME_A_KEY}")
    key = git_setting(project, "user.signingkey", "--type=path")
    if not key and (command := git_setting(project, "gpg.ssh.defaultKeyCommand")):
        key = "key::" + _first_line_of(command, cwd).removeprefix("key::")
    if not key:
        raise MnemaError(f"git's user.signingkey is not set; set it, or {NAME_A_KEY}")
    if not key.startswith(("key::", "ssh-")):
        return os.path.join(cwd, key)
    file = os.path.join(scratch, "key.pub")
    files.write(file, os.fsencode(key.removeprefix("key::") + "\n"), mode=0o600, sync=False)
    return file


def _first_line_of(command: str, cwd: str) -> str:
    try:
        return _run(shlex.split(command), cwd).partition("\n")[0].strip()
    except ValueError as error:
        raise MnemaError(f"cannot read gpg.ssh.defaultKeyCommand: {error}; mend it") from None


def _run(command: list[str], cwd: str) -> str:
    """What a program prints. At a terminal it may ask for a passphrase, or for a touch."""
    at_terminal = sys.stderr.isatty()
    name, way_out = os.path.basename(command[0]), "unlock the key at a terminal, or in ssh-agent"
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env=environment().variables,
            stdin=None if at_terminal else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=None if at_terminal else subprocess.PIPE,
            timeout=SIGN_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise MnemaError(f"{name} did not answer in {SIGN_SECONDS} s; {way_out}") from None
    except OSError as error:
        raise MnemaError(
            f"cannot run {command[0]}: {error.strerror}; mend git's setting, or {NAME_A_KEY}"
        ) from None
    if done.returncode:
        said = text.line(os.fsdecode(done.stderr or b"").replace("\r", ""), 300)
        raise MnemaError(f"{name} failed{said and f' ({said})'}; {way_out}")
    return os.fsdecode(done.stdout)
