"""Reads a decision record, whatever its style."""

import os
import re

from mnema import text
from mnema.errors import LimitError
from mnema.project.text_checks import MAX_TEXT
from mnema_features.adr import claims, dates, fields, front, madr, outline, status, words
from mnema_features.adr.document import Document, NotADecisionError
from mnema_features.adr.outline import Line

NUMBERED = re.compile(
    r"(?i)\[?(?:(?:m?adr|decision)[-_ #]*(\d{1,8})\]?(?:\s*[-.:)\u2013\u2014]\s*|\s+)"
    r"|(\d{1,5})\]?\s*[-.:)\u2013\u2014]\s+|(0\d{2,4})\]?\s+|adr\s*:\s*)(?=\S)"
)
FILE_NUMBER = re.compile(r"(?i)(?!\d{4}-\d\d-\d\d)(?:(?:m?adr|decision)[-_ ]*)?(\d{1,5})(?![^\W_])")
LOGGED = re.compile(r"(?i)\[?m?adr[-_ #]*\d")
PLACEHOLDER = re.compile(
    r"(?i)\{.*\}|\[[^\]]*\]|<[^>]*>|(?:adr.)?(?:n{3,}|x{3,})\W.*|number\. .*|title"
)


def read(said: str, path: str) -> Document:
    """Raises NotADecisionError, or LimitError."""
    matter, body = front.split(said)
    stem = os.path.splitext(os.path.basename(path))[0]
    found = list(fields.from_front(matter))
    if exported := madr.read(matter, body):
        return _described(exported._replace(number=_number(FILE_NUMBER.match(stem))), found)
    if len(body) > 2 * MAX_TEXT:
        raise LimitError("it is over the limit of 64 KiB a text field; shorten it")
    lines = outline.lines(body)
    heading = _heading(lines)
    found += fields.from_body([line for line in lines if line is not heading])
    titles = [each.value for each in found if each.name == "title"]
    if heading and not (titles and words.GENERIC.fullmatch(words.bare(heading.text))):
        titles = [heading.text]
    title = _unadorned(titles[0]) if titles else ""
    prefix = NUMBERED.match(title)
    title = _unadorned(title[prefix.end() :]) if prefix else title
    name, stated = words.bare(stem), [each.value for each in found if each.name == "status"]
    if words.INDEX.fullmatch(name):
        # Some teams give each record a folder, with the text in its readme.
        stem = os.path.basename(os.path.dirname(path))
        if not (stated and FILE_NUMBER.match(stem)):
            raise NotADecisionError("an index or a readme")
    if _is_template(name, title, stated):
        raise NotADecisionError("a template")
    number = _number(FILE_NUMBER.match(stem), prefix)
    decides = any(line.level and words.DECISION.match(words.bare(line.text)) for line in lines)
    if not words.bare(title):
        raise NotADecisionError("it has no title")
    if not (stated or decides or number is not None):
        raise NotADecisionError("it has no status, number or decision section")
    logged = [at for at, line in enumerate(lines) if line.level and LOGGED.match(line.text)]
    own = any(
        e.name == "status" and e.rows[:1] < (lines[at].span[0],) for e in found for at in logged[:1]
    )
    if number is None and len(logged) > 1 and not own:
        raise NotADecisionError("a log of several, which are read only from a file each")
    dropped = {row for each in found for row in each.rows} | set(heading.span if heading else ())
    rationale, alternatives = _reasons(body.split("\n"), lines, dropped)
    return _described(Document(title, rationale or title, alternatives, number=number), found)


def _heading(lines: list[Line]) -> Line | None:
    headings = [line for line in lines if line.level and not fields.label(line.text)]
    if not headings or words.SECTION.fullmatch(words.bare(headings[0].text)):
        return None
    if top := [line for line in headings if line.level == 1]:
        return top[0]
    alone = all(line.level > headings[0].level for line in headings[1:])
    opens = headings[0] is lines[0]
    return headings[0] if opens and (alone or NUMBERED.match(headings[0].text)) else None


def _unadorned(title: str) -> str:
    return re.sub(r"^\*\*([^*]+)\*\*", r"\1", outline.unlinked(title)).strip()


def _number(*matches: re.Match[str] | None) -> int | None:
    found = (int(each) for match in matches if match for each in match.groups() if each)
    return next((number for number in found if number < 100_000), None)


def _is_template(name: str, title: str, stated: list[str]) -> bool:
    rest = re.sub(r"\b(?:\d+|m?adr|x+|n+|decision|record|bare|minimal|short|long)\b", "", name)
    plain = words.bare(" ".join(stated))
    offered = sum(bool(known.search(plain)) for known in words.STATUSES.values())
    settled = _number(FILE_NUMBER.match(name)) and status.read(stated) == "accepted"
    return bool(
        (words.TEMPLATE.fullmatch(rest.strip()) and not settled)
        or PLACEHOLDER.fullmatch(title)
        or (offered > 2 and words.TEMPLATE.search(name))
    )


def _described(document: Document, found: list[fields.Field]) -> Document:
    def values(*names: str) -> list[str]:
        return [each.value for each in found if each.name in names and words.bare(each.value)]

    links = [
        claim
        for said in values("status", "link")
        for clause in re.split(r";|(?<=\))[.,] (?=[^\W\d])", said)
        for claim in claims.read(clause)
    ]
    replaced = any(relation == "by" for relation, _ in links)
    state, date, notes = "superseded" if replaced else status.read(values("status")), None, []
    if state == "unknown":
        said = text.line("; ".join(values("status")), 80)
        notes.append(f'Its status "{said}" is unknown, so it stays proposed.')
    for said in (values("date") or values("other date"))[:1]:
        try:
            date = dates.read(said)
        except ValueError as error:
            notes.append(f'Its date "{text.line(said, 60)}" {error}; write it as YYYY-MM-DD.')
    return document._replace(status=state, date=date, links=links, notes=notes)


def _reasons(rows: list[str], lines: list[Line], dropped: set[int]) -> tuple[str, str | None]:
    """The rationale, and what was turned down."""
    alternatives = None
    for at, line in enumerate(lines):
        name = words.bare(line.text) if line.level and line.span[0] not in dropped else ""
        if words.OPTIONS.fullmatch(name):
            alternatives = _not_chosen(outline.section(lines, at), lines)
            break
        if words.ALTERNATIVES.fullmatch(name):
            after = lines[at + 1 + len(outline.section(lines, at)) :]
            span = range(line.span.stop, after[0].span.start if after else len(rows))
            alternatives = _kept(rows, span, dropped) or None
            dropped = dropped | {*line.span, *span}
            break
    return _kept(rows, range(len(rows)), dropped), alternatives


def _kept(rows: list[str], span: range, dropped: set[int]) -> str:
    kept = "\n".join(rows[row].rstrip() for row in span if row not in dropped)
    return re.sub(r"\n{3,}", "\n\n", kept).strip()


def _not_chosen(section: list[Line], lines: list[Line]) -> str | None:
    """Options include the winner, so none is called turned down unless the winner is clear."""
    options = [outline.unlinked(line.text) for line in section if line.bullet]
    for line in lines:
        if lead := words.CHOSEN.match(plain := words.bare(outline.unlinked(line.text))):
            quoted = re.search(r'["“„«]([^"“”»]+)', outline.unlinked(line.text))
            chosen = words.bare(quoted[1]) if quoted else plain[lead.end() + 1 :]
            names = [words.bare(each) for each in options]
            won = [each for each in names if each == chosen] or [
                each
                for each in names
                if f"{each} ".startswith(f"{chosen} ") or chosen.startswith(f"{each} ")
            ]
            rest = [f"- {each}" for each in options if words.bare(each) not in won]
            return "\n".join(rest) if len(won) == 1 and rest else None
    return None
