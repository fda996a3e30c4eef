"""What an act's writer provably knew of the entries and people that it names.

Such text is *borrowed* from other events, which a cherry-pick may leave behind. It is put between
marks, so that the rest of a page can be checked without it.
"""

from collections.abc import Sequence

from mnema.sdk import Entry, Fold, Tree, amendments
from mnema_features.pages.literal import span

# No recorded text holds these by the time it is on a page.
OPEN_NAME, OPEN_QUOTE, CLOSE = "\x01", "\x02", "\x03"
NAMELESS = "a contributor"
LINKED, UNLINKED = "knowledge.linked", "link.retracted"
TEXTS = ("decision.recorded", "skill.created", "task.created")


class Sight:
    """The record as it stood before an act, going only by the events that the act had in sight."""

    def __init__(self, tree: Tree, act: Sequence[Entry]) -> None:
        self._events, self._first = tree.events, act[0]
        self._made = {entry.subject: entry for entry in reversed(act) if entry.kind in TEXTS}
        self._seen: dict[str, list[Entry]] = {}
        self._author = self._declared_name()

    def author(self) -> str:
        """Who acted: the name that they have declared, if any, and their identity."""
        name = span(self._author) if self._author else NAMELESS
        return f"{OPEN_NAME}{name}{CLOSE} ({span(self._first.who[:17])})"

    def fields(self, id: str) -> dict[str, str]:
        """The text of a decision, skill or task, as last amended. A note's is never repeated."""
        if id in self._made:
            return dict(self._made[id].payload)
        seen = self._about(id)
        if not (text := next((entry for entry in seen if entry.kind in TEXTS), None)):
            return {}
        fields = dict(text.payload)
        if "adr" in fields:
            linked = [entry for entry in seen if entry.kind in (LINKED, UNLINKED)]
            moved = [entry for entry in seen if entry.payload.get("from")]
            counted = amendments.in_effect(linked, moved, self._events.sees)
            fields["rule"] = amendments.recorded_rule(text, linked)
            fields |= dict(filter(None, map(amendment, counted)))
        return {field: said for field, said in fields.items() if said}

    def title(self, id: str) -> str:
        fields = self.fields(id)
        return fields.get("title") or fields.get("name") or ""

    def name(self, id: str) -> str:
        """An entry's label and title, or else the end of its id."""
        label, title = self.fields(id).get("adr"), self.title(id)
        said = span(f"{label}: {title}" if label else title or short(id))
        return said if id in self._made else f"{OPEN_NAME}{said}{CLOSE}"

    def links(self, id: str) -> list[tuple[str, str]]:
        """The relation and target of each link that stood on an entry."""
        return sorted(self.makers(id))

    def state(self, id: str) -> str | None:
        """The state that an entry's last move left it in."""
        moves = (entry for entry in reversed(self._about(id)) if "to" in entry.payload)
        return next((move.payload["to"] for move in moves), None)

    def makers(self, id: str) -> dict[tuple[str, str], set[str]]:
        """Who asserted each link on an entry, by its relation and target."""
        seen = [entry for entry in self._about(id) if entry.kind in (LINKED, UNLINKED)]
        makers: dict[tuple[str, str], set[str]] = {}
        for link in Fold(seen, self._events).links:
            makers.setdefault((link.rel, link.target), set()).add(link.who)
        return makers

    def _about(self, id: str) -> list[Entry]:
        if id not in self._seen:
            self._seen[id] = self._in_sight(self._events.of(id))
        return self._seen[id]

    def _declared_name(self) -> str:
        who = self._first.who
        accounts = self._in_sight(self._events.find(subject=who, kind="account.linked"))
        names = [e.payload for e in accounts if (e.who, e.payload["service"]) == (who, "name")]
        return str(names[-1]["account"][:60]) if names else ""

    def _in_sight(self, entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if self._events.sees(self._first, entry)]


def amendment(entry: Entry) -> tuple[str, str | None] | None:
    """The field that an event amends, as a decision's payload names it, and its new value."""
    change = amendments.change(entry)
    return ("rationale", change[1]) if change and change[0] == "body" else change


def quoted(*paragraphs: str | None) -> str:
    """Borrowed paragraphs as a block quote, to go at the end of a paragraph of the act's own."""
    lines = "\n\n".join(filter(None, paragraphs)).split("\n") if any(paragraphs) else []
    quote = "".join(f"\n> {line}" if line else "\n>" for line in lines)
    return OPEN_QUOTE + (quote and f"\n{quote}") + CLOSE


def unmarked(markdown: str) -> str:
    return markdown.replace(OPEN_NAME, "").replace(OPEN_QUOTE, "").replace(CLOSE, "")


def short(id: str) -> str:
    return id[-8:] if len(id) == 36 else id
