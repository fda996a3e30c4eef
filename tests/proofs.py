"""Proofs of forged records."""

import json

from mnema.sdk import Actor, Project, installed_plugins
from mnema_features.proof import proving


def proved(record, id):
    """The report on a decision's proof. The record's folder must be called `.mnema`."""
    with Project(str(record.path.parent), installed_plugins()) as project:
        return proving.prove(project, Actor(), id, None, private=False)


def proof_of(record, id):
    return proved(record, id).content.encode()


def stored_tail(tail):
    """All that is signed of a forged tail, as a proof would spell it."""
    lines, ranges = tail.segment.read_text(encoding="utf-8").splitlines(), []
    for checkpoint in tail.checkpoints.read_text().splitlines():
        span = json.loads(checkpoint)
        entries = lines[span["fromSeq"] : span["toSeq"] + 1]
        ranges.append({"checkpoint": checkpoint, "entries": entries})
    return {"tail": tail.id, "tailproof": tail.proof.read_text().strip(), "ranges": ranges}
