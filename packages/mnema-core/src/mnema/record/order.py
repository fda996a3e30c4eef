"""The merged order of a tree's tails, and ranks that let it be kept by sorting."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

from mnema.record.entry import Entry

STEP_BYTES = 62
_PUNCTUATION = str.maketrans("", "", "-:.TZ")


def merged(tails: Sequence[Sequence[Entry]]) -> Iterator[Entry]:
    """Merge tails by taking the earliest head whose citations, where present, were taken."""
    cited = {hash for tail in tails for entry in tail for hash in entry.after}
    untaken = {entry.hash for tail in tails for entry in tail if entry.hash in cited}
    ready: list[tuple[str, str, int, int]] = []
    waiting: dict[str, list[tuple[int, int]]] = {}

    def offer(number: int, position: int) -> None:
        if position < len(tails[number]):
            entry = tails[number][position]
            for hash in entry.after:
                if hash in untaken:
                    waiting.setdefault(hash, []).append((number, position))
                    return
            heapq.heappush(ready, (entry.at, entry.tail, number, position))

    for number in range(len(tails)):
        offer(number, 0)
    # A citation is inside the hash that cites it, so there is no cycle and some head is ready.
    while ready:
        _, _, number, position = heapq.heappop(ready)
        entry = tails[number][position]
        yield entry
        offer(number, position + 1)
        if entry.hash in untaken:
            untaken.remove(entry.hash)
            for number, position in waiting.pop(entry.hash, ()):
                offer(number, position)


def rank(entry: Entry, before: Iterable[bytes]) -> bytes:
    """Bytes that sort in merged order, given the ranks of the entry's predecessor and citations.

    An entry becomes ready when the last of those is taken. It then waits for every head with a
    smaller key, but never behind one that an entry it follows had already overtaken. So its rank
    is that last rank, less the trailing steps that its own key exceeds, plus its own key. A rank
    depends only on ancestors, so new entries never disturb old ones.
    """
    step = bytes.fromhex(f"0{(entry.at + entry.tail).translate(_PUNCTUATION)}{entry.seq:010x}")
    last = max(before, default=b"")
    while last and last[-STEP_BYTES:] < step:
        last = last[:-STEP_BYTES]
    return last + step
