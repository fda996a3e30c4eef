"""Finds the notes, decisions and skills that a prompt, a write or a command brings back."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from mnema.sdk import Item, Project, Tree, matching, paths, rels, temp_fts, visibility, words
from mnema_features.recall import AT, BEFORE

if TYPE_CHECKING:
    from mnema.sdk import shell

MAX_CANDIDATES = 200
# Of a long prompt, such as a pasted log, only the two ends are the person's own words.
MAX_END_CHARS = 4000
MAX_TERMS = 48
MIN_RARE_WORDS = 3
# What was learnt from mistakes comes before plain notes.
PRECEDENCE = {"skill": 0, "correction": 1}


class Reason(NamedTuple):
    """Why an item comes back: the sort of match, and what matched."""

    kind: Literal["cue", "path", "command", "rare words"]
    matched: str

    def __str__(self) -> str:
        form = {"cue": '{} "{}"', "rare words": "{}: {}"}.get(self.kind, "{} {}")
        return form.format(self.kind, self.matched)


class Candidate(NamedTuple):
    """An item that matched, before it is known whether it may be shown."""

    id: str
    scope: str
    reason: Reason


class Hit(NamedTuple):
    """An item that comes back."""

    item: Item
    reasons: list[Reason]
    score: float = 1


class Recall:
    """Recall over a project's trees. Each method returns its hits best first.

    `overrides` says by id whether an item is served, to try a change before it is made.
    """

    def __init__(
        self, project: Project, overrides: Mapping[str, bool] | None = None, raw: bool = False
    ) -> None:
        self.project, self.overrides, self.raw = project, overrides or {}, raw

    def prompt(self, prompt: str) -> list[Hit]:
        """What a prompt brings back, by a cue or by several rare words."""
        if len(prompt) > 2 * MAX_END_CHARS:
            prompt = f"{prompt[:MAX_END_CHARS]}\n{prompt[-MAX_END_CHARS:]}"
        terms = words.terms(prompt)
        if not terms:
            return []
        with temp_fts.TempFts() as fts:
            spellings = [words.sequence(prompt), words.sequence(prompt, humps=True)]
            stemmed, trees = " | ".join(fts.phrases(spellings)), self.project.trees()
            found = [
                Candidate(id, tree.scope, Reason("cue", cue))
                for tree in trees
                for id, cue in matching.cued(tree, stemmed, MAX_CANDIDATES)
            ]
            for tree in trees:
                found += _sharing_rare_words(tree, _telling(terms), fts)
            hits = self._hits(found)
            if len(hits) > 1:
                scores = fts.scores(list(map(_scored_text, hits)), terms[:MAX_CANDIDATES])
                hits = [hit._replace(score=score) for hit, score in zip(hits, scores, strict=True)]
        return _ordered(hits)

    def writing(self, written: Collection[str]) -> list[Hit]:
        """What writing to some paths brings back. They count from the project's root."""
        found = [
            Candidate(link.subject, link.scope, Reason("path", link.target))
            for path in map(paths.split, map(paths.nfc, written))
            for tree in self.project.trees("public", "private")
            for link in tree.links_over([AT], path, MAX_CANDIDATES)
            if paths.covers(paths.split(link.target), path)
        ]
        return _ordered(self._hits(found))

    def running(self, runs: Collection["shell.Run"]) -> list[Hit]:
        """What the programs that a command line runs bring back."""
        from mnema.sdk import shell

        found = [
            Candidate(link.subject, link.scope, Reason("command", link.target))
            for tree in self.project.trees()
            for link in tree.links(rel=BEFORE)
            if any(shell.matches(link.target, run) for run in runs)
        ]
        return _ordered(self._hits(found))

    def _hits(self, found: Iterable[Candidate]) -> list[Hit]:
        hits: dict[str, Hit] = {}
        for id, scope, reason in found:
            item = visibility.current(self.project, self.project.item(id, scope))
            if item and self.overrides.get(item.id, visibility.recalled(item, self.raw)):
                hit = hits.setdefault(item.id, Hit(item, []))
                if reason not in hit.reasons:
                    hit.reasons.append(reason)
        return list(hits.values())


def _telling(terms: list[str]) -> list[str]:
    """A prompt's terms without the everyday ones; of very many, the first and the last."""
    terms = [term for term in terms if len(term) > 1 and term not in words.EVERYDAY]
    half = MAX_TERMS // 2
    return terms if len(terms) <= MAX_TERMS else terms[:half] + terms[-half:]


def _sharing_rare_words(tree: Tree, terms: list[str], fts: temp_fts.TempFts) -> Iterator[Candidate]:
    """The items that share several rare words with a prompt, one of them from a cue if any."""
    if len(terms) < MIN_RARE_WORDS:
        return
    # Counting every item would take long, and past this many the cap decides anyway.
    rare = min(matching.MAX_RARE, max(5, tree.count(limit=2500) // 25))
    shared = matching.sharing(tree, terms, rare)
    rows = [row for row in shared if len(shared[row]) >= MIN_RARE_WORDS]
    for row, item in matching.items(tree, rows).items():
        cues = [link.target for link in tree.links(subject=item.id, rel=rels.RECALL)]
        stems, cue_stems = fts.stem_sets([shared[row], words.terms(" ".join(cues))])
        # Long texts share a few words by chance.
        needed = MIN_RARE_WORDS + min(len(terms), len(item.body) // 8) // 12
        if len(stems) >= needed and (not cues or stems & cue_stems):
            yield Candidate(item.id, tree.scope, Reason("rare words", ", ".join(shared[row])))


def _scored_text(hit: Hit) -> tuple[str, str, str]:
    cues = " ".join(reason.matched for reason in hit.reasons if reason.kind == "cue")
    return cues, hit.item.title, hit.item.body[:MAX_END_CHARS]


def _ordered(hits: list[Hit]) -> list[Hit]:
    # A global original says the same as its promoted copy.
    public = {hit.item.text for hit in hits if hit.item.scope == "public"}
    kept = [hit for hit in hits if hit.item.scope != "global" or hit.item.text not in public]
    kept.sort(key=lambda hit: (hit.item.at, hit.item.id), reverse=True)
    return sorted(kept, key=lambda hit: (PRECEDENCE.get(hit.item.kind, 2), -hit.score))
