"""A tree's tails, each with what it holds."""

from collections import Counter
from collections.abc import Collection, Sequence

from attrs import frozen

from mnema.sdk import Entry, Project, Tree, errors, lookup, moves, text, wording
from mnema_features.integrity.reissue import PRUNED
from mnema_features.keys import people

SHORT, MIN_PART = 8, 6


@frozen
class Tail:
    """A tail of `events` written from `first` to `last`, which ends at the hash `head`.

    `decisions` names those that it records, and `acts_on` those that it only moves or links.
    With `marked_pruned`, an event says that it was pruned, and yet it is here.
    """

    id: str
    who: str
    name: str | None
    first: str
    last: str
    events: int
    head: str
    kinds: dict[str, int]
    decisions: list[str]
    acts_on: list[str]
    marked_pruned: bool


@frozen
class Tails:
    """The newest `tails` of the `total` that were asked for, which hold `events` in all."""

    scope: str
    total: int
    events: int
    tails: list[Tail]


def listing(project: Project, scope: str, about: str | None, limit: int | None) -> Tails:
    """A tree's tails, newest first: all, or those with an event of the entry `about`."""
    if about is not None:
        item = lookup.find(project, about)
        scope, subjects = item.scope, {item.id, moves.stand_in(item.id)}
    entries = sound_tree(project, scope).events.find(unsigned=True)
    tails = list(by_tail(entries).values())
    if about is not None:
        tails = [own for own in tails if any(entry.subject in subjects for entry in own)]
    # A first act writes two tails at one time: the founding, and then the rest.
    ends = {entry.tail: position for position, entry in enumerate(entries)}
    tails.sort(key=lambda own: (own[-1].at, ends[own[-1].tail]), reverse=True)
    return Tails(scope, len(tails), sum(map(len, tails)), described(project, scope, tails[:limit]))


def sound_tree(project: Project, scope: str) -> Tree:
    """A tree of the project. Raises if it does not verify."""
    if problems := (project if scope == "global" else project.require()).problems(scope):
        raise errors.BrokenRecordError(problems[0])
    return project.tree(scope)


def by_tail(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Entries in merged order, sorted into their tails."""
    found: dict[str, list[Entry]] = {}
    for entry in entries:
        found.setdefault(entry.tail, []).append(entry)
    return found


def described(project: Project, scope: str, tails: Sequence[Sequence[Entry]]) -> list[Tail]:
    """What each of some tails holds, given its entries."""
    tree, names = project.tree(scope), people.names(project, scope)
    decisions = {item.id: item for item in tree.items(kind="decision")}
    marked = {mark.payload["tail"] for mark in tree.events.find(kind=PRUNED)}
    found = []
    for entries in tails:
        last = entries[-1]
        recorded = {entry.subject for entry in entries if entry.kind == "decision.recorded"}
        touched = [decisions[id] for id in _subjects(entries) if id in decisions]
        found.append(
            Tail(
                id=last.tail,
                who=last.who,
                name=names.get(last.who),
                first=entries[0].at,
                last=last.at,
                events=len(entries),
                head=last.hash,
                kinds=dict(Counter(entry.kind for entry in entries).most_common()),
                decisions=[wording.named(item) for item in touched if item.id in recorded],
                acts_on=[wording.name(item) for item in touched if item.id not in recorded],
                marked_pruned=last.tail in marked,
            )
        )
    return found


def resolve(typed: str, tails: Collection[str], scope: str) -> str:
    """The one tail that an id, its end or its start names. It may be given as a folder's path."""
    part = typed.strip().replace("\\", "/").rstrip("/").rpartition("/")[2].lower()
    found = [id for id in tails if id.endswith(part) or id.startswith(part)]
    if len(part) < MIN_PART or not found:
        raise errors.NotFoundError(
            f"no tail of the {scope} tree is called {text.line(typed, 120)!r}; "
            "`mnema tail list` shows what there is"
        )
    if len(found) > 1:
        raise errors.NotFoundError(
            f"{text.line(typed, 120)} names {len(found):,} tails; give more of the id, which "
            "`mnema tail list --json` shows whole"
        )
    return found[0]


def _subjects(entries: Sequence[Entry]) -> list[str]:
    return list(dict.fromkeys(entry.subject for entry in entries))
