"""Judges a write by what it adds. Matches are counted before and after, so no diff is needed."""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial

from mnema.plugin import Change
from mnema.sdk import MnemaError, Violation, paths, rules
from mnema_features.content import REQUIRES
from mnema_features.content.document import Document, Match, document, is_binary

# What a formatter may change, beside spaces, while the code stays the same.
FORMATTING = str.maketrans("'", '"', ",;")
Likeness = Callable[[Match], Hashable]


def find(own: Sequence[rules.Rule], change: Change) -> list[Violation]:
    """Where a change breaks some rules that reach its path."""
    old, new = change.fragments or (change.old or "", change.new or "")
    is_unknown = change.old is None and not (change.is_new or change.fragments)
    if is_unknown or is_binary(old) or is_binary(new):
        return []
    before, after, nothing = (document(change.path, text) for text in (old, new, ""))
    present = after.may_match([rule.address for rule in own if not rule.terms.syntax])
    found: list[Violation] = []
    for rule in own:
        earlier = nothing if _comes_under(rule, change) else before
        is_worth_it = rule.terms.syntax or rule.address in present
        now = after.matches(rule.terms) if is_worth_it else []
        if rule.rel == REQUIRES:
            if not now and _must_hold_it(rule, change, earlier, after):
                found.append(Violation(rule, 1, "", "", _key(rule.address)))
        elif now:
            found += _added(rule, earlier, after, change)
    return found


def _comes_under(rule: rules.Rule, change: Change) -> bool:
    """Whether the file is moved in from where the rule did not reach it."""
    source = change.moved_from
    return bool(source) and (os.path.isabs(source) or not rule.covers(paths.split(source)))


def _must_hold_it(rule: rules.Rule, change: Change, before: Document, after: Document) -> bool:
    """Whether a change that leaves no match makes a new file, or takes the last match out."""
    if change.fragments:
        whole = Document(change.path, change.old or "")
        return 0 < len(whole.matches(rule.terms)) <= len(before.matches(rule.terms))
    if not before.text.strip():
        return bool(after.text.strip()) and _works_here(rule)
    return bool(before.matches(rule.terms))


def _works_here(rule: rules.Rule) -> bool:
    from mnema_features.content.recording import check

    try:
        check(rule.terms)
    except MnemaError:
        return False
    return True


def _added(
    rule: rules.Rule, before: Document, after: Document, change: Change
) -> Iterator[Violation]:
    """The matches that no earlier one accounts for."""
    old, new = before.matches(rule.terms), after.matches(rule.terms)
    every = new
    if old:
        # Of two equal lines, the old one is that which still has its neighbours.
        in_old, in_new = partial(_in_its_place, before), partial(_in_its_place, after)
        old, new = _unpaired(old, new, in_old, in_new), _unpaired(new, old, in_new, in_old)
    for like in (_on_its_line, _alone, _by_its_start):
        old, new = _unpaired(old, new, like, like), _unpaired(new, old, like, like)
    # Each is numbered after the equals that stay, so that approving one approves no later copy.
    numbers = Counter(map(_on_its_line, every if new else ())) - Counter(map(_on_its_line, new))
    for match in new:
        numbers[alike := _on_its_line(match)] += 1
        line = 0 if change.fragments else after.line_in_file(match)
        column = None if change.fragments else after.column_in_file(match)
        key = _key(rule.address, *alike, numbers[alike])
        yield Violation(rule, line, match.text, match.source, key, column)


def _unpaired(
    these: list[Match], those: list[Match], of_these: Likeness, of_those: Likeness
) -> list[Match]:
    """These matches, less one for each of those that is like it."""
    spare, left = Counter(map(of_those, those)), []
    for match in these:
        spare[like := of_these(match)] -= 1
        if spare[like] < 0:
            left.append(match)
    return left


def _in_its_place(within: Document, match: Match) -> tuple[str, str, str]:
    return match.text, match.source, within.neighbours(match)


def _on_its_line(match: Match) -> tuple[str, str]:
    return _bare(match.text), _bare(match.source)


def _alone(match: Match) -> str:
    return _bare(match.text)


def _by_its_start(match: Match) -> tuple[str, str]:
    """A match of several lines stays the same one while its inside is edited."""
    first, line_break, _ = match.text.strip().partition("\n")
    return _bare(first), line_break


def _bare(text: str) -> str:
    return "".join(text.split()).translate(FORMATTING)


def _key(*parts: object) -> str:
    from hashlib import sha256

    return sha256(ascii(parts).encode()).hexdigest()[:16]
