"""The doctor's word on pruned tails, which it does not count as lost."""

from collections.abc import Iterator

from mnema.sdk import Project, queries, text
from mnema.sdk.checks import Finding
from mnema_features.integrity import lost
from mnema_features.integrity.growth import Pruning
from mnema_features.integrity.reissue import PRUNED, REISSUED


def pruned_tails(project: Project) -> Iterator[Finding]:
    """Say how many public tails were pruned, and who pruned the last."""
    for tree in project.trees("public") if project.exists else ():
        present = queries.tail_ends(tree)
        marks = [
            mark
            for mark in tree.events.find(kind=PRUNED)
            if mark.payload["tail"] not in present
            and not mark.payload["reason"].startswith(REISSUED)
        ]
        lost_since = {tail.id for tail in lost.find(project)} if marks else set()
        if marks := [mark for mark in marks if mark.payload["tail"] not in lost_since]:
            tails = text.count(len({mark.payload["tail"] for mark in marks}), "tail")
            message = f"{tails} left the record; the last was {Pruning(marks[-1], [])}"
            yield Finding("ok", message, code="pruned", about="record")
