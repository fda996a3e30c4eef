"""The evidence from outside a record that `mnema verify` can weigh: timestamps and accounts."""

import os
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from mnema.record.entry import Finding
from mnema.record.verify import Verification
from mnema.sdk import MnemaError, Project, checks, errors
from mnema.sdk.checkpoints import signed_tree
from mnema.sdk.operations import operation
from mnema_features.hosts.origin import install_command


@frozen
class Evidence:
    """What the verifier brings, or asks to have consulted."""

    tsa_roots: str | None = None
    allowed_signers: str | None = None
    against_github: bool = False
    against_sigstore: bool = False
    sigstore_root: str | None = None


@frozen
class WitnessedDate:
    """A time by which `events` of a tree's events existed, the `witness` to it, and its stamp."""

    at: str
    events: int
    witness: str
    file: str


def timestamps(
    verified: Verification, tsa_roots: str | None, is_asked: bool
) -> tuple[list[WitnessedDate], list[Finding]]:
    """The dates that a tree's stamps show, oldest first, and notes on the stamps that show none.

    Without the witness package there are neither, and it is an error if they were asked for.
    """
    folder = verified.folder
    in_tails = any("witness" in inside for inside in folder.tails.values())
    if not (is_asked or in_tails or os.path.isdir(os.path.join(folder.path, "witness"))):
        return [], []
    try:
        witnessed = _from_witness_package("witnessed")
    except errors.ToolError as error:
        if is_asked:
            raise
        return [], [Finding("stamp-unchecked", f"its stamps were not checked: {error}")]
    dates, unused = witnessed(signed_tree(folder.path, verified), tsa_roots)
    notes = [
        Finding(f"stamp-{each.state}", f"{each.state}: {each.why}", each.file) for each in unused
    ]
    return [WitnessedDate(*date) for date in dates], notes


def signers(project: Project, paths: list[str], evidence: Evidence) -> Iterator[checks.Finding]:
    """What the outside sources that were asked for say of who signed the trees at `paths`."""
    if evidence.allowed_signers is not None and project.exists:
        yield from operation("allowed-signers")(project, evidence.allowed_signers)
    if evidence.against_github and project.exists:
        yield from operation("against-github")(project)
    if evidence.against_sigstore or evidence.sigstore_root:
        against_sigstore = _from_witness_package("against-sigstore")
        for path in paths:
            yield from against_sigstore(signed_tree(path), evidence.sigstore_root)


def _from_witness_package(name: str) -> Any:
    try:
        return operation(name)
    except MnemaError:
        advice = install_command("witness")
        raise errors.ToolError(f"the witness package is not installed; {advice}") from None
