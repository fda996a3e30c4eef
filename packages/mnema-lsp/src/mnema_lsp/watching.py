"""Notices that a record changed, by a pull, a switch of branch or anyone's write.

It looks for itself, since Neovim on Linux and Helix report no files that they did not write.
"""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from mnema.sdk import Project, Registry, places, text
from mnema_lsp import locating, overview

SEARCH_EVERY_SECONDS = 10


class Watcher:
    """The projects that the editor has open, each as it was last seen."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self._seen: dict[str, tuple[object, list[overview.Data]]] = {}
        self._searched: dict[str, tuple[float, list[str]]] = {}

    def roots(self, folders: Sequence[str], uris: Iterable[str], search: bool) -> list[str]:
        """The projects of some open documents and, with `search`, those near some folders."""
        found = [root for folder in folders for root in self._near(folder)] if search else []
        for uri in uris:
            with suppress(OSError, ValueError):
                if place := locating.place_of(uri, folders):
                    found += places.roots(place.root) if place.path else [place.root]
        return [root for root in dict.fromkeys(found) if locating.root_of(root) == root]

    def has_changed(self, roots: Iterable[str]) -> bool:
        """Whether these projects, or anything in them, differ from the last look."""
        before, self._seen = self._seen, {root: self._look(root) for root in roots}
        return before != self._seen

    def _near(self, folder: str) -> list[str]:
        at, near = self._searched.get(folder, (None, []))
        if at is None or time.monotonic() - at > SEARCH_EVERY_SECONDS:
            self._searched[folder] = time.monotonic(), (near := locating.roots_under(folder))
        return [*filter(None, [locating.root_of(folder)]), *near]

    def _look(self, root: str) -> tuple[object, list[overview.Data]]:
        earlier, held = self._seen.get(root, (None, []))
        try:
            with Project(root, self.registry) as project:
                now = _stamp(project)
                # A held write also ends with time, or when its file is written.
                return now, overview.held(project) if held or now != earlier else []
        except Exception as error:
            return text.fault(error), []


def _stamp(project: Project) -> object:
    trees = [*map(project.tree, project.scopes()), *project.inherited()]
    # A decision may be valid from or until a day.
    today = text.timestamp()[:10]
    head = project.git and (places.head(project.git), project.git.is_merging)
    return [(tree.tree, tree.generation, tree.problem) for tree in trees], head, today
