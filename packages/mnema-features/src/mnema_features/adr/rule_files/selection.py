"""Chooses the passages that state rules, and words each so that it stands alone."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from mnema_features.adr import outline, words
from mnema_features.adr.rule_files import leads, sentences
from mnema_features.adr.rule_files import vocabulary as known
from mnema_features.adr.rule_files.passages import Passage
from mnema_features.adr.rule_files.sentences import Force

MAX_CODE_LINES = 6
MAX_LEAD_CHARS = 90
MIN_GIST_CHARS = 40
MAX_PREAMBLE_CHARS = 200


class Rule(NamedTuple):
    """A rule: its own `pieces` of the file, and the sentences that say it.

    `lead` is the condition or ban that it stands under. Without that it may say the opposite.
    """

    pieces: Sequence[str]
    headings: Sequence[str]
    lead: str
    said: Sequence[str]
    gist: str

    @property
    def wording(self) -> str:
        return ": ".join(filter(None, (self.lead, " ".join(self.said))))

    @property
    def headline(self) -> str:
        lead = textwrap.shorten(self.lead, MAX_LEAD_CHARS, placeholder="…")
        return ": ".join(filter(None, (lead, self.gist)))


def rules(
    passages: Sequence[Passage], audience: Literal["agents", "anyone", "people"]
) -> list[Rule]:
    """A file's rules. One that is not for agents holds much else, so more is asked of them."""
    everything = [one for passage in passages for one in (passage, *passage.items)]
    if not sentences.is_english(" ".join(piece for one in everything for piece in one.pieces)):
        return [rule for passage in passages for rule in _bullets_unread(passage)]
    if audience == "people":
        passages = [passage for passage in passages if _is_about_the_work(passage.headings)]
    found = [rule for passage in passages for rule in _rules_in(passage, audience == "agents")]
    return [
        one for one in found if audience != "people" or not known.FOR_PEOPLE.search(one.headline)
    ]


def _is_about_the_work(headings: Sequence[str]) -> bool:
    inner = " ".join(headings[1:] or headings)
    return bool(known.WORK_HEADING.search(inner) or known.RULES_HEADING.search(inner))


def _rules_in(passage: Passage, for_agents: bool) -> Iterator[Rule]:
    """The rules of a paragraph and of the list that it introduces."""
    least = _least_force(passage.headings, for_agents)
    if not for_agents and any(map(known.DESCRIPTION_HEADING.search, passage.headings[1:])):
        return
    said = _sentences(passage)
    intro = said.pop() if said and (passage.items or passage.code or said[-1][-1:] == ":") else ""
    if rule := _rule(passage, said, "", max(least, Force.TELLS)):
        yield rule
    lead, force = leads.of(passage.headings, intro), sentences.force(intro)
    has_occasion = bool(known.OCCASION.search(lead))
    opens = leads.is_open_ended(intro)
    steps = [item for item in passage.items if item.kind == "step"]
    if passage.code:
        is_duty = force is Force.INSISTS or (has_occasion and (force or _is_about_finishing(lead)))
        if is_duty and len(passage.code) <= MAX_CODE_LINES:
            yield _whole(passage, intro, passage.code, [f"`{line}`" for line in passage.code])
        return
    asking = [item for item in passage.items if max(_forces(item), default=0)]
    is_told = for_agents and len(asking) * 2 > len(steps)
    is_procedure = bool(steps) and has_occasion and (is_told or _is_about_finishing(lead))
    is_enumeration = (
        not (opens or leads.restricts(lead)) and len(asking) * 2 <= len(passage.items) > 0
    )
    if is_procedure or (is_enumeration and (force >= max(least, 1) or _is_about_finishing(lead))):
        pieces = [piece for item in passage.items for piece in (*item.pieces, *item.code)]
        yield _whole(passage, intro, pieces, [" ".join(_sentences(one)) for one in passage.items])
        return
    for item in passage.items:
        needed = least
        if has_occasion and for_agents:
            needed = Force.TELLS
        elif item.kind == "step" and least is not Force.NONE:
            needed = Force.INSISTS
        elif intro and not known.RULES_HEADING.search(intro):
            needed = max(least, Force.TELLS)
        if rule := _rule(item, _sentences(item), intro, needed, opens or leads.bans(lead)):
            yield rule


def _least_force(headings: Sequence[str], for_agents: bool) -> Force:
    """What a passage needs to count as a rule, by the nearest heading that says what it holds."""
    for heading in reversed(headings[1:] or headings):
        if known.RULES_HEADING.search(heading):
            return Force.NONE if for_agents and heading == headings[-1] else Force.TELLS
        if known.DESCRIPTION_HEADING.search(heading):
            return Force.INSISTS
    if not for_agents:
        return Force.INSISTS
    return Force.TELLS if any(headings) else Force.NONE


def _rule(
    passage: Passage, said: list[str], intro: str, needed: Force, completes: bool = False
) -> Rule | None:
    """A passage as a rule, if it asks enough or `completes` a lead-in that does."""
    if not said or not _has_words(passage.pieces):
        return None
    forces = list(map(sentences.force, said))
    first = next((at for at, force in enumerate(forces) if force), 0)
    if first > 1 or sentences.is_entry(said[0]):
        needed = Force.INSISTS
    if not (completes or (max(forces) >= needed and (any(forces) or _is_convention(said[0])))):
        return None
    refers_back = bool(known.REFERS_BACK.match(said[first]))
    dangles = refers_back and not first and passage.kind == "paragraph" and ": " not in said[0]
    if dangles and max(forces) < Force.INSISTS:
        return None
    opening = sentences.bare(said[0])
    lead = leads.of(passage.headings, intro, already_bans=bool(known.BAN.match(opening)))
    # "Must be unique" has its subject in the lead-in.
    if opening.startswith(("must", "should")):
        lead = lead or intro.rstrip(": ")
    # A list item is one thought, but a paragraph may come to its rule late.
    is_late = passage.kind == "paragraph" or len(" ".join(said[:first])) > MAX_PREAMBLE_CHARS
    start = max(first - refers_back, 0) if is_late else 0
    gist = " ".join(said[start : first + 1])
    if gist.endswith(":") or len(gist) < MIN_GIST_CHARS:
        gist = " ".join(said[start:])
    return Rule(passage.pieces, passage.headings, lead, said[start:], gist)


def _whole(passage: Passage, intro: str, pieces: list[str], parts: list[str]) -> Rule:
    """A list or a block of code with what introduces it, as one rule."""
    lead = leads.of(passage.headings)
    said = "; ".join(part.rstrip(".;,") for part in parts if part)
    said = f"{intro.rstrip(':.')}: {said}" if intro else said
    if known.OCCASION.search(intro) and not leads.restricts(lead):
        lead = ""
    return Rule([*passage.pieces, *pieces], passage.headings, lead, [said], said)


def _bullets_unread(passage: Passage) -> Iterator[Rule]:
    """In a language whose grammar is not known, each bullet, under words that may forbid it."""
    intro = "".join(_sentences(passage)[-1:])
    for item in passage.items:
        said = _sentences(item)
        if item.kind == "bullet" and _has_words(item.pieces) and said[0][:1] != "`":
            lead = ": ".join(filter(None, (*passage.headings[1:][-1:], intro.rstrip(": "))))
            lead = sentences.plain(lead) or leads.of(passage.headings)
            yield Rule(item.pieces, item.headings, lead, said, said[0])


def _sentences(passage: Passage) -> list[str]:
    """A passage's sentences. A list item that ends in a colon takes in the commands below it."""
    pieces = list(map(sentences.plain, passage.pieces))
    has_commands = passage.kind != "paragraph" and 0 < len(passage.code) <= MAX_CODE_LINES
    if has_commands and pieces and pieces[-1].endswith(":"):
        pieces[-1] += " " + "; ".join(f"`{line}`" for line in passage.code)
    closed = [one if one[-1:] in ".!?:;," else f"{one};" for one in pieces[:-1]] + pieces[-1:]
    return [one for piece in closed for one in sentences.split(piece) if one]


def _forces(passage: Passage) -> list[Force]:
    return list(map(sentences.force, _sentences(passage)))


def _has_words(pieces: Sequence[str]) -> bool:
    """Whether a passage is more than a word, a link or the `@` import of another file."""
    said = outline.LINK.sub("", " ".join(pieces)[: outline.MAX_LINE_CHARS])
    is_long = len(words.bare(said).split()) > 1 or (not said.isascii() and len(said) > 5)
    return is_long and not pieces[0].startswith("@")


def _is_convention(sentence: str) -> bool:
    """Whether a statement says how things are done here, as "Tests use fixtures" does."""
    said = sentences.bare(sentence)
    return bool(known.CONVENTION.match(said)) and not known.POINTER.match(said)


def _is_about_finishing(lead: str) -> bool:
    return bool(known.FINISHING.search(lead))
