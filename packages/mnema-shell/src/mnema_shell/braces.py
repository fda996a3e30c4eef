"""Brace expansion: `a{b,c}` and `{1..3}`."""

from mnema_shell.budget import Budget
from mnema_shell.words import Part

LONGEST_RANGE = 1000


def braces(parts: list[Part], budget: Budget) -> list[list[Part]]:
    """The words that one word becomes. A very long range becomes a single unknown."""
    if not any(part.bare and "{" in part.text for part in parts):
        return [parts]
    pending, words = [[atom for part in parts for atom in _atoms(part, budget)]], []
    while pending:
        atoms = pending.pop()
        budget.spend("expanded words", len(atoms))
        if group := _group(atoms):
            start, end, choices = group
            budget.spend("expanded words", len(choices) * (len(atoms) - end + start))
            pending += (atoms[:start] + choice + atoms[end + 1 :] for choice in reversed(choices))
        else:
            words.append(atoms)
    return words


def _atoms(part: Part, budget: Budget) -> list[Part]:
    if not part.bare:
        return [part]
    text = part.text
    for mark in "{,}":
        budget.spend("expanded words", text.count(mark))
        text = text.replace(mark, f"\n{mark}\n")
    return [Part("text", piece) for piece in text.split("\n") if piece]


def _group(atoms: list[Part]) -> tuple[int, int, list[list[Part]]] | None:
    """The leftmost pair of braces that offers choices."""
    opened: list[list[int]] = []
    best: list[int] = []
    for index, atom in enumerate(atoms):
        mark = atom.text if atom.bare else ""
        if mark == "{":
            opened.append([index])
        elif mark == "," and opened:
            opened[-1].append(index)
        elif mark == "}" and opened:
            cuts = [*opened.pop(), index]
            offers = len(cuts) > 2 or (index == cuts[0] + 2 and _bounds(atoms[index - 1]))
            if offers and (not best or cuts[0] < best[0]):
                best = cuts
    if not best:
        return None
    if len(best) == 2:
        return best[0], best[1], _range(atoms[best[0] + 1])
    return best[0], best[-1], [atoms[best[n] + 1 : best[n + 1]] for n in range(len(best) - 1)]


def _bounds(atom: Part) -> tuple[int, int, int] | None:
    ends = atom.text.split("..") if atom.bare and len(atom.text) < 64 else []
    if len(ends) not in (2, 3):
        return None
    try:
        convert = ord if ends[0].isalpha() and ends[1].isalpha() else int
        return convert(ends[0]), convert(ends[1]), abs(int(ends[2])) or 1 if ends[2:] else 1
    except (TypeError, ValueError):
        return None


def _range(atom: Part) -> list[list[Part]]:
    first, last, step = _bounds(atom) or (0, 0, 1)
    if abs(last - first) // step >= LONGEST_RANGE:
        return [[Part("opaque")]]
    values = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    ends = atom.text.split("..")[:2]
    width = max(map(len, ends)) if any(end[0] == "0" and end[1:] for end in ends) else 0
    spelled = (chr(value) if ends[0].isalpha() else str(value).zfill(width) for value in values)
    return [[Part("text", text, True)] for text in spelled]
