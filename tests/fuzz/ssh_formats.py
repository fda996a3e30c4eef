"""The fuzz target for allowed-signers files, GitHub's lists of keys, and recorded ties."""

import contextlib

from forge import ANA
from mnema.errors import MnemaError
from mnema_features.accounts import allowed_signers, github_keys, ties
from mnema_features.accounts.openssh import PublicKey, Signature

KEY = PublicKey.of_mnema_key(ANA.public)


def ssh(data):
    """Each parser refuses with its own error, and what it takes reads the same once written."""
    with contextlib.suppress(MnemaError):
        for line in allowed_signers.parse(data, "file").lines:
            again = allowed_signers.parse(f"# A line\n {line}".encode(), "file").lines
            assert [one[1:] for one in again] == [line[1:]]
            assert line.other_namespaces != "mnema"
    with contextlib.suppress(ValueError):
        keys = github_keys.parse(data)
        assert github_keys.parse("\n".join(map(str, keys)).encode()) == keys
    with contextlib.suppress(ValueError):
        _, signature = ties.from_account(f"SHA256:x {data.hex()}")
        assert Signature.of_file(signature.to_file()) == signature


def seeds():
    signers = (
        f'# Ours\r\na@b.example,!c {KEY} note\n"A B" cert-authority,namespaces="git,a b" {KEY}\n'
    )
    signature = b"SSHSIG\0\0\0\1" + len(KEY.blob).to_bytes(4) + KEY.blob
    return [signers.encode(), signers.encode("utf-16"), f"{KEY}\n{KEY}\n".encode(), signature]
