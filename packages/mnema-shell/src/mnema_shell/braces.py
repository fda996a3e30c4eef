"""Brace expansion: `a{b,c}` and `{1..3}`."""

from itertools import pairwise

from mnema_shell.budget import Budget
from mnema_shell.words import Part

MAX_RANGE_LENGTH = 1000


def expand_braces(parts: list[Part], budget: Budget) -> list[list[Part]]:
    """The words that one word becomes. A very long range becomes a single unknown."""
    if not any(part.bare and "{" in part.text for part in parts):
        return [parts]
    pending, words = [[atom for part in parts for atom in _atoms(part, budget)]], []
    while pending:
        atoms = pending.pop()
        budget.spend("expanded words", len(atoms))
        if group := _first_group(atoms):
            start, end, choices = group
            budget.spend("expanded words", len(choices) * (len(atoms) - end + start))
            pending += (atoms[:start] + choice + atoms[end + 1 :] for choice in reversed(choices))
        else:
            words.append(atoms)
    return words


def _atoms(part: Part, budget: Budget) -> list[Part]:
    """A part cut up so that each unquoted brace and comma stands alone."""
    if not part.bare:
        return [part]
    text = part.text
    for mark in "{,}":
        budget.spend("expanded words", text.count(mark))
        text = text.replace(mark, f"\n{mark}\n")
    return [Part("text", piece) for piece in text.split("\n") if piece]


def _first_group(atoms: list[Part]) -> tuple[int, int, list[list[Part]]] | None:
    """The leftmost pair of braces that offers choices: where it opens and closes, and those."""
    opened: list[list[int]] = []
    leftmost: list[int] = []
    for index, atom in enumerate(atoms):
        mark = atom.text if atom.bare else ""
        if mark == "{":
            opened.append([index])
        elif mark == "," and opened:
            opened[-1].append(index)
        elif mark == "}" and opened:
            cuts = [*opened.pop(), index]
            offers = len(cuts) > 2 or (index == cuts[0] + 2 and _range_bounds(atoms[index - 1]))
            if offers and (not leftmost or cuts[0] < leftmost[0]):
                leftmost = cuts
    if not leftmost:
        return None
    if len(leftmost) == 2:
        return leftmost[0], leftmost[1], _range(atoms[leftmost[0] + 1])
    return leftmost[0], leftmost[-1], [atoms[start + 1 : end] for start, end in pairwise(leftmost)]


def _range_bounds(atom: Part) -> tuple[int, int, int] | None:
    """The first value, last value and step of `1..9`, `a..z` or `1..9..2`."""
    ends = atom.text.split("..") if atom.bare and len(atom.text) < 64 else []
    if len(ends) not in (2, 3):
        return None
    try:
        convert = ord if ends[0].isalpha() and ends[1].isalpha() else int
        step = abs(int(ends[2])) if len(ends) == 3 else 1
        return convert(ends[0]), convert(ends[1]), step or 1
    except (TypeError, ValueError):
        return None


def _range(atom: Part) -> list[list[Part]]:
    first, last, step = _range_bounds(atom) or (0, 0, 1)
    if abs(last - first) // step >= MAX_RANGE_LENGTH:
        return [[Part("opaque")]]
    values = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    ends = atom.text.split("..")[:2]
    width = max(map(len, ends)) if any(end[0] == "0" and end[1:] for end in ends) else 0
    spelled = (chr(value) if ends[0].isalpha() else str(value).zfill(width) for value in values)
    return [[Part("text", text, quoted=True)] for text in spelled]
