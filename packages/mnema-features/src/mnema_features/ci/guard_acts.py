"""Which signed events of a change put a guard in force, or loosen one.

It goes by the links and not by today's rules, so that a guard counts even while its dates or its
missing plugin keep it idle.
"""

from collections.abc import Iterator
from typing import NamedTuple

from mnema.sdk import SWITCHED_BY, Entry, Fold, Item, rels
from mnema_features.ci.report import name
from mnema_features.ci.snapshots import Snapshot
from mnema_features.decisions import lapses

LINKED, UNLINKED = "knowledge.linked", "link.retracted"
IN_FORCE = ("accepted", "adopted")

# A link's relation and target.
Guard = tuple[str, str]


class GuardAct(NamedTuple):
    """A guard that is added or loosened, in `words`.

    Each of the `grounds` is a set of events that together are enough to have done it.
    """

    item: Item | None
    words: str
    adds: bool
    grounds: list[list[Entry]]


def between(before: Snapshot, after: Snapshot) -> Iterator[GuardAct]:
    """What turns one record's guards into the other's."""
    new = _new_events(before, after)
    # A move that was skipped may start to count through an event about another decision.
    ended = before.protected_rules.keys() - after.protected_rules.keys()
    for id in dict.fromkeys([*new, *sorted(key[0] for key in ended)]):
        yield from _of_item(before, after, id, new.get(id, []))
    for channel in sorted(new.keys() & SWITCHED_BY.values()):
        if before.channel_enabled(channel) and not after.channel_enabled(channel):
            last = after.tree("public").events.find(subject=channel, kind="channel.switched")[-1]
            yield GuardAct(None, f"{channel} is switched off", False, [[last]])
    lapsed = {link for lapse in lapses.find(after) for link in lapse.guards}
    for lapse in lapses.find(before):
        dropped = [entry for entry in new.get(lapse.item.id, []) if entry.kind == UNLINKED]
        if dropped and not lapsed.issuperset(lapse.guards):
            words = f"a lapsed guard of {name(lapse.item)} is dropped"
            yield GuardAct(lapse.item, words, False, [dropped])


def _new_events(before: Snapshot, after: Snapshot) -> dict[str, list[Entry]]:
    """The events that only `after` has, by subject."""
    known, found = before.tail_sizes(), dict[str, list[Entry]]()
    for tail, size in after.tail_sizes().items():
        if known.get(tail, 0) < size:
            for entry in after.tree("public").events.find(tail=tail, from_seq=known.get(tail, 0)):
                found.setdefault(entry.subject, []).append(entry)
    return found


def _of_item(before: Snapshot, after: Snapshot, id: str, new: list[Entry]) -> Iterator[GuardAct]:
    was, now = before.item(id), after.item(id)
    old_guards, new_guards = _guards(before, was), _guards(after, now)
    if now:
        for guard in sorted(new_guards - old_guards):
            words = f"{name(now)} now {after.registry.effect(*guard)}"
            yield GuardAct(now, words, True, _grounds(after, now, guard))
    is_redated = len({(item.valid_from, item.valid_until) for item in (was, now) if item}) > 1
    causes = [entry for entry in new if _may_loosen(entry)]
    # What is inherited comes and goes with `inherit.json`, which nobody signs.
    if was and (causes or not was.origin):
        for guard in sorted(old_guards if is_redated else old_guards - new_guards):
            words = f"{name(was)}, which {before.registry.effect(*guard)}, is loosened"
            yield GuardAct(now or was, words, False, [causes] if causes else [])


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


def _grounds(after: Snapshot, item: Item, guard: Guard) -> list[list[Entry]]:
    """A guard is the act of whoever accepted with it in view, or else of whoever linked it."""
    events = after.tree("public").events
    own = events.of(item.id)
    fold, accepts = Fold(own, events), list[Entry]()
    for move in fold.applied:
        accepts = [*accepts, move] if move.payload["to"] in IN_FORCE else []
    standing = {(link.who, link.at) for link in fold.links if (link.rel, link.target) == guard}
    links = {
        entry.who: entry
        for entry in own
        if entry.kind == LINKED and (entry.payload["rel"], entry.payload["target"]) == guard
        if (entry.who, entry.at) in standing
    }
    if item.origin:
        return [[link] for link in links.values()]

    def deciding(link: Entry, accept: Entry) -> list[Entry]:
        if events.sees(accept, link):
            return [accept]
        return [link] if events.sees(link, accept) else [link, accept]

    return [deciding(link, accept) for link in links.values() for accept in accepts]


def _may_loosen(entry: Entry) -> bool:
    """Whether an event about an item could end one of its guards."""
    if entry.kind not in (LINKED, UNLINKED):
        return entry.kind.endswith((".transitioned", ".recorded", ".created"))
    rel, target = entry.payload["rel"], entry.payload["target"]
    if rel == rels.FOR_ALL:
        return rels.is_guard(target)
    is_retracted_guard = entry.kind == UNLINKED and rels.is_guard(rel)
    return is_retracted_guard or rel in (rels.VALID_FROM, rels.VALID_UNTIL)
