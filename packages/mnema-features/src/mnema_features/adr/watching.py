"""Reads again the files that decisions were imported from, and the new ones beside them."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from mnema.sdk import Item, MnemaError, Project, decode, listing, paths, places, rels
from mnema_features.adr import (
    addressing,
    differences,
    markup,
    matching,
    outline,
    rule_files,
    rule_words,
    sources,
    stamps,
    words,
)
from mnema_features.adr.sources import Source
from mnema_features.decisions import LIVE_STATES, SHARED_AS
from mnema_features.readdress import git_renames

# How many files are read in search of one that has moved.
MAX_STRAYS = 200
BULLET = re.compile(r"(?m)^ ?[-*+][ \t]+(.*)")


class Files(NamedTuple):
    """A project's files, on disk or in git. Where only some `changed`, only those are read."""

    listed: Collection[str]
    exists: Callable[[str], bool]
    load: Callable[[str], bytes]
    changed: Collection[str] | None = None


class Survey(NamedTuple):
    """The sources that were `found`, the decisions that none claimed, and which are `removed`."""

    found: list[Source]
    earlier: list[Source]
    removed: list[Source]


def on_disk(project: Project) -> Files:
    """The checkout's files. The record may name any path, so a link or `..` leads nowhere."""
    root = os.path.realpath(project.root)

    def exists(name: str) -> bool:
        path = os.path.join(root, name)
        inside = paths.segments(os.path.realpath(path), root)
        return bool(inside and ".git" not in inside and os.path.isfile(path))

    listed = [name for name in listing.files(project, ".") if _may_be_read(name)]
    return Files(listed, exists, lambda name: sources.read_bytes(os.path.join(root, name)))


def everything(project: Project, scope: str, files: Files, thorough: bool = True) -> Survey:
    """The survey of a tree's sources. A rule that is new only to a better reader is left out.

    Unless it is `thorough`, so is each file that has the digest which its decisions keep.
    """
    changed = files.changed
    held = _imported(project, scope, changed)
    gone = [name for name in held if not files.exists(name)]
    others = _not_imported(project, files.listed if changed is None else changed)
    beside = _beside(project, scope, others)
    renamed = _renamed(project, gone, others) if changed is None else others
    strays = _strays(held, gone, others, renamed)
    found = []
    for name in sorted(filter(files.exists, {*held, *beside, *strays})):
        source = Source(os.path.join(project.root, name), name, name)
        items = held.get(name, ())
        if items and not thorough and _is_as_it_was(project, items, partial(files.load, name)):
            continue
        as_rules = _are_rules(items) if items else rule_files.is_rule_file(name)
        found += sources.of_file(source, partial(files.load, name), as_rules, name in held)
    addressing.normalise(project, scope, found)
    among = None if changed is None else [item.id for items in held.values() for item in items]
    earlier = matching.match(project, scope, found, among, files.exists)
    # A file that is unreadable counts only if it was imported, and a stray only if it has moved.
    wanted = {*held, *(one.name for one in found if one.has_moved)}
    found = [one for one in found if one.name in wanted or (one.name in beside and one.document)]
    removed = _removed(project, found, earlier, gone, changed is not None)
    old_news = _not_new(project, scope, found, held)
    old_news.update(one for one in found if _is_only_unread(one, held.get(one.name, ())))
    return Survey([source for source in found if source not in old_news], earlier, removed)


def of_paths(project: Project, scope: str, found: list[Source], typed: Iterable[str]) -> Survey:
    """The survey of some sources, which were read from the absolute paths `typed`."""
    addressing.normalise(project, scope, found)
    earlier = matching.match(project, scope, found)
    folders = tuple(os.path.join(os.path.realpath(path), "") for path in typed)
    below = (one for one in earlier if os.path.realpath(one.path).startswith(folders))
    gone = [one.name for one in below if not os.path.lexists(one.path)]
    return Survey(found, earlier, _removed(project, found, earlier, gone))


def _is_as_it_was(project: Project, items: Iterable[Item], load: Callable[[], bytes]) -> bool:
    kept = [stamps.stored(project.tree(item.scope), item.id) for item in items]
    try:
        now = all(kept) and stamps.digest(decode.decode(load(), "it", guess=True))
    except (MnemaError, OSError):
        return False
    return all(stamp and stamp.file == now for stamp in kept)


def _is_only_unread(source: Source, items: Iterable[Item]) -> bool:
    """Whether a file that is no longer taken for a record still has the words of its decisions."""
    live = (item for item in items if item.state in LIVE_STATES)
    is_skipped = source.action == "skipped" and not source.has_rules
    return is_skipped and all(differences.is_still_in(item, source.markdown) for item in live)


def _may_be_read(name: str) -> bool:
    is_markup = name.lower().endswith(markup.READ) and not name.startswith(f"{places.FOLDER}/")
    return is_markup or rule_files.is_rule_file(name)


def _are_rules(items: Iterable[Item]) -> bool:
    return any(rule_words(item.body) for item in items)


def _imported(project: Project, scope: str, only: Collection[str] | None) -> dict[str, list[Item]]:
    """The decisions of each file of the project that was imported, less those since shared."""
    tree, held = project.tree(scope), dict[str, list[Item]]()
    shared = {link.subject for link in tree.links(rel=SHARED_AS)}
    links = [link for link in tree.links(rel=rels.IMPORTED) if link.subject not in shared]
    names = {link.subject: link.target for link in links if only is None or link.target in only}
    for item in tree.items(kind="decision", id=list(names), raw=True):
        stamp = stamps.stored(tree, item.id)
        if not (stamp and stamp.file == stamps.OUTSIDE):
            held.setdefault(names[item.id], []).append(item)
    return held


def _not_imported(project: Project, names: Iterable[str]) -> list[str]:
    known = {link.target for tree in project.trees() for link in tree.links(rel=rels.IMPORTED)}
    return [name for name in names if name not in known and _may_be_read(name)]


def _place(name: str) -> tuple[str, bool] | None:
    """What a file has in common with those beside it. None for one that stands alone."""
    folder, file = posixpath.split(name)
    if rule_files.is_rule_file(name):
        return (folder, True) if rule_files.is_rule_file(f"{folder}/a{file}") else None
    if words.INDEX.fullmatch(words.bare(os.path.splitext(file)[0])):
        return f"{posixpath.dirname(folder)}/*/{file}", False
    return (folder, False) if folder else None


def _beside(project: Project, scope: str, others: list[str]) -> set[str]:
    """Those of some files that lie beside an imported one of their kind."""
    tree, wanted = project.tree(scope), {_place(name) for name in others} - {None}
    links = tree.links(rel=rels.IMPORTED) if wanted else []
    near = {link.subject: link.target for link in links if _place(link.target) in wanted}
    # A guideline among other pages does not make its folder one of records.
    watched = {
        _place(near[item.id])
        for item in tree.items(kind="decision", id=list(near), state=LIVE_STATES, raw=True)
        if rule_files.is_rule_file(near[item.id]) or not rule_words(item.body)
    }
    return {name for name in others if _place(name) in watched}


def _renamed(project: Project, gone: list[str], others: list[str]) -> list[str]:
    """Those of some files that git takes for the new names of ones that are gone."""
    if not (gone and project.git):
        return []
    renames = git_renames.committed(project.root, gone)
    renames |= git_renames.between(project.root, "HEAD", None)
    return sorted({*others} & {renames.get(name) for name in gone})


def _strays(
    held: Mapping[str, list[Item]], gone: list[str], others: list[str], renamed: list[str]
) -> list[str]:
    """The files that one which is gone may have become."""
    names = {posixpath.basename(name) for name in gone}
    had_rules = any(_are_rules(held[name]) for name in gone)
    alike = [
        name
        for name in others
        if posixpath.basename(name) in names or (had_rules and rule_files.is_rule_file(name))
    ]
    return [*alike, *(renamed if gone else ())][:MAX_STRAYS]


def _removed(
    project: Project,
    found: list[Source],
    earlier: list[Source],
    gone: list[str],
    in_git: bool = False,
) -> list[Source]:
    """The live decisions whose file is gone, or whose rule is no longer in its file."""
    texts = {one.name: one.markdown for one in found if one.action != "failed"}
    removed = []
    for source in earlier:
        if not (item := source.item) or item.state not in LIVE_STATES:
            continue
        stamp = stamps.stored(project.tree(item.scope), item.id)
        if source.name in gone:
            # An earlier release knew a file outside the project by its bare name.
            is_removed = bool(stamp or in_git or "/" in source.name)
        elif source.name in texts and rule_words(item.body):
            old = differences.versions(project, item)
            is_removed = not any(differences.is_still_in(one, texts[source.name]) for one in old)
            is_removed &= not (stamp and stamp.file == stamps.digest(texts[source.name]))
        else:
            continue
        if is_removed and not (stamp and stamp.file == stamps.OUTSIDE):
            removed.append(source)
    return removed


def _not_new(
    project: Project, scope: str, found: list[Source], held: Mapping[str, list[Item]]
) -> set[Source]:
    """The sources with no decision that are recorded elsewhere, or that their file always had."""
    tree, known = project.tree(scope), set()
    new = {one: one.document for one in found if one.document and one.action == "new"}
    digests = {
        name: {stamp.file for item in held.get(name, ()) if (stamp := stamps.stored(tree, item.id))}
        for name in {source.name for source in new}
    }
    for source, document in new.items():
        titled = (
            item
            for own in project.trees()
            for item in own.items(kind="decision", title=document.title, raw=True)
        )
        if matching.text_key(document) in map(matching.item_key, titled):
            known.add(source)
        elif source.name in held and (wording := rule_words(document.rationale)):
            if digests[source.name]:
                is_old = stamps.digest(source.markdown) in digests[source.name]
            else:
                is_old = not _would_have_been_read(wording, source.markdown, held[source.name])
            known.update([source] if is_old else ())
    return known


def _would_have_been_read(wording: str, markdown: str, items: list[Item]) -> bool:
    """Whether 0.1.0 would have made a rule of these words, and did not.

    It took each top-level bullet that was more than a word, a link or an `@` import.
    """
    pieces = [stamps.squeezed(piece) for piece in wording.split("\n- ")]
    recorded = "\n".join(stamps.squeezed(item.body) for item in items)
    taken = (
        stamps.squeezed(bullet)
        for bullet in BULLET.findall(markdown)
        if " " in words.bare(outline.LINK.sub("", bullet)) and not bullet.startswith("@")
    )
    added = [bullet for bullet in taken if bullet not in recorded]
    return any(piece.startswith(bullet) for piece in pieces for bullet in added)
