"""Recording that an identity has a GitHub account, a Sigstore identity or an SSH key."""

import hashlib
import os
import re
from collections.abc import Iterator

from attrs import field, frozen

from mnema.sdk import Actor, MnemaError, Project, Transaction, content, places, text
from mnema.sdk.results import WriteResult
from mnema_features.accounts import (
    SIGNERS_FILE,
    allowed_signers,
    github_keys,
    signing,
    ssh_keygen,
    ties,
)
from mnema_features.accounts.listed import Directory, Listed
from mnema_features.accounts.openssh import NAMESPACE, PublicKey
from mnema_features.keys import linked
from mnema_features.keys.members import COMMIT_NOTE

WORKFLOW = r"https://[^\s/@]+/\S+"
ADDRESS = r"[^\s@<>:/]+@[^\s@<>:/]+"
DIGEST = r"sha256:[0-9a-f]{64}"


@frozen
class Linked(WriteResult):
    """A link to an `account`. `public_key` is the key to upload or to list, in OpenSSH's form."""

    account: str = field(kw_only=True)
    public_key: str | None = field(default=None, kw_only=True)


def link_github(project: Project, actor: Actor, typed: str) -> Linked:
    """Name this identity's GitHub account, in place of any earlier one. Nothing is fetched."""
    name = content("account's name", typed).removeprefix("@")
    if not re.fullmatch(github_keys.ACCOUNT, name):
        raise MnemaError(
            f"{text.line(name, 60)!r} is not a GitHub account's name; give the NAME in "
            "github.com/NAME, which has at most 39 letters, digits and dashes"
        )
    with Transaction(project.require(), actor) as transaction:
        who, key = transaction.who("public"), PublicKey.of_mnema_key(transaction.signer.public)
        is_new = linked.github_names(project.tree("public")).get(who, "").lower() != name.lower()
        if is_new:
            _add(transaction, linked.GITHUB, name)
    notes = [
        "For `mnema verify --against-github` to confirm it, run `mnema key ssh KEYFILE` with a key "
        "that you push with.",
        "Or upload this machine's mnema key as an authentication key, which lets it push as you:",
        str(key),
        *([COMMIT_NOTE] if is_new else []),
    ]
    summary = f"{who[:17]} {'now' if is_new else 'already'} names the GitHub account {name}."
    return Linked(who, summary, is_new, notes=notes, account=name, public_key=str(key))


def link_sigstore(project: Project, actor: Actor, typed: str) -> Linked:
    """Add a workflow, or the digest of an e-mail address, to this identity's Sigstore accounts."""
    account = sigstore_account(content("identity", typed))
    with Transaction(project.require(), actor) as transaction:
        who = transaction.who("public")
        is_new = account not in linked.sigstore_accounts(project.tree("public")).get(who, ())
        if is_new:
            _add(transaction, linked.SIGSTORE, account)
    notes = [COMMIT_NOTE] if is_new else []
    if re.fullmatch(DIGEST, account):
        notes.insert(0, "The record holds a digest of the address, which confirms a right guess.")
    summary = f"{who[:17]} {'now' if is_new else 'already'} names the Sigstore identity {account}."
    return Linked(who, summary, is_new, notes=notes, account=account)


def sigstore_account(identity: str) -> str:
    """A Sigstore identity as the record holds it."""
    if re.fullmatch(f"{WORKFLOW}|{DIGEST}", identity):
        return identity
    if re.fullmatch(ADDRESS, identity):
        return f"sha256:{hashlib.sha256(identity.lower().encode()).hexdigest()}"
    raise MnemaError(
        "that is not a Sigstore identity; give a bare e-mail address, or a workflow's address "
        "such as https://github.com/OWNER/REPO/.github/workflows/FILE@refs/heads/main"
    )


def tie_ssh(project: Project, actor: Actor, keyfile: str | None = None) -> Linked:
    """Tie this machine's key to an SSH key: the one in `keyfile`, or else git's signing key."""
    # Signing may wait for a passphrase or a touch, so it is done with the writers' lock let go.
    with Transaction(project.require(), actor) as transaction:
        project.expect("public")
        who, key = transaction.who("public"), transaction.signer.fingerprint
    claim = ties.claim(who, key)
    signature = signing.sign(project, claim, keyfile)
    if not (fingerprint := ssh_keygen.signer_of(signature, claim)):
        raise MnemaError(
            f"the signature does not verify in the namespace {NAMESPACE}, so nothing was "
            f"written; {signing.NAME_A_KEY}"
        )
    with Transaction(project, actor) as transaction:
        if (transaction.who("public"), transaction.signer.fingerprint) != (who, key):
            raise MnemaError("this machine's key or identity has just changed; run this again")
        own = ties.recorded(project.tree("public")).get(key, [])
        is_new = not any(tie.signature.key == signature.key and tie.is_genuine() for tie in own)
        if is_new:
            _add(transaction, linked.SSH, ties.to_account(fingerprint, signature))
    notes = [*([COMMIT_NOTE] if is_new else []), *_next_steps(project, key, signature.key)]
    summary = (
        f"Key {key[:12]} is {'now' if is_new else 'already'} tied to the SSH key {fingerprint}."
    )
    return Linked(
        who, summary, is_new, notes=notes, account=fingerprint, public_key=str(signature.key)
    )


def _add(transaction: Transaction, service: str, account: str) -> None:
    payload = {"service": service, "account": account}
    transaction.add("public", linked.KIND, transaction.who("public"), payload)


def _next_steps(project: Project, key: str, public: PublicKey) -> Iterator[str]:
    """Whether the project's own file lists a key that was just tied, or else how it would."""
    name = f"{places.FOLDER}/{SIGNERS_FILE}"
    if public.is_certificate:
        yield "The record holds the certificate, with its names. The tie ends when that expires."
    if os.path.isfile(path := os.path.join(project.root, name)):
        try:
            signers = allowed_signers.read(path)
        except MnemaError as error:
            yield f"Whether you are listed is not known: {error}."
            return
        found = Directory(project.tree("public"), signers).look_up(key, text.timestamp())
        if isinstance(found, Listed):
            yield f"{name} lists you as {found.principal}."
            return
        if not found.is_absent:
            yield f"You are not listed yet: {found.reason}; {found.fix}."
            return
    if not public.is_certificate:
        principal = signing.git_setting(project, "user.email") if project.git else None
        yield f"To be listed, have this line added to {name}:"
        yield f'{text.line(principal or "NAME")} namespaces="git,{NAMESPACE}" {public}'
