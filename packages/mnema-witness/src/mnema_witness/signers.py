"""`mnema witness sigstore` and `mnema verify --against-sigstore`: who vouched for the record."""

import hashlib
from collections.abc import Iterator

from mnema.sdk import MnemaError, Project, files, text
from mnema.sdk.checkpoints import SignedTree
from mnema.sdk.checks import Finding
from mnema_witness import sigstore_bundles, stamp_files, trees
from mnema_witness.coverage import Coverage
from mnema_witness.stamp_files import SIGSTORE
from mnema_witness.trees import Stamped


def sign(project: Project, *, with_global: bool, again: bool, ts_names: bool) -> Stamped:
    """Sign, through Sigstore, the checkpoints that no bundle vouches for yet."""
    sigstore_bundles.require_library()
    result = Stamped()
    wanted = [
        (writer, checkpoint)
        for writer in trees.writers(project, with_global, ts_names)
        for checkpoint in trees.unstamped(writer, SIGSTORE, None if again else lambda *_: True)
    ]
    if wanted:
        bundles = sigstore_bundles.sign([checkpoint.message for _, checkpoint in wanted])
        for (writer, checkpoint), bundle in zip(wanted, bundles, strict=True):
            result.files.append(writer.store(checkpoint, {SIGSTORE: bundle}))
    return result


def against_sigstore(tree: SignedTree, trusted_root: str | None = None) -> Iterator[Finding]:
    """Who signed a tree's bundles. No finding is a failure."""
    sigstore_bundles.verifier(trusted_root)
    coverage: dict[str, Coverage] = {}
    found = list(stamp_files.stamps(tree, SIGSTORE))
    for stamp in found:
        try:
            if not stamp.checkpoint:
                raise MnemaError("its checkpoint is not in this record")
            signer = sigstore_bundles.signer_of(
                stamp.checkpoint.message, stamp.read(), trusted_root
            )
        except MnemaError as error:
            message = f"{files.relative(stamp.path)} is void: {error}"
            yield Finding("warn", message, code="sigstore-void", about="sigstore")
            continue
        coverage[signer] = coverage.get(signer) or Coverage(tree)
        coverage[signer].add(stamp.checkpoint)
    total = text.count(sum(map(len, tree.entries.values())), "event")
    for signer, covered in coverage.items():
        message = f"{signer} signed for {covered.events:,} of {total} through Sigstore"
        if identities := _claimants(tree, signer):
            claimed = f"{message}, and is claimed by {', '.join(identities)}"
            yield Finding("ok", claimed, code="sigstore-signer", about="sigstore")
        else:
            unclaimed = f"{message}, but no identity in the record claims that name"
            fix = "if it is yours, run `mnema key sigstore`"
            yield Finding("warn", unclaimed, fix, "sigstore-stranger", "sigstore")
    if not found:
        message = f"{files.relative(tree.path)} holds no Sigstore bundle"
        yield Finding("warn", message, "run `mnema witness sigstore`", "sigstore-none", "sigstore")


def _claimants(tree: SignedTree, signer: str) -> list[str]:
    """The identities that ran `mnema key sigstore` for a workflow or an e-mail address."""
    hashed = "sha256:" + hashlib.sha256(signer.strip().lower().encode()).hexdigest()
    wanted = [{"service": "sigstore", "account": account} for account in (signer, hashed)]
    entries = (entry for own in tree.entries.values() for entry in own if entry.covered)
    linked = (entry for entry in entries if entry.kind == "account.linked")
    return sorted({entry.who for entry in linked if entry.payload in wanted})
