"""The outside accounts and SSH keys that identities have linked. Nothing here checks a claim."""

from collections.abc import Mapping
from typing import Any

from mnema.sdk import Entry, Tree, text

KIND = "account.linked"
NAME, GITHUB, SIGSTORE, SSH = "name", "github", "sigstore", "ssh"


def events(tree: Tree, service: str) -> list[Entry]:
    """The signed events in which an identity links itself to a service, oldest first."""
    return [
        entry
        for entry in tree.events.identities()
        if entry.kind == KIND and (entry.payload["service"], entry.subject) == (service, entry.who)
    ]


def github_names(tree: Tree) -> dict[str, str]:
    """Each identity's GitHub account. The latest that it linked counts."""
    return {entry.who: entry.payload["account"] for entry in events(tree, GITHUB)}


def sigstore_accounts(tree: Tree) -> dict[str, list[str]]:
    """Each identity's workflow addresses and digests of e-mail addresses."""
    return _grouped([(entry.who, entry.payload["account"]) for entry in events(tree, SIGSTORE)])


def ssh_fingerprints(tree: Tree) -> dict[str, list[str]]:
    """The SSH keys that each mnema key says it is tied to."""
    return _grouped([(entry.signer, _fingerprint(entry.payload)) for entry in events(tree, SSH)])


def in_words(payload: Mapping[str, Any]) -> str:
    """What an `account.linked` event does, for a line of a timeline."""
    service, account = payload["service"], text.line(payload["account"], 200)
    if service == SSH:
        return f"tied this key to the SSH key {_fingerprint(payload)}"
    said = {
        NAME: "took the name",
        GITHUB: "linked the GitHub account",
        SIGSTORE: "linked the Sigstore identity",
    }
    return f"{said.get(service) or f'linked the {text.line(service, 40)} account'} {account}"


def _fingerprint(payload: Mapping[str, Any]) -> str:
    return text.line(payload["account"].partition(" ")[0], 60)


def _grouped(pairs: list[tuple[str, str]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for owner, account in dict.fromkeys(pairs):
        found.setdefault(owner, []).append(account)
    return found
