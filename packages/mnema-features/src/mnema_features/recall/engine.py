"""Finds the notes, decisions and skills that a prompt, a path or a command brings back."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from mnema.sdk import Item, Link, Project, paths, visibility
from mnema_features.recall import AT, BEFORE
from mnema_features.recall.hits import Hit, ordered

if TYPE_CHECKING:
    from mnema.sdk import shell

MAX_CANDIDATES = 200


class Recall:
    """Recall over a project's trees. Each method returns its hits best first.

    `overrides` says by id whether an item is served, to try a change before it is made. `is_loaded`
    says of an item, and whether a prompt asks, that the host gives it to the model by itself.
    """

    def __init__(
        self,
        project: Project,
        overrides: Mapping[str, bool] | None = None,
        raw: bool = False,
        is_loaded: Callable[[Item, bool], bool] = lambda *_: False,
    ) -> None:
        self.project, self.overrides, self.raw = project, overrides or {}, raw
        self.is_loaded = is_loaded

    def prompt(self, prompt: str, by_meaning: bool = False) -> list[Hit]:
        """What a prompt brings back. Only `by_meaning` makes that depend on what is installed."""
        from mnema_features.recall.prompts import PromptMatcher

        matcher = PromptMatcher(self.project, prompt, self._served)
        return ordered(matcher.hits(by_meaning, lambda item: self.is_loaded(item, True)))

    def writing(self, written: Collection[str]) -> list[Hit]:
        """What reading or writing some paths brings back. They count from the project's root."""
        links = [
            link
            for path in map(paths.split, map(paths.nfc, written))
            for tree in self.project.trees("public", "private")
            for link in tree.links_over([AT], path, MAX_CANDIDATES)
            if paths.covers(paths.split(link.target), path)
        ]
        return self._linked(links, "path")

    def running(self, runs: Collection["shell.Run"]) -> list[Hit]:
        """What the programs that a command line runs bring back."""
        from mnema.sdk import shell

        links = [
            link
            for tree in self.project.trees()
            for link in tree.links(rel=BEFORE)
            if any(shell.matches(link.target, run) for run in runs)
        ]
        return self._linked(links, "command")

    def _linked(self, links: Iterable[Link], kind: str) -> list[Hit]:
        reasons: dict[Item, dict[str, None]] = {}
        for link in links:
            for item in self._served(self.project.item(link.subject, link.scope)):
                reasons.setdefault(item, {})[f"{kind} {link.target}"] = None
        hits = (Hit(item, list(own)) for item, own in reasons.items())
        return ordered(hit for hit in hits if not self.is_loaded(hit.item, False))

    def _served(self, item: Item | None) -> list[Item]:
        """What may be shown where an item matches: itself, or what replaced it."""
        return [
            one
            for one in visibility.versions(self.project, item)
            if self.overrides.get(one.id, visibility.recalled(one, self.raw))
            and (one.kind == "decision" or not one.origin)
        ]
