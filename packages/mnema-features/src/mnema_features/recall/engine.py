"""The one recall: which notes, pages, decisions and skills a moment brings back, best first."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from mnema.sdk import Item, Project, matching, paths, rels, temp_fts, visibility, words
from mnema_features.recall import AT, BEFORE

if TYPE_CHECKING:
    from mnema.sdk import shell


MOST = 6
CANDIDATES = 200
# Of a pasted log, only the ends are the person's own words.
ENDS = 4000
MOST_TERMS = 48
SEVERAL = 3
# What was learnt from mistakes comes before plain notes.
PRECEDENCE = {"skill": 0, "correction": 1}


class Hit(NamedTuple):
    item: Item
    reasons: list[str]
    score: float = 1


class Recall:
    """`supposing` says of some items whether they are served, to try a change before it is made."""

    def __init__(
        self, project: Project, overrides: Mapping[str, bool] | None = None, raw: bool = False
    ) -> None:
        self.project, self.overrides, self.raw = project, overrides or {}, raw

    def prompt(self, prompt: str) -> list[Hit]:
        if len(prompt) > 2 * ENDS:
            prompt = f"{prompt[:ENDS]}\n{prompt[-ENDS:]}"
        terms = words.terms(prompt)
        if not terms:
            return []
        with temp_fts.TempFts() as fts:
            stemmed = " | ".join(
                fts.phrases([words.sequence(prompt, humps) for humps in (False, True)])
            )
            found = [
                (subject, tree.scope, f'cue "{cue}"')
                for tree in self.project.trees()
                for subject, cue in matching.cued(tree, stemmed, CANDIDATES)
            ]
            hits = self._hits([*found, *self._close(terms)])
            if len(hits) > 1:
                texts = [(self._cues(hit), hit.item.title, hit.item.body[:ENDS]) for hit in hits]
                scores = fts.scores(texts, terms[:CANDIDATES])
                hits = [hit._replace(score=score) for hit, score in zip(hits, scores, strict=True)]
        return _ordered(hits)

    def writing(self, written: Collection[str]) -> list[Hit]:
        """`written` are paths from the root."""
        found = []
        for path in map(paths.split, map(paths.nfc, written)):
            for tree in self.project.trees("public", "private"):
                links = tree.links_over([AT], path, CANDIDATES)
                covering = [e for e in links if paths.covers(paths.split(e.target), path)]
                found += [(e.subject, e.scope, f"path {e.target}") for e in covering]
        return _ordered(self._hits(found))

    def running(self, runs: Collection["shell.Run"]) -> list[Hit]:
        from mnema.sdk import shell

        links = [e for tree in self.project.trees() for e in tree.links(rel=BEFORE)]
        fitting = [e for e in links if any(shell.matches(e.target, run) for run in runs)]
        return _ordered(self._hits([(e.subject, e.scope, f"command {e.target}") for e in fitting]))

    def _close(self, terms: list[str]) -> Iterator[tuple[str, str, str]]:
        """Items that share several rare words with the prompt, one of them from a cue if any."""
        terms = [each for each in terms if len(each) > 1 and each not in words.EVERYDAY]
        terms = (
            terms
            if len(terms) <= MOST_TERMS
            else terms[: MOST_TERMS // 2] + terms[-MOST_TERMS // 2 :]
        )
        for tree in self.project.trees() if len(terms) >= SEVERAL else ():
            # Counting every item would take long, and past this many the cap decides anyway.
            size = tree.count(limit=2500)
            rare = min(matching.MAX_RARE, max(5, size // 25))
            rows = matching.sharing(tree, terms, rare)
            enough = [row for row in rows if len(rows[row]) >= SEVERAL]
            for row, item in matching.items(tree, enough).items():
                # Long texts share a few words by chance.
                needed = SEVERAL + min(len(terms), len(item.body) // 8) // 12
                distinct = {term[:5] for term in rows[row]}
                cues = [e.target for e in tree.links(subject=item.id, rel=rels.RECALL)]
                cued = {word[:5] for cue in cues for word in words.terms(cue)}
                if len(distinct) >= needed and (not cues or distinct & cued):
                    yield item.id, tree.scope, f"rare words: {', '.join(rows[row])}"

    def _hits(self, found: list[tuple[str, str, str]]) -> list[Hit]:
        hits: dict[str, Hit] = {}
        for subject, scope, reason in found:
            item = visibility.current(self.project, self.project.item(subject, scope))
            if item and self.overrides.get(item.id, visibility.recalled(item, self.raw)):
                reasons = hits.setdefault(item.id, Hit(item, [])).reasons
                reasons += [reason] * (reason not in reasons)
        return list(hits.values())

    def _cues(self, hit: Hit) -> str:
        return " ".join(each[5:-1] for each in hit.reasons if each.startswith("cue"))


def _ordered(hits: list[Hit]) -> list[Hit]:
    newest = sorted(hits, key=lambda hit: (hit.item.at, hit.item.id), reverse=True)
    # A global original says the same as its promoted copy.
    shared = {hit.item.text for hit in hits if hit.item.scope == "public"}
    newest = [e for e in newest if e.item.scope != "global" or e.item.text not in shared]
    return sorted(newest, key=lambda hit: (PRECEDENCE.get(hit.item.kind, 2), -hit.score))
