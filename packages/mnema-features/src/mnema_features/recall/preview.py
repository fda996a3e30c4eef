"""`mnema recall`: what a prompt would bring back, and why."""

from typing import NamedTuple

from mnema.sdk import Project
from mnema_features.recall import showing
from mnema_features.recall.engine import MOST, Recall


class Recalled(NamedTuple):
    """`score` is its BM25 as a share of the best one's."""

    id: str
    kind: str
    scope: str
    text: str
    sent: str
    reasons: list[str]
    score: float


class Preview(NamedTuple):
    results: list[Recalled]
    omitted: int


def preview(project: Project, prompt: str, raw: bool = False) -> Preview:
    hits = Recall(project.require(), raw=raw).prompt(prompt)
    best = max((hit.score for hit in hits), default=0) or 1
    shown = zip(hits, showing.snippets(hits[:MOST], None), strict=False)
    return Preview(
        [
            Recalled(
                item.id,
                item.kind,
                item.scope,
                item.text,
                snippet.text,
                reasons,
                round(score / best, 3),
            )
            for (item, reasons, score), snippet in shown
        ],
        len(hits[MOST:]),
    )
