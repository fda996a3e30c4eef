"""Takes whole tails out of a tree, with a signed `tail.pruned` for each and a copy in the home."""

import os
import shutil
from collections.abc import Callable, Collection, Sequence

from attrs import evolve, frozen

from mnema.record.entry import REPAIR
from mnema.sdk import (
    Actor,
    Entry,
    MnemaError,
    Project,
    Transaction,
    content,
    errors,
    files,
    queries,
    text,
)
from mnema_features.integrity.closing import saved_folder
from mnema_features.integrity.reissue import PRUNED
from mnema_features.pages import FOLDER as PAGES
from mnema_features.pages import folder, page
from mnema_features.tails import dates, listing, permissions
from mnema_features.tails.listing import SHORT, Tail
from mnema_features.tails.losses import Losses, earlier_prunes


@frozen
class Prune:
    """What pruning some tails does to the `entries`, `guards`, `keys` and `stamps` of a tree.

    It is `ok` unless there are `obstacles`. Once `done`, the folder `saved` holds what was removed.
    """

    ok: bool
    scope: str
    tails: list[Tail]
    entries: list[str]
    guards: list[str]
    keys: list[str]
    stamps: list[str]
    obstacles: list[str]
    done: bool = False
    saved: str | None = None


def plan(project: Project, scope: str, typed: Sequence[str]) -> Prune:
    """What pruning some tails would lose. Nothing is changed."""
    project.refresh(thorough=True)
    tree = listing.sound_tree(project, scope)
    if gaps := project.gaps(scope):
        raise errors.BrokenRecordError(gaps[0])
    entries = tree.events.find(unsigned=True)
    if not all(entry.covered for entry in entries):
        raise errors.BrokenRecordError(f"the {scope} tree has unsigned events; {REPAIR}")
    held = listing.by_tail(entries)
    ids = dict.fromkeys(listing.resolve(one, held, scope) for one in typed)
    losses = Losses(project, scope, entries, ids)
    obstacles = list(losses.obstacles())
    return Prune(
        ok=not obstacles,
        scope=scope,
        tails=listing.described(project, scope, [held[id] for id in ids]),
        entries=[*losses.entries(), *map(_signed_again, earlier_prunes(entries, ids, held))],
        guards=list(losses.guards()),
        keys=list(losses.keys()),
        stamps=list(dates.lost(project.paths[scope], ids)),
        obstacles=obstacles,
    )


def prune(
    project: Project,
    actor: Actor,
    scope: str,
    typed: Sequence[str],
    reason: str,
    agrees: Callable[[Prune], bool],
) -> Prune:
    """Prune some tails, if nothing stands in the way and the person `agrees` to the plan."""
    permissions.prune_command(project, actor, {})
    reason, planned = content("reason", reason), plan(project, scope, typed)
    if not (planned.ok and agrees(planned)):
        return planned
    ids = [tail.id for tail in planned.tails]
    root, saved, moved = project.paths[scope], saved_folder(), list[str]()
    try:
        with Transaction(project, actor) as transaction:
            if plan(project, scope, ids) != planned:
                raise MnemaError("the record changed meanwhile, so nothing was pruned; try again")
            tree = project.tree(scope)
            earlier = earlier_prunes(tree.events.find(kind=PRUNED), ids, queries.tail_ends(tree))
            marks = _marks(planned.tails, earlier)
            # The tails go first, so that the marks are neither written in one nor cite one.
            for path in [f"tails/{id}" for id in ids] + _pages(project, scope, ids):
                files.make_folder(os.path.dirname(f"{saved}/{path}"), private=True)
                shutil.move(f"{root}/{path}", f"{saved}/{path}")
                moved.append(path)
            project.refresh([scope], thorough=True)
            for who, mark in marks:
                transaction.add(scope, PRUNED, who, mark | {"reason": reason})
    except BaseException:
        for path in moved:
            shutil.move(f"{saved}/{path}", f"{root}/{path}")
        raise
    return evolve(planned, done=True, saved=saved)


def _signed_again(mark: Entry) -> str:
    tail = text.line(mark.payload["tail"][-SHORT:])
    return f"The earlier prune of {tail} would be recorded again, in your name."


def _marks(tails: Sequence[Tail], earlier: Sequence[Entry]) -> list[tuple[str, dict[str, object]]]:
    """The subject and payload of each event to write. Earlier marks outlive their own tail."""
    ends = [(tail.who, tail.id, tail.head, tail.events) for tail in tails]
    ends += (
        (
            mark.subject,
            mark.payload["tail"],
            mark.payload["throughHash"],
            mark.payload["eventCount"],
        )
        for mark in earlier
    )
    return [
        (who, {"tail": tail, "throughHash": head, "eventCount": size})
        for who, tail, head, size in dict.fromkeys(ends)
    ]


def _pages(project: Project, scope: str, tails: Collection[str]) -> list[str]:
    """The pages of some tails, by their paths within the tree."""
    if scope != "public":
        return []
    folder.to_write(project)
    footers = ((name, page.footer(data or b"")) for name, data in folder.each_on_disk(project.root))
    return [f"{PAGES}/{name}" for name, footer in footers if footer and footer.tail in tails]
