"""The sets of decisions that supersession connects."""

from mnema_features.site.cards import Card


def chains(decisions: dict[str, Card]) -> list[list[Card]]:
    """Each set, from its oldest decision on. The decisions are given newest first."""
    groups = {id: [id] for id in decisions}
    for id, card in decisions.items():
        if (by := card.item.superseded_by) and by in groups and groups[by] is not groups[id]:
            small, large = sorted((groups[id], groups[by]), key=len)
            large += small
            groups.update(dict.fromkeys(small, large))
    age = {id: -number for number, id in enumerate(decisions)}
    joined = {group[0]: group for group in groups.values() if len(group) > 1}
    return [[decisions[id] for id in sorted(ids, key=age.__getitem__)] for ids in joined.values()]
