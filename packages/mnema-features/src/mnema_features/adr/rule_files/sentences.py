"""Whether a sentence gives a rule, by its grammar."""

import re
from enum import IntEnum
from itertools import pairwise

from mnema_features.adr import outline
from mnema_features.adr.rule_files import vocabulary as known

CODE = re.compile(r"``[^`].{0,200}?``|`[^`]{1,400}`")
# A span of code is one word, whatever it holds.
SPAN = "code"
ASIDE = re.compile(r"\([^()]*\)|\"[^\"]*\"")
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)[.!?][*_)\"]* +(?=[^a-z])")
CLAUSE_END = re.compile(
    r"[;:] | [-\N{EM DASH}\N{EN DASH}]+ |\N{EM DASH}|, (?=so |but |never |do not )"
)
HOW_TO = re.compile(
    rf"(?:run|install|build|start|open|format|lint|test|use)\b.*\b(?:with|using|via) {SPAN}$"
    rf"|(?:run|use) {SPAN}(?: to (?:run|start|build|install|see|list|view)\b.*)?$"
)
LISTED_COMMAND = re.compile(rf"[^:]*: {SPAN}")
MAX_CHARS = 4000


class Force(IntEnum):
    """How a sentence speaks: it describes, tells the reader to do something, or insists."""

    NONE = 0
    TELLS = 1
    INSISTS = 2


def plain(markdown: str) -> str:
    """A text without its emphasis and links. Spans of code stay as they are."""
    markdown = outline.unlinked(markdown[:MAX_CHARS])
    marks = rf"({CODE.pattern})|\*\*|(?<![\w*])[*_](?=\w)([^*_`]+)(?<=\S)[*_](?![\w*])"
    said = re.sub(marks, lambda found: found[1] or found[2] or "", markdown)
    return re.sub(r"^\[[ xX]\] ", "", said).strip()


def split(words: str) -> list[str]:
    """The sentences of a text. None ends inside a span of code."""
    masked = CODE.sub(lambda span: "X" * len(span[0]), words)
    ends = [0, *(found.end() for found in SENTENCE_END.finditer(masked)), len(words)]
    return [words[start:end].strip() for start, end in pairwise(ends)]


def bare(sentence: str) -> str:
    """A sentence in lower case, with one word for each span of code, and without its asides."""
    said = CODE.sub(lambda span: "/" if re.match(r"`/[\w-]+`", span[0]) else SPAN, sentence)
    said = ASIDE.sub("", said).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return re.sub(r"^[^\w/]+", "", " ".join(said.split())).replace(" :", ":").rstrip(" .!")


def force(sentence: str) -> Force:
    """The most that any clause of a sentence asks of its reader."""
    said = bare(sentence)
    if known.POINTER.match(said) or known.ABOUT_THE_FILE.match(said) or said.endswith("?"):
        return Force.NONE
    if known.DUTY.search(said):
        return Force.INSISTS
    clauses = (clause.rstrip(":") for clause in CLAUSE_END.split(said))
    found = max(_of_clause(clause, is_label=f"{clause}:" in said) for clause in clauses)
    is_listed = LISTED_COMMAND.fullmatch(said) and not known.OCCASION.search(said)
    return Force.NONE if is_listed and found is Force.TELLS else found


def is_entry(sentence: str) -> bool:
    """Whether a sentence names a file or a command, and then says what that is or does."""
    name, *rest = CLAUSE_END.split(bare(sentence))
    return bool(rest and re.fullmatch(rf"{SPAN}(?:(?:,| or| and| /) {SPAN})*|\S*[/.]\S*", name))


def is_english(words: str) -> bool:
    """Whether a text is in English, as it is taken to be where nothing shows otherwise."""
    found = re.findall(r"[^\W\d]+", CODE.sub("", words).lower())
    foreign = sum(word in known.COMMON_ELSEWHERE or min(word) > "\u036f" for word in found)
    return foreign <= sum(word in known.COMMON_ENGLISH for word in found)


def _of_clause(clause: str, is_label: bool) -> Force:
    clause = re.sub(r"^[^\w/]+", "", clause)
    starts = [clause]
    if known.CONDITION.match(clause):
        starts = [clause[comma.end() :] for comma in re.finditer(", ", clause)]
    is_short = len(clause.split()) < 4
    if is_label and is_short and not re.match(r"(?:never|forbidden|always|do|use)\b", clause):
        return Force.NONE
    found = max(map(_of_command, starts), default=Force.NONE)
    is_how_to = clause.startswith("to ") or (starts == [clause] and HOW_TO.match(clause))
    if found is Force.TELLS and is_how_to and not known.OCCASION.search(clause):
        return Force.NONE
    return found


def _of_command(clause: str) -> Force:
    """The force of words that may begin with a verb of command."""
    opener = known.OPENERS.match(clause)
    rest = clause[opener.end() :] if opener else clause
    verb, *after = re.findall(r"[\w'/-]+|:", rest) or [""]
    if known.POINTER.match(rest) or (not after and verb != "forbidden"):
        return Force.NONE
    if known.BAN.match(rest):
        if verb == "no":
            is_fact = {*after[:4]} & known.FINITE_VERBS or {*after} & {"needed", "required"}
            return Force.NONE if is_fact else Force.TELLS
        describes = re.match(r"never (?!embed|exceed)\w+(?:[^su]s|ed)\b", rest)
        return Force.NONE if describes else Force.INSISTS
    verb = verb.removeprefix("re-")
    if verb in known.VERBS_OR_NOUNS:
        is_noun = after[0] not in known.OBJECTS and (
            len(after) < 3 or not known.FINITE_VERBS.isdisjoint(after[:4])
        )
        if is_noun or (after[0] in ("for", "code") and len(after) < 3):
            return Force.NONE
    elif verb not in known.VERBS:
        return Force.NONE
    insists = known.EMPHASIS.match(clause) or known.EMPHASIS.match(rest)
    contrasts = verb == "use" and re.search(r"\b(?:not|never|instead|rather than)\b", rest)
    return Force.INSISTS if insists or contrasts else Force.TELLS
