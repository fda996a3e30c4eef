"""Tells which adopted rules a model already has from its host's own instruction files."""

import os
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from mnema.plugin import (
    AfterCommand,
    AfterRead,
    AfterWrite,
    BeforeWrite,
    Context,
    SessionOpen,
    SubagentStart,
)
from mnema.sdk import Item, Project, Tree, amendments, paths, queries, rels, visibility
from mnema_features.recall import RULE_ORIGIN, SKIP_LOADED, rule_words

if TYPE_CHECKING:
    from mnema_features.recall.host_files import HostFiles

MAX_IMPORTED = 1000


class Loaded:
    """The rules of a project that are in a host's files. With no `files`, none are.

    `reached` are the nested places that the host has loaded since it started.
    """

    def __init__(
        self, project: Project, files: "HostFiles | None", reached: Sequence[str] = ()
    ) -> None:
        self._project, self._files, self._reached = project, files, reached
        self._sources: dict[str, str] = {}

    def now(self, items: Iterable[Item]) -> set[str]:
        """The ids of those that the model has."""
        return self._among(items, later=False)

    def in_time(self, items: Iterable[Item]) -> set[str]:
        """The ids of those that it has, or will get on opening a file that they are about."""
        return self._among(items, later=True)

    def _among(self, items: Iterable[Item], later: bool) -> set[str]:
        if not self._files:
            return set()
        adopted, found = list(filter(_is_adopted, items)), set[str]()
        for tree in self._project.trees("public", "private"):
            if own := {item.id: item for item in adopted if item.scope == tree.scope}:
                links = tree.links(subject=own, rel=rels.IMPORTED)
                held = {
                    link.subject
                    for link in links
                    if self._holds(self._files, own[link.subject], link.target, later)
                }
                found |= held - _reworded(tree, held)
        return found

    def _holds(self, files: "HostFiles", item: Item, source: str, later: bool) -> bool:
        from mnema_features.recall.host_files import text_of

        path = os.path.normpath(os.path.join(self._project.root, source))
        if source not in self._sources:
            self._sources[source] = text_of(path)
        words = paths.nfc(rule_words(item.body) or "")
        pieces = [" ".join(one.split()) for one in words.split("\n- ")]
        texts = [files.at_start, *map(files.nested, self._reached)]
        texts += (files.nested(path), files.nested(os.path.dirname(path))) if later else ()
        return all(piece in self._sources[source] for piece in pieces) and any(
            all(piece in text for piece in pieces) for text in texts
        )


def in_session(context: Context) -> Loaded:
    """What a session's model has. With no start on record, that is not known."""
    project, shared = context.project, _shared(context)
    since, _, folder = max(shared.state("start"), default="").partition(" ")
    is_known = since.isdecimal() and context.host in project.registry.hosts
    if not (is_known and project.channel_enabled(SKIP_LOADED)):
        return Loaded(project, None)
    from mnema_features.recall.host_files import HostFiles

    host, past = project.registry.host(context.host), shared.state("past")
    files = HostFiles(host, folder, int(since))
    # A host may load a nested file only once, into a context that this model cannot see.
    if "compaction" in past or ("subagent" in past and not host.marks_subagents):
        files.loading = files.loading._replace(later=())
    starting = [one.agent for one in context.moments if isinstance(one, SubagentStart)]
    kinds = {"*", *starting, *context.state("subagent")}
    if (starting or context.session.subagent) and kinds.isdisjoint(files.loading.subagents):
        return Loaded(project, None)
    return Loaded(project, files, _reached(context, files))


def for_opening(moment: SessionOpen | SubagentStart, context: Context) -> set[str]:
    """The ids that an opening leaves out. It also notes what later moments need to know."""
    project = context.project
    trees = (tree for tree in project.trees("public", "private") if tree.has_links(rels.IMPORTED))
    found = (queries.linked_and_saying(t, rels.IMPORTED, RULE_ORIGIN, MAX_IMPORTED) for t in trees)
    if context.dry_run or not (adopted := [item for own in found for item in own]):
        return set()
    _note_start(moment, context)
    return in_session(context).in_time(filter(visibility.recalled, adopted))


def _note_start(moment: SessionOpen | SubagentStart, context: Context) -> None:
    """Remember where and when a host read its files, as the agent may leave that folder."""
    shared, folder = _shared(context), os.path.realpath(context.session.cwd)
    starts, past = shared.state("start"), shared.state("past")
    if isinstance(moment, SubagentStart):
        context.state("subagent").add(moment.agent)
        past.add("subagent")
    elif moment.source == "compact":
        past.add("compaction")
    elif moment.source != "resume" or not any(line.endswith(f" {folder}") for line in starts):
        starts.clear()
        starts.add(f"{time.time_ns()} {folder}")


def _shared(context: Context) -> Context:
    """A context whose state subagents share, and a compaction leaves."""
    session = context.session._replace(subagent="start")
    return Context(context.project, None, context.host, session)


def _reached(context: Context, files: "HostFiles") -> list[str]:
    """The nested places that the host has loaded, or is loading with this very call."""
    noted, found = context.state("reached"), list[str]()
    # Hosts do not follow what a shell command reads.
    if not any(isinstance(moment, AfterCommand) for moment in context.moments):
        for moment in context.moments:
            way = "read" if isinstance(moment, AfterRead) else "write"
            if (
                isinstance(moment, AfterRead | BeforeWrite | AfterWrite)
                and way in files.loading.later
            ):
                whole = (os.path.join(context.session.cwd, path) for path in moment.paths)
                found += (one for path in whole for one in files.reached_by(os.path.realpath(path)))
                # A write may still be refused.
                if not (isinstance(moment, BeforeWrite) or context.dry_run):
                    noted.add(*found)
    return list({*found, *noted})


def _is_adopted(item: Item) -> bool:
    """Whether it is a rule from a file, with nothing added after the note on its origin."""
    words, _, where = item.body.rpartition(RULE_ORIGIN)
    is_plain = where == "." or (where.startswith(', under "') and where.endswith('".'))
    return bool(words.strip()) and is_plain and "\n" not in where and not item.origin


def _reworded(tree: Tree, ids: set[str]) -> set[str]:
    """The decisions whose text was amended by an act that did not also renew the file's words."""
    acts: dict[tuple[str, str], str] = {}
    renewals = set()
    for entry in queries.linking_events(tree, ids, [*rels.AMENDS.values(), rels.CLEARS]):
        field, _ = amendments.change(entry) or ("adr", None)
        if field == "body":
            renewals.add((entry.subject, entry.at))
        elif field != "adr":
            acts[entry.subject, field] = entry.at
    return {id for (id, _), at in acts.items() if (id, at) not in renewals}
