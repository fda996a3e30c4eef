"""The geometry of the timeline and of the supersession chains."""

from datetime import datetime, timedelta
from typing import NamedTuple

from mnema_features.site.contents import Card, Contents

# In pixels.
ROW_HEIGHT, RAIL_X, TOP_MARGIN = 54, 26, 16


class Stretch(NamedTuple):
    """A time spent in one state. Positions are percentages of the timeline's width."""

    state: str
    start: float
    end: float


class Timeline(NamedTuple):
    """The dates on the axis, by position, and each decision's stretches."""

    ticks: list[tuple[int, str]]
    lives: list[tuple[Card, list[Stretch]]]


class Chain(NamedTuple):
    """Decisions with their heights in pixels, and the SVG path of each arrow."""

    height: int
    nodes: list[tuple[Card, int]]
    arrows: list[str]


def timeline(shown: Contents) -> Timeline:
    """Every decision's states, from the first event to the build."""
    cards = list(shown.decisions.values())
    times = [shown.now, *(card.item.at for card in cards)]
    times += [move.at for card in cards for move in card.moves]
    first, last = (datetime.fromisoformat(pick(times)) for pick in (min, max))
    span = max(last - first, timedelta(seconds=1))

    def place(at: str) -> float:
        return round(2 + 96 * ((datetime.fromisoformat(at) - first) / span), 2)

    lives = []
    for card in cards:
        states = ["proposed", *(move.payload["to"] for move in card.moves)]
        starts = [place(card.item.at), *(place(move.at) for move in card.moves)]
        ends = [*starts[1:], 98 if card.standing in ("in force", "proposed") else starts[-1]]
        lives.append((card, list(map(Stretch, states, starts, ends))))
    form = "%Y-%m-%d" if span > timedelta(days=2) else "%H:%M UTC"
    ticks = [(2 + 48 * half, format(first + span * half / 2, form)) for half in range(3)]
    return Timeline(ticks, lives)


def chains(shown: Contents) -> list[Chain]:
    """One picture for each set of decisions that supersession connects, newest set first."""
    groups = {id: [id] for id in shown.decisions}
    for id, card in shown.decisions.items():
        if (by := card.item.superseded_by) and groups[by] is not groups[id]:
            small, large = sorted((groups[id], groups[by]), key=len)
            large += small
            groups.update(dict.fromkeys(small, large))
    age = {id: -number for number, id in enumerate(shown.decisions)}
    joined = {group[0]: group for group in groups.values() if len(group) > 1}
    return [
        _chain([shown.decisions[id] for id in sorted(group, key=age.__getitem__)])
        for group in joined.values()
    ]


def _chain(cards: list[Card]) -> Chain:
    heights = {card.item.id: TOP_MARGIN + ROW_HEIGHT * number for number, card in enumerate(cards)}
    arrows = [
        _arrow(heights[card.item.id], heights[card.item.superseded_by])
        for card in cards
        if card.item.superseded_by
    ]
    nodes = [(card, heights[card.item.id]) for card in cards]
    return Chain(ROW_HEIGHT * len(cards) - 6, nodes, arrows)


def _arrow(start: int, end: int) -> str:
    if end - start == ROW_HEIGHT:
        return f"M{RAIL_X} {start + 10}V{end - 11}m-4 -5l4 5l4 -5"
    return f"M{RAIL_X - 10} {start}C0 {start} 0 {end} {RAIL_X - 10} {end}m-5 -4l5 4l-5 4"
