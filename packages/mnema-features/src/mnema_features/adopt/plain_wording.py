"""Finds the bans and duties that a rule states in so many words.

Anything that qualifies one, such as "in tests" or "when catching", makes it not plain. It is then
left to a person, or to an agent with the skill for it.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mnema_features.adopt import programs
from mnema_features.adr.rule_files import sentences, vocabulary

# Each span of code is taken out of the text, and this stands in its place.
SPAN = r"<\d+>"
SPANS = rf"{SPAN}(?:(?:,? or|,? and|,? nor|,| ?/) ?{SPAN})*"
NEVER = (
    r"(?:(?:you )?(?:must|should) (?:not|never)|never(?: ever)?|do not|don't|forbidden|avoid|no)"
)
EDIT = r"(?:hand[- ])?(?:edit|modify|change|touch|update|alter|write to)(?:ing)?"
BY_HAND = r"(?:manually|directly|by hand)"
FILES = r"(?:(?:the|any|anything|generated|auto-generated|files?|code|pages|in|under|inside) )*"
BANS = {
    "run": rf"{NEVER}:? (?:run|running|execute|invoke) (?:bare |raw |plain )?(?P<what>{SPANS})",
    "use": rf"{NEVER}:? (?:(?:use|using|call|calling|add|adding|introduce|leave|commit) )?"
    rf"(?:new |bare |raw |plain |explicit |the |any )?(?P<what>{SPANS})",
    "edit": rf"{NEVER}:? (?:{BY_HAND} )?(?:(?:create|delete|remove)(?:,| or) )*{EDIT}"
    rf"(?:(?:,? or|,) \w+)* {FILES}(?P<what>{SPANS})",
}
INSTEAD = re.compile(
    rf"(?P<verb>use|prefer) (?:the )?(?P<wanted>{SPAN})(?P<purpose> for \w+(?: \w+)?)?,? \(?"
    rf"(?:(?:and |but )?(?:not|never)|instead of|rather than|over) "
    rf"(?:raw |bare |plain )?(?P<what>{SPANS})\)?"
)
OFFER = re.compile(rf"(?:use|run|prefer) (?:the |our )?(?:\w+ )?({SPAN})")
# The path comes first, as in "`dist/` is generated; do not edit it".
NOT_THIS = re.compile(
    rf"(?:the |files in )?(?P<what>{SPANS})(?![^<]*\b(?:if|when|unless|except|section)\b)[^<]*"
    rf"\b(?:do not|don't|never|must not be) (?:{BY_HAND} )?(?:hand-)?(?:edit|modif)\w*"
    rf"(?: (?:it|them|this|these)(?: files?)?)?(?: {BY_HAND})?(?:$|[.;),]| [-\u2013\u2014])"
)
OPENER = re.compile(r"(?:(?:always|only|please|and|but|also) )*")
QUALIFIER = (
    r"(?:if|when\w*|while|unless|except|but|only|until|before|after|during|in|on|for|with\w*"
    r"|from|outside)\b"
)
ASIDE = re.compile(rf" ?\((?!not |never |(?!except|unless){QUALIFIER})[^()]*\)")
# A guard cannot tell a file that exists from one that is being added.
ONLY_OLD_FILES = re.compile(r"\b(?:existing|applied|(?:create|add|write|make) (?:a )?new)\b")
HARMLESS_TAIL = re.compile(
    rf"(?:,? (?:{BY_HAND}|here|ever|anymore|anywhere|yourself|at all"
    r"|files?|director(?:y|ies)|folders?"
    r"|comments?|types?|statements?|calls?|syntax|commands?"
    r"|in (?:this|the) (?:repo\w*|project|codebase)"
    r"|for (?:logging|package management|dependenc\w+(?: management)?)))*"
    rf"(?:$| (?:because|since|as it|which)\b|, (?!{QUALIFIER}))"
)
LEAVE = re.compile(
    r",? ?(?:unless|without|except) (?:\w+ ){0,4}"
    r"(?:ask|request|told|permission|approv|necessary|instruct)"
)
BRANCH = rf"(?:main|master|develop|{SPAN})"
PUSH = re.compile(
    rf"{NEVER} (?:commit or )?(?P<force>force[- ])?push(?:ing)?(?: directly)?"
    rf"(?P<to> (?:to|on) (?:the )?{BRANCH}(?:(?: or |/){BRANCH})?(?: branch)?)?(?: directly)?"
    rf"(?:$|(?P<leave>{LEAVE.pattern}))"
)
HEDGE = re.compile(
    r"\b(?:unless|except(?:ions?)?|allowed|acceptable|fine|ok(?:ay)?|only (?:if|when))\b"
)
# The end of all work, and not of one kind, as in "before committing schema changes".
FINISHING = re.compile(
    rf"(?:(?i:{vocabulary.FINISHING.pattern.removeprefix('(?i)')})|before \w+ \w+ or finishing)\w*"
    r"(?: (?:an?|any|your|the|or|and|code|changes?|work|task"
    r"|prs?|pull requests?|commits?|pushing|opening|list))*"
    r"(?:$|[,.:;!]| [(\u2013\u2014-]| to )"
)
NOT_ALWAYS = re.compile(
    rf"\b(?:if|when|unless|only|never|not|no need|don't|avoid|optional\w*"
    r"|may|can|consider|for \w+ changes)\b"
    rf"|{SPAN},? or {SPAN}"
)
CLAUSE_END = re.compile(
    r"[.;!](?: |$)|: | [-\N{EM DASH}\N{EN DASH}]+ |\N{EM DASH}|, (?=never [a-z]|do not )"
)
LABEL = re.compile(
    r"(?:important|critical|note|warning|rule|git|commands?|tooling|security|logging"
    r"|packages?(?: manage\w+)?|dependencies|type(?:s|script| safety)|generated \w+)$"
)


class Ban(NamedTuple):
    """Something not to run, use or edit. One that only `asks` was worded with some leeway."""

    act: Literal["run", "use", "edit"]
    what: str
    instead: str
    asks: bool


def bans(wording: str) -> list[Ban]:
    """The plain bans in a rule."""
    masked, spans = _masked(wording)
    spares_new_files = ONLY_OLD_FILES.search(masked)
    return [ban for ban in _bans(masked, spans) if not (ban.act == "edit" and spares_new_files)]


def code_in(wording: str) -> list[str]:
    """Every span of code in a rule."""
    return _masked(wording)[1]


def _bans(masked: str, spans: list[str]) -> Iterator[Ban]:
    is_hedged = bool(HEDGE.search(masked))
    masked = re.sub(
        rf"^({NEVER}s?(?: (?:do|use|run|edit|modify))?)(?: this| these)?(?: commands)?: ",
        r"\1 ",
        masked,
    )
    masked = re.sub(
        r"^(don't)s |^(never) do (?=[a-z])", r"\1\2 ", masked.replace("forbidden: ", "forbidden ")
    )
    if (found := NOT_THIS.match(masked)) and not is_hedged:
        yield from (
            Ban("edit", what, _offer(masked, spans), False) for what in _of(found["what"], spans)
        )
    for sentence in re.split(r"(?<=[.!]) ", masked):
        clauses = CLAUSE_END.split(ASIDE.sub("", sentence))
        for place, clause in enumerate(clauses):
            if _sets_a_scene(clause, is_label=f"{clause}: " in sentence):
                return
            offer = _offer(" ".join(clauses[place + 1 :]), spans)
            yield from _in_clause(OPENER.sub("", clause, count=1), spans, offer, is_hedged)


def finishing_commands(wording: str) -> list[str]:
    """The spans of code that a rule says to run before the work is done, whatever changed."""
    masked, spans = _masked(re.sub(r" \((?:runs?|which|this)\b[^()]*\)", "", wording))
    # "Never commit without running X" is "Before committing: run X".
    masked = re.sub(rf"^{NEVER} (?:commit|push) without(?: first)? ", "before committing: ", masked)
    sentence = next(filter(FINISHING.search, re.split(r"(?<=[.!]) ", masked)), "")
    occasion, *steps = sentence.split("; ")
    if NOT_ALWAYS.search(occasion):
        return []
    runs = rf"(?:\b(?:run|running|execute|ensure|make sure):? (?:\w+ ){{0,4}}|: |^)\(?({SPANS})"
    wanted = [step for step in (occasion, *steps) if not NOT_ALWAYS.search(step)]
    found = (match[1] for step in wanted for match in re.finditer(runs, step))
    return [command for one in found for command in _of(one, spans)]


def _in_clause(clause: str, spans: list[str], offer: str, is_hedged: bool) -> Iterator[Ban]:
    found = [
        ("use", INSTEAD.match(clause)),
        *((act, re.match(one, clause)) for act, one in BANS.items()),
    ]
    if push := PUSH.match(clause):
        branches = re.findall(r"main|master|develop", clause) + _of(push["to"] or "", spans)
        force = " --force" if push["force"] else ""
        commands = [f"git push{force} origin {one}" for one in branches] or [f"git push{force}"]
        asks = is_hedged or bool(push["leave"]) or clause.startswith("avoid")
        yield from (Ban("run", command, "", asks) for command in commands)
    for act, match in found:
        if not match:
            continue
        tail = clause[match.end() :]
        if HARMLESS_TAIL.match(tail) or LEAVE.match(tail):
            wanted = match.groupdict().get("wanted")
            instead = _of(wanted, spans)[0] if wanted else _offer(tail, spans) or offer
            asks = is_hedged or bool(LEAVE.match(tail)) or clause.startswith(("avoid", "prefer"))
            asks = asks or not HARMLESS_TAIL.match(match.groupdict().get("purpose") or "")
            kind: Literal["run", "use", "edit"] = (
                "run" if act == "run" else "edit" if act == "edit" else "use"
            )
            yield from (Ban(kind, what, instead, asks) for what in _of(match["what"], spans))
        return


def _sets_a_scene(clause: str, is_label: bool) -> bool:
    """Whether what follows holds only on some occasion, or of some subject."""
    if is_label:
        return not LABEL.search(clause) and not re.match(rf"{NEVER}|use |always ", clause)
    return bool(vocabulary.CONDITION.match(clause))


def _masked(wording: str) -> tuple[str, list[str]]:
    """A text in lower case with a number for each span of code, and the spans."""
    spans: list[str] = []

    def number(found: re.Match[str]) -> str:
        spans.append(found[0].strip("`").strip())
        return f"<{len(spans) - 1}>"

    managers = "|".join(programs.PACKAGE_MANAGERS)
    manager = rf"(?<![\w./-])(?:{managers})(?: install)?(?![\w/-]|\.\w)"
    path = r"(?<!\S)\.?[\w-]+/(?:[\w./*-]*[\w/*])?(?=[.,;]?(?: |$))"
    code = rf"{sentences.CODE.pattern}|{manager}|{path}|<\d+>"
    masked = re.sub(code, number, wording).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return re.sub(r"^[^\w<]+", "", masked), spans


def _of(masked: str, spans: list[str]) -> list[str]:
    return [spans[int(number)] for number in re.findall(r"<(\d+)>", masked)]


def _offer(masked: str, spans: list[str]) -> str:
    found = OFFER.search(masked)
    return _of(found[1], spans)[0] if found else ""
