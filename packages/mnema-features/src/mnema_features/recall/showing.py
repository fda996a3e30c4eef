"""How recalled items are worded: in full while there is room, then a line each."""

from collections.abc import Sequence

from mnema.plugin import Snippet
from mnema.sdk import Item, files, text, wording
from mnema_features.recall.engine import Hit

HEADING = f"mnema recalls. {wording.DATA}"
ROOMY, TIGHT = 0.7, 0.4
SHORT = 600
# In bytes, so that one line each for the rest always fits under a host's ceiling.
BUDGET = 6500


def snippets(hits: Sequence[Hit], free: float | None) -> list[Snippet]:
    """`free` is the share of the context that is free, or None where the host does not tell."""
    made, room = [], BUDGET
    for place, hit in enumerate(hits):
        item = hit.item
        if free is None:
            whole = len(item.body) <= SHORT
        else:
            whole = free >= ROOMY or (free >= TIGHT and place == 0)
        said = full(item) if whole else brief(item)
        if whole and len(said.encode()) > room:
            said = _cut(item, room) if place == 0 else brief(item)
        room -= len(said.encode())
        made.append(Snippet(said, key(item), HEADING, rank=30, item=item.id))
    return made


def key(item: Item) -> str:
    """A rule that came beside a write has been sent too."""
    return f"rule {item.id}" if item.in_force else f"note {item.id} {files.checksum(item.body)}"


def full(item: Item) -> str:
    if item.kind == "decision":
        return f"- {wording.cite(item)} {wording.reasons(item, BUDGET)}"
    lines = text.visible(item.text.replace("\n", ": ", item.kind == "observation")).split("\n")
    lead = f"- {wording.name(item)} ({wording.standing(item)}):"
    if len(lines) == 1:
        return f"{lead} {wording.quote(lines[0], 0)}"
    return "\n".join([lead, *(f"  > {line}".rstrip() for line in lines)])


def brief(item: Item) -> str:
    line = wording.quote(item.headline, 110)
    more = f" More: read_record {text.line(item.label)}" * (line != wording.quote(item.body, 0))
    return f"- {wording.name(item)} ({wording.standing(item)}): {line}{more}"


def _cut(item: Item, room: int) -> str:
    start = full(item).encode()[: room - 80].decode(errors="ignore")
    return f"{start}…\n  The rest: read_record {text.line(item.label)}"
