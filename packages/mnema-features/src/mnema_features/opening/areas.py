"""Sums up by area the decisions that an opening has no room for."""

from collections import Counter
from collections.abc import Collection, Mapping

from mnema.plugin import Snippet
from mnema.sdk import Item, Project, paths, queries, rels, text, visibility, wording
from mnema_features.opening.page import size

# Only a tree's newest decisions are sorted into areas, which keeps the cost flat.
MAX_SORTED = 300
MAX_AREAS, MAX_TOPICS, MAX_TITLES = 12, 8, 60
HEADING = "{} in force {} not shown here{}:"
GUARDS = ", and a guard binds whether shown or not"
ELSEWHERE = "- {:,} in other areas"
ASK = (
    "To ask: governing_rules or `mnema why PATH` for a path, the search tool for a topic, "
    "`mnema decision list` for all."
)
PATH, TAG, IMPORTED, NONE = "under {}", "tagged {}", "imported from {}", "with no path or tag"
# How an area is worded, and its name.
Area = tuple[str, str]


class Summary:
    """Counts what is not shown, each decision in one area."""

    def __init__(self, project: Project, total: int, loaded: Collection[str]) -> None:
        self._total = total
        self._titles: dict[str, str] = {}
        self._areas: dict[str, Area] = {}
        registry = project.registry
        addressed = {*registry.address_rels(), *registry.guard_rels("content")}
        for tree in project.trees() + project.inherited():
            names = {*addressed, rels.TAG, rels.IMPORTED} & tree.rels
            best: dict[str, tuple[int, str, str]] = {}
            rows = queries.served_with_links(tree, names, MAX_SORTED + len(loaded))
            for id, title, rel, target in (row for row in rows if row[0] not in loaded):
                link = 0 if rel in addressed else 1 if rel == rels.TAG else 2, target, rel
                self._titles[id], best[id] = title, min(link, best.get(id, link))
            self._areas |= {
                id: _area(project, rel, target) for id, (_, target, rel) in best.items()
            }

    def size(self, shown: Mapping[str, Item], room: int) -> int:
        """The bytes to keep for the summary, of at most `room`."""
        said = sum(size(f"{s.heading}\n{s.text}") for s in self.snippets(shown, room, False, 0))
        return min(room, said + size(ELSEWHERE.format(self._total)))

    def snippets(
        self, shown: Mapping[str, Item], room: int, guards_missed: bool, rank: int
    ) -> list[Snippet]:
        """The summary, with as many areas as fit. The count is given whatever the room."""
        served = (item for item in shown.values() if visibility.recalled(item))
        if (left := self._total - sum(item.kind == "decision" for item in served)) <= 0:
            return []
        count, verb = text.count(left, "more decision"), "is" if left == 1 else "are"
        heading = HEADING.format(count, verb, GUARDS if guards_missed else "")
        by_area = self._by_area(shown)
        older = left - sum(map(len, by_area.values()))
        lines, last = list[str](), [f"- {older:,} older, in any area"] if older > 0 else []
        room -= sum(map(size, [heading, *last, ASK, ELSEWHERE.format(left)]))
        for area, ids in sorted(by_area.items(), key=lambda pair: (-len(pair[1]), pair[0])):
            said = f"- {len(ids):,} {area[0].format(wording.quote(area[1], 80))}"
            # A folder of documents says little of what they are about.
            topics = self._topics(ids) if area[0] in (IMPORTED, NONE) else ""
            line = next((one for one in (said + topics, said) if size(one) <= room), "")
            if not line or len(lines) == MAX_AREAS:
                break
            lines.append(line)
            room, left = room - size(line), left - len(ids)
        if (elsewhere := left - older) > 0:
            lines.append(ELSEWHERE.format(elsewhere))
        return [Snippet("\n".join([*lines, *last, ASK]), "", heading, rank)]

    def _by_area(self, shown: Mapping[str, Item]) -> dict[Area, list[str]]:
        """The ids in each area. A folder that holds few counts with the one above it."""
        areas = {id: area for id, area in self._areas.items() if id not in shown}
        sizes = Counter(areas.values())
        common = sizes.most_common()[: MAX_AREAS - 2]
        large = {area for area, count in common if count >= max(2, len(areas) // 50)}
        found: dict[Area, list[str]] = {}
        for id, (form, name) in areas.items():
            folded = form == PATH and (form, name) not in large and "*" not in name
            area = form, name.partition("/")[0] if folded else name
            # A file that was imported from no folder is no area by itself.
            found.setdefault(
                (NONE, "") if form == IMPORTED and sizes[area] == 1 else area, []
            ).append(id)
        return found

    def _topics(self, ids: list[str]) -> str:
        """The words that most of these decisions' titles have."""
        from mnema.sdk import words

        titles = (self._titles[id][:200] for id in ids[:MAX_TITLES])
        terms = (term for title in titles for term in words.terms(title))
        counted = Counter(
            t for t in terms if len(t) > 2 and t.isalpha() and t not in words.EVERYDAY
        )
        topics = ", ".join(term for term, _ in counted.most_common()[:MAX_TOPICS])
        return f", about {wording.quote(topics, 120)}" if topics else ""


def _area(project: Project, rel: str, target: str) -> Area:
    if rel == rels.TAG:
        return TAG, target
    if rel == rels.IMPORTED:
        return IMPORTED, target.rpartition("/")[0] or target
    if not rel:
        return NONE, ""
    if rel != rels.GOVERNS and (terms := project.registry.terms(rel, target)):
        by_content = project.registry.relation(rel).target == "content"
        target = terms.addresses[0] if by_content else terms.target
    address = paths.split(target)
    return PATH, paths.spell(paths.stem(address)[:2] or address)
