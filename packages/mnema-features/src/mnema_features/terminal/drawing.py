"""Draws a command's lines with rich: headings, tables, and recorded text behind a bar.

Every text is escaped first, and reaches rich as a `Text`, which it never reads as markup.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from mnema.sdk import cli, text

COLOURS = {
    "green": "accepted adopted active ok on passes passed installed done governs",
    "yellow": "proposed reviewed ask warn off dormant blocked",
    "red": "rejected refuse fail fails failed",
    "dim": "superseded retired retracted deprecated canceled none",
}
STATES = {word: colour for colour, words in COLOURS.items() for word in words.split()}
STATE_COLUMNS = ("State", "Standing", "Verdict", "Result")
GAP, NARROWEST, WHOLE_WORD = "  ", 8, 20
# A command is left on one line, to be copied whole. Escaped text never holds the stand-in space.
COMMAND, UNBROKEN = re.compile(r"(?:(?<=: )|(?<=`))(?:mnema|git) [^`]+"), "\ue000"


def draw(lines: Sequence[str], width: int, colour: bool) -> str:
    """The lines for a terminal of some width. Without `colour` they hold no escape at all."""
    console = Console(
        width=width,
        color_system="standard" if colour else None,
        force_terminal=True,
        markup=False,
        emoji=False,
        highlight=False,
    )
    with console.capture() as captured:
        for line in _drawn(console, lines):
            line.rstrip()
            console.print(line, soft_wrap=True)
    return captured.get()


def _drawn(console: Console, lines: Sequence[str]) -> Iterator[Text]:
    # A table's rows may have other lines between them.
    widths: dict[int, list[int]] = {}
    for quoted, run in groupby(lines, lambda line: isinstance(line, cli.Line) and line.quoted):
        if quoted:
            yield from _quoted(console, quoted)
            continue
        for line in run:
            if not (isinstance(line, cli.Line) and (table := line.table)):
                yield from _wrapped(console, line)
                continue
            if id(table) not in widths:
                widths[id(table)] = _widths(table, console.width)
                if table.headers:
                    headers = [Text(header.upper(), "dim underline") for header in table.headers]
                    yield from _row(console, headers, widths[id(table)], table.indent)
            yield from _row(console, _cells(line, table), widths[id(table)], table.indent)


def _wrapped(console: Console, line: str) -> Iterator[Text]:
    """A line, with what does not fit indented, so that no text can choose to begin a line."""
    is_heading = isinstance(line, cli.Heading)
    state = line.state if isinstance(line, cli.Line) else None
    for part in text.visible(line).split("\n"):
        indent = len(part) - len(part.lstrip(" "))
        hang = state.stop + len(GAP) if state and state.start == indent else indent + len(GAP)
        if not is_heading:
            part = COMMAND.sub(lambda found: found[0].replace(" ", UNBROKEN), part)
        styled = Text(part, "bold" if is_heading else "")
        if state:
            styled.stylize(_colour(part[state]), state.start, state.stop)
        if cell_len(part) <= console.width or part[indent:].startswith("fix: "):
            pieces = [styled]
        else:
            room = max(console.width - hang, NARROWEST)
            pieces = list(styled[hang:].wrap(console, room, overflow="fold"))
            pieces = _rejoined(styled[:hang], pieces, room)
        for piece in pieces:
            piece.plain = piece.plain.replace(UNBROKEN, " ")
            yield piece


def _rejoined(start: Text, pieces: list[Text], room: int) -> list[Text]:
    """Wrapped pieces behind their indent, less each break that falls inside a command."""
    lines = [start + pieces[0]]
    for piece in pieces[1:]:
        last = lines[-1].plain.rpartition(" ")[2]
        if UNBROKEN in last and cell_len(last) >= room - 1:
            lines[-1] += piece
        else:
            lines.append(Text(" " * len(start)) + piece)
    return lines


def _widths(table: cli.Table, width: int) -> list[int]:
    """Each column's width. The widest give way until the table fits, and an empty one has none."""
    widths, least = [], []
    for cells, header in zip_longest(zip(*table.rows, strict=True), table.headers, fillvalue=""):
        texts = [*cells, header] if any(cells) else [""]
        widths.append(min(max(map(cell_len, texts)), width))
        least.append(min(max(map(cell_len, " ".join(texts).split(" "))), WHOLE_WORD))
    room = width - len(table.indent) - len(GAP) * (sum(map(bool, widths)) - 1)
    for floors in (least, [2] * len(widths)):
        while sum(widths) > room and (wide := [n for n, w in enumerate(widths) if w > floors[n]]):
            # The last column says the most, so it keeps twice the share of any other.
            widths[max(wide, key=lambda n: widths[n] / (2 if n == len(widths) - 1 else 1))] -= 1
    return widths


def _cells(line: cli.Line, table: cli.Table) -> list[Text]:
    cells = [Text(cell) for cell in line.cells]
    cells[0].style = "cyan"
    for header, cell in zip(table.headers, cells, strict=False):
        if header in STATE_COLUMNS:
            cell.style = _colour(cell.plain)
        elif header in ("Id", "When"):
            cell.style = "dim"
    return cells


def _row(console: Console, cells: list[Text], widths: list[int], indent: str) -> Iterator[Text]:
    """One row, with each cell wrapped inside its column."""
    columns = [
        ([cell] if cell.cell_len <= width else [*cell.wrap(console, width, overflow="fold")], width)
        for cell, width in zip(cells, widths, strict=True)
        if width
    ]
    for number in range(max((len(lines) for lines, _ in columns), default=0)):
        row = Text(indent)
        for lines, width in columns:
            piece = lines[number] if number < len(lines) else Text()
            piece.rstrip()
            row.append(piece).append(" " * (width - piece.cell_len) + GAP)
        yield row


def _quoted(console: Console, quoted: cli.Quoted) -> Iterator[Text]:
    """Recorded text, with a bar before each line that no text can leave out."""
    from mnema_features.terminal.markdown import rendered

    words, room = text.visible(quoted.words), max(console.width - 4, NARROWEST)
    lines = rendered(console, words, room) if quoted.markdown else None
    for line in lines or Text(words).wrap(console, room, overflow="fold"):
        yield Text.assemble(("  │ ", "dim"), line)


def _colour(state: str) -> str:
    return STATES.get(re.split(r"\W", state.lower())[0], "")
