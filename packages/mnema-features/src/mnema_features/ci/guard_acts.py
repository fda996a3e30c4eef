"""Which signed events of a change put a guard in force, or loosen one.

It goes by the links and not by today's rules, so that a guard counts even while its dates or its
missing plugin keep it idle. What a prune or a reissue does is the act of whoever signed its
`tail.pruned` event.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from mnema.sdk import SWITCHED_BY, Entry, Fold, Item, rels, roster
from mnema_features.ci.changed_events import ChangedEvents
from mnema_features.ci.report import name
from mnema_features.ci.snapshots import Snapshot
from mnema_features.decisions import lapses

LINKED, UNLINKED = "knowledge.linked", "link.retracted"
MOVED, SWITCHED, REVOKED = "decision.transitioned", "channel.switched", "key.revoked"
IN_FORCE = ("accepted", "adopted")

# A link's relation and target.
Guard = tuple[str, str]


class GuardAct(NamedTuple):
    """A guard that is added or loosened, in `words`.

    Each of the `grounds` is a set of events that together are enough to have done it. With
    `can_be_linked`, one more link would be such a ground.
    """

    item: Item | None
    words: str
    can_be_linked: bool
    grounds: list[list[Entry]]


def of(change: ChangedEvents) -> Iterator[GuardAct]:
    """What turns one record's guards into the other's."""
    before, after = change.before, change.after
    # A move that was skipped may start to count through an event about another decision.
    ended = before.protected_rules.keys() - after.protected_rules.keys()
    # What is removed can change any other decision, by the order of its events or by a successor.
    guarded = {*_guarded(before), *_guarded(after)} if change.removed else set()
    for id in dict.fromkeys([*change.new, *sorted({key[0] for key in ended} | guarded)]):
        yield from _of_item(change, id)
    yield from _of_switches(change)
    yield from _of_lapses(change)
    yield from _of_revocations(change)


def revoked_keys(snapshot: Snapshot) -> set[str]:
    """The keys that were revoked, and not enrolled again."""
    known = roster(snapshot.tree("public"))
    return {key for who, key in known.revoked if key not in known.sets[who]}


def _of_item(change: ChangedEvents, id: str) -> Iterator[GuardAct]:
    before, after = change.before, change.after
    was, now = before.item(id), after.item(id)
    old_guards, new_guards = _guards(before, was), _guards(after, now)
    if now:
        for guard in sorted(new_guards - old_guards):
            words = f"{name(now)} now {after.registry.effect(*guard)}"
            grounds = _grounds(change, now, guard)
            if removed := _removed(change, id, [guard]):
                # The prune decides, and not whoever wrote the old events that it uncovers.
                new = (list(filter(change.is_new, ground)) for ground in grounds)
                grounds = [whole for ground in new for whole in _with(change, ground, removed)]
            yield GuardAct(now, words, not removed, grounds)
    is_redated = len({(item.valid_from, item.valid_until) for item in (was, now) if item}) > 1
    causes = [entry for entry in change.new.get(id, []) if _may_loosen(entry)]
    for guard in sorted(old_guards if is_redated else old_guards - new_guards):
        removed = _removed(change, id, [guard])
        # What is inherited comes and goes with `inherit.json`, which nobody signs.
        if was and (causes or removed or not was.origin):
            words = f"{name(was)}, which {before.registry.effect(*guard)}, is loosened"
            yield GuardAct(now or was, words, False, _with(change, causes, removed))


def _of_switches(change: ChangedEvents) -> Iterator[GuardAct]:
    for channel in sorted({*SWITCHED_BY.values()}):
        if change.before.channel_enabled(channel) and not change.after.channel_enabled(channel):
            last = change.after.tree("public").events.find(subject=channel, kind=SWITCHED)[-1:]
            removed = [*change.removed.get(channel, []), *change.reordering(channel)]
            grounds = _with(change, list(filter(change.is_new, last)), removed)
            yield GuardAct(None, f"{channel} is switched off", False, grounds)


def _of_lapses(change: ChangedEvents) -> Iterator[GuardAct]:
    lapsed = {link for lapse in lapses.find(change.after) for link in lapse.guards}
    for lapse in lapses.find(change.before):
        id = lapse.item.id
        dropped = [entry for entry in change.new.get(id, []) if entry.kind == UNLINKED]
        removed = _removed(change, id, [(link.rel, link.target) for link in lapse.guards])
        if (dropped or removed) and not lapsed.issuperset(lapse.guards):
            words = f"a lapsed guard of {name(lapse.item)} is dropped"
            yield GuardAct(lapse.item, words, False, _with(change, dropped, removed))


def _of_revocations(change: ChangedEvents) -> Iterator[GuardAct]:
    """A key whose revocation goes could change any guard in the next change."""
    removed = [entry for own in change.removed.values() for entry in own if entry.kind == REVOKED]
    for key in sorted(revoked_keys(change.before) - revoked_keys(change.after)) if removed else ():
        if own := [entry for entry in removed if entry.payload["revokedFp"] == key]:
            words = f"the revocation of key {key[:12]} is removed"
            yield GuardAct(None, words, False, _with(change, [], own))


def _with(change: ChangedEvents, new: list[Entry], removed: list[Entry]) -> list[list[Entry]]:
    """The one ground of some new events and the prunes of some others, if that is any event."""
    marks = change.marks(removed)
    return [new + marks] if marks is not None and new + marks else []


def _removed(change: ChangedEvents, id: str, guards: Collection[Guard]) -> list[Entry]:
    """The removed events whose absence could start or end some guards of an item."""
    if not change.removed:
        return []
    own = [
        entry
        for entry in change.removed.get(id, [])
        if _may_loosen(entry) or (entry.kind == LINKED and _guard(entry) in guards)
    ]
    moves = change.before.tree("public").events.find(subject=id, kind=MOVED)
    successors = {move.payload.get("by", "") for move in moves}
    births = (entry for by in successors for entry in change.removed.get(by, []))
    own += (entry for entry in births if entry.kind == MOVED and not entry.payload["from"])
    return own + change.reordering(id)


def _guarded(snapshot: Snapshot) -> set[str]:
    tree = snapshot.tree("public")
    return {link.subject for link in tree.links(rel=list(filter(rels.is_guard, tree.rels)))}


def _guard(link: Entry) -> Guard:
    return link.payload["rel"], link.payload["target"]


def _guards(snapshot: Snapshot, item: Item | None) -> set[Guard]:
    """An item's guards in the public record, if it is in force or would be but for its dates."""
    if not item:
        return set()
    tree = snapshot.tree("public")
    links = [link for link in tree.links(subject=item.id) if rels.is_guard(link.rel)]
    # A fold knows nothing of dates.
    undated = Fold(tree.events.of(item.id), tree.events).items if links else []
    is_in_force = any(one.in_force for one in (item, *undated))
    return {(link.rel, link.target) for link in links if is_in_force}


def _grounds(change: ChangedEvents, item: Item, guard: Guard) -> list[list[Entry]]:
    """A guard is the act of whoever accepted with it in view, or else of whoever linked it."""
    events = change.after.tree("public").events
    own = events.of(item.id)
    fold, accepts = Fold(own, events), list[Entry]()
    for move in fold.applied:
        accepts = [*accepts, move] if move.payload["to"] in IN_FORCE else []
    standing = {(link.who, link.at) for link in fold.links if (link.rel, link.target) == guard}
    linking = (entry for entry in own if entry.kind == LINKED and _guard(entry) == guard)
    links = {entry.who: entry for entry in linking if (entry.who, entry.at) in standing}.values()
    if item.origin:
        return [[link] for link in links]

    def deciding(link: Entry, accept: Entry) -> list[Entry]:
        if events.sees(accept, link):
            return [accept]
        return [link] if events.sees(link, accept) else [link, accept]

    return [deciding(link, accept) for link in links for accept in accepts]


def _may_loosen(entry: Entry) -> bool:
    """Whether an event about an item could end one of its guards."""
    if entry.kind not in (LINKED, UNLINKED):
        return entry.kind.endswith((".transitioned", ".recorded", ".created"))
    rel, target = entry.payload["rel"], entry.payload["target"]
    if rel == rels.FOR_ALL:
        return rels.is_guard(target)
    is_retracted_guard = entry.kind == UNLINKED and rels.is_guard(rel)
    return is_retracted_guard or rel in (rels.VALID_FROM, rels.VALID_UNTIL)
