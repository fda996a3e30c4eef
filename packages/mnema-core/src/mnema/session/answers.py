"""What features say at a moment, and how many answers become one reply."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Verdict = Literal["refuse", "ask"]

LEFT_OUT = "({} more left out for lack of room. `mnema search` and `mnema why PATH` find them.)"


class Snippet(NamedTuple):
    """Text for the model, sent whole or not at all.

    A snippet with a `key` is sent once per session, until the context compacts. Lower ranks go
    first and are the last to be left out. Neighbours with the same `heading` share it.
    """

    text: str
    key: str = ""
    heading: str = ""
    rank: int = 50


class Answer(NamedTuple):
    """One feature's say. `omitted` counts snippets that it did not even offer."""

    verdict: Verdict | None = None
    reason: str = ""
    snippets: Sequence[Snippet] = ()
    omitted: int = 0
    warning: str = ""


class Reply(NamedTuple):
    """Everything to tell the host: `text` is for the model, `warning` for the person."""

    verdict: Verdict | None = None
    reason: str = ""
    text: str = ""
    warning: str = ""


def strictest(answers: Sequence[Answer]) -> tuple[Verdict | None, str]:
    for verdict in ("refuse", "ask"):
        if reasons := [each.reason for each in answers if each.verdict == verdict]:
            # One host lets a refusal with no reason through.
            said = "\n".join(dict.fromkeys(filter(None, reasons)))
            return verdict, said or "A mnema plugin stopped this, and gave no reason."
    return None, ""


def fit(snippets: Sequence[Snippet], omitted: int, ceiling: int) -> tuple[str, list[Snippet]]:
    """The text that fits in `ceiling` UTF-8 bytes, and the snippets that are in it."""
    room = ceiling - len(LEFT_OUT) - 12
    lines, taken, heading = [], [], ""
    for snippet in sorted(snippets, key=lambda each: each.rank):
        block = snippet.text
        if snippet.heading and snippet.heading != heading:
            block = f"{snippet.heading}\n{block}"
        size = len(block.encode("utf-8", "replace")) + 1
        if size > room:
            if size > ceiling // 2:
                continue
            break
        room, heading = room - size, snippet.heading
        lines.append(block)
        taken.append(snippet)
    if left := omitted + len(snippets) - len(taken):
        lines.append(LEFT_OUT.format(left))
    return "\n".join(lines), taken
