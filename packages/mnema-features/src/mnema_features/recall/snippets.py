"""Words recalled items for a model: in full while there is room, then a line each."""

from collections.abc import Sequence

from mnema.plugin import Snippet
from mnema.sdk import Item, files, text, wording

HEADING = f"mnema recalls. {wording.DATA}"
# The share of the context that must be free for every item, or the best one, to come in full.
FREE_FOR_ALL, FREE_FOR_FIRST = 0.7, 0.4
# Where the host does not say what is free, an item this short comes in full.
MAX_SHORT_CHARS = 600
# One line each for the rest then still fits under a host's ceiling.
MAX_FULL_BYTES = 6500


def snippets(items: Sequence[Item], free: float | None) -> list[Snippet]:
    """A snippet for each item. `free` is the share of the context that is free, if known."""
    made: list[Snippet] = []
    room = MAX_FULL_BYTES
    for item in items:
        first = not made
        if free is None:
            in_full = len(item.body) <= MAX_SHORT_CHARS
        else:
            in_full = free >= (FREE_FOR_FIRST if first else FREE_FOR_ALL)
        said = _full(item) if in_full else _brief(item)
        if in_full and len(said.encode()) > room:
            said = _cut(item, room) if first else _brief(item)
        room -= len(said.encode())
        made.append(Snippet(said, sent_key(item), HEADING, rank=30).with_item(item.id))
    return made


def sent_key(item: Item) -> str:
    """The key by which an item is sent once. A rule's is the same as beside a write."""
    return f"rule {item.id}" if item.in_force else f"note {item.id} {files.checksum(item.body)}"


def _full(item: Item) -> str:
    if item.kind == "decision":
        return f"- {wording.cite(item)} {wording.reasons(item, MAX_FULL_BYTES)}"
    said = item.text.replace("\n", ": ", 1) if item.kind == "observation" else item.text
    lines = text.visible(said).split("\n")
    lead = f"- {wording.name(item)} ({wording.standing(item)}):"
    if len(lines) == 1:
        return f"{lead} {wording.quote(lines[0], 0)}"
    return "\n".join([lead, *(f"  > {line}".rstrip() for line in lines)])


def _brief(item: Item) -> str:
    line = wording.quote(item.headline, 110)
    more = f" More: read_record {text.line(item.label)}"
    is_whole = line == wording.quote(item.body, 0)
    return f"- {wording.name(item)} ({wording.standing(item)}): {line}{'' if is_whole else more}"


def _cut(item: Item, room: int) -> str:
    start = _full(item).encode()[: room - 80].decode(errors="ignore")
    return f"{start}…\n  The rest: read_record {text.line(item.label)}"
