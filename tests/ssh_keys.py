"""Real SSH keys in a temporary folder, and the lines that list them."""

import subprocess
from pathlib import Path
from typing import NamedTuple

SIGNERS = ".mnema/allowed_signers"


def keygen(*args, **options):
    command = ["ssh-keygen", *map(str, args)]
    return subprocess.run(command, check=True, capture_output=True, **options).stdout.decode()


class SshKey(NamedTuple):
    path: Path

    @classmethod
    def create(cls, path, type="ed25519", passphrase=""):
        keygen("-q", "-t", type, "-N", passphrase, "-C", "a comment", "-f", path)
        return cls(path)

    @property
    def public(self):
        return " ".join(Path(f"{self.path}.pub").read_text().split()[:2])

    @property
    def fingerprint(self):
        return keygen("-l", "-f", f"{self.path}.pub").split()[1]

    def line(self, options=""):
        """A line of an allowed-signers file, for the address that the key's file is named for."""
        return (
            " ".join(filter(None, (f"{self.path.name}@example.com", options, self.public))) + "\n"
        )


def tied(clone, name):
    """A new SSH key, to which the clone's person has tied their mnema key."""
    key = SshKey.create(clone.person.home / name)
    clone.mnema("key", "ssh", key.path)
    return key
