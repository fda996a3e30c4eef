"""Finds what a prompt brings back: by name, by a cue, by its words and by its meaning."""

from collections.abc import Callable, Iterator
from math import exp

from mnema.sdk import Item, Project, matching, rels, temp_fts, visibility, words
from mnema_features.recall import MAX_RECALLED, lexical, request
from mnema_features.recall.closeness import closeness
from mnema_features.recall.hits import Hit
from mnema_features.recall.odds import Evidence, Odds

MAX_CUED, MAX_CLOSE, MAX_EMBEDDED = 40, 24, 8
# Of what has no cue or name in the prompt, only the best few come back.
MAX_UNASKED = 3


class PromptMatcher:
    """One prompt against a project. `served` gives what may be shown in a matching item's place."""

    def __init__(
        self, project: Project, prompt: str, served: Callable[[Item | None], list[Item]]
    ) -> None:
        self.project, self.prompt, self.served = project, request.clipped(prompt), served
        self.sentences = request.sentences(self.prompt)
        self.trees = project.trees() + project.inherited()
        self.size = lexical.record_size(self.trees)
        self.found: dict[Item, Evidence] = {}
        # The ids that matched so far, also those of notes that have been replaced.
        self.matched: set[str] = set()

    def hits(self, by_meaning: bool, is_loaded: Callable[[Item], bool]) -> list[Hit]:
        """All that comes back, in no order. What `is_loaded` comes only if its label is named."""
        if not (self.sentences and self.size):
            return []
        said = words.sequence(self.prompt)
        with temp_fts.TempFts() as fts:
            self._find_cued(said, fts)
            search = lexical.WordSearch(self.trees, self.sentences, self.size, fts)
        odds = Odds(self.size, len(self.sentences), self._find_close() if by_meaning else None)
        for item, match in search.matches(odds.least_bm25(), [*self.matched]):
            for evidence in self._evidence(item):
                evidence.words = max(evidence.words, match)
                evidence.asked_for += [f"code {one}" for one in match.words if one in search.codes]
        self.found = {item: own for item, own in self.found.items() if not is_loaded(item)}
        hits = {hit.item: hit for hit in (*self._weighed(odds), *self._labelled())}
        return list(hits.values())

    def _evidence(self, item: Item | None) -> list[Evidence]:
        """Where to note what was found of an item: with each that is served in its place."""
        shown = self.served(item)
        if item and shown:
            self.matched.update(one.id for one in (item, *shown))
        return [self.found.setdefault(one, Evidence()) for one in shown]

    def _find_cued(self, said: list[str], fts: temp_fts.TempFts) -> None:
        stemmed = " | ".join(fts.phrases([said, words.sequence(self.prompt, humps=True)]))
        for tree in self.trees:
            for id, cue in matching.cued(tree, stemmed, MAX_CUED):
                for evidence in self._evidence(tree.item(id) or self.project.item(id)):
                    evidence.asked_for.append(f'cue "{cue}"')
            for item in matching.titled(tree, said, MAX_CUED):
                for evidence in self._evidence(item) if words.terms(item.title) else ():
                    evidence.asked_for.append("its title")

    def _find_close(self) -> float | None:
        """Add closeness in meaning, if a plugin knows it. Returns what any other item gets."""
        close = closeness(self.project, request.ends(self.sentences, MAX_EMBEDDED))
        if close is None:
            return None
        ranked = sorted(close, key=lambda id: (-close[id], id))
        for id in ranked[:MAX_CLOSE]:
            for evidence in self._evidence(self.project.item(id)):
                evidence.closeness = max(close[id], evidence.closeness or -1)
        return close[ranked[:MAX_CLOSE][-1]] if ranked else 0

    def _weighed(self, odds: Odds) -> Iterator[Hit]:
        scores = {item: odds.of(item, evidence) for item, evidence in self.found.items()}
        ranked = sorted(scores, key=lambda item: (scores[item], item.at, item.id), reverse=True)
        # What is only plausible must not take the place of what a cue promises.
        room = MAX_RECALLED - sum(bool(one.asked_for) for one in self.found.values())
        for rank, item in enumerate(ranked):
            score, evidence = scores[item], self.found[item]
            if not evidence.asked_for:
                if rank >= MAX_UNASKED or not odds.is_plausible(score) or room <= 0:
                    continue
                room -= 1
            is_sure = rank < MAX_UNASKED and odds.is_sure(score, evidence)
            yield Hit(item, evidence.reasons(), 1 / (1 + exp(-score)), is_sure)

    def _own_ids(self) -> list[str]:
        """The words of the prompt that an imported document calls itself, such as "SEC-002"."""
        if not any(tree.has_links(rels.KNOWN_AS) for tree in self.project.trees()):
            return []
        from mnema.sdk import lookup

        return [name for name in request.ids(self.prompt) if lookup.known_as(self.project, name)]

    def _labelled(self) -> Iterator[Hit]:
        """The decisions that the prompt names. One out of force is a title, with its standing."""
        own_ids, rest = self._own_ids(), self.prompt
        for own_id in own_ids:
            # "SHOP-ADR-0007" does not also name ADR-7.
            rest = rest.replace(own_id, "")
        for label in [*own_ids, *request.labels(rest)][:MAX_RECALLED]:
            from mnema.sdk import lookup

            for item in lookup.matches(self.project, label):
                if self.served(item):
                    yield Hit(item, [f"its label, {item.label}"])
                elif not item.in_force and not {"quarantined", "suppressed"} & {
                    *item.flags.split()
                }:
                    yield Hit(item, [f"its label, {item.label}"], is_sure=False)
                    for successor in self.served(self._latest(item)):
                        yield Hit(successor, [f"it supersedes {item.label}"])

    def _latest(self, decision: Item) -> Item | None:
        """The decision at the end of a line of successors."""
        item: Item | None = decision
        for _ in range(visibility.MAX_CHAIN):
            if not (item and item.superseded_by):
                break
            item = self.project.item(item.superseded_by, item.scope)
        return item
