"""Reads a decision record, whatever its style."""

import os
import re

from mnema.sdk import rels, text
from mnema_features.adr import (
    claims,
    dates,
    fields,
    front,
    madr,
    markup,
    naming,
    outline,
    scopes,
    status,
    words,
)
from mnema_features.adr.document import Document, NotADecisionError
from mnema_features.adr.outline import Line

LOG_HEADING = re.compile(r"(?i)\[?m?adr[-_ #]*\d")
PLACEHOLDER = re.compile(
    r"(?i)\{.*\}|\[[^\]]*\]|<[^>]*>|(?:[a-z-]*adr.)?(?:n{3,}|x{3,}|\{+\w+\}+)\W.*|number\. .*"
    r"|title|タイトル|标题"
)
TEMPLATE_HEADING = re.compile(
    rf"(?:(?:.* )?(?:m?adr|rfc|decision(?: record)?) )?{words.TEMPLATE.pattern}"
)
TEMPLATE_FILLER = re.compile(
    r"\b(?:v?\d+|m?adr|rfc|x+|n+|yyyy|mm|dd|architectur(?:e|al)|decision|record|bare|minimal"
    r"|short|long|full)\b"
)
# A section's heading may be given in two languages.
SECTION = re.compile(rf"(?:\d+ )?(?:{words.SECTION.pattern} ?){{1,2}}")
# The folder of an RFC may open with its year.
YEAR = re.compile(r"20\d\d(?!\d)")
NO_STATUS = "It states no status."


def read(source: str, path: str, named: bool = False) -> Document:
    """The decision that a file states. Raises NotADecisionError, or MnemaError.

    A file that the user has `named` is not taken for an index.
    """
    stem = os.path.splitext(os.path.basename(path))[0]
    if madr.ID in source and (exported := madr.read(*(split := front.split(source)))):
        names = naming.read("", stem)
        exported = exported._replace(number=names.number, rule=split[0].get(rels.RULE))
        return _with_metadata(exported, list(fields.from_front(split[0])), stem)
    matter, body, notes = markup.page(source, path)
    markup.require_short(body)
    lines = outline.lines(body)
    heading = _title_heading(lines)
    others = [line for line in lines if line is not heading]
    metadata = [*fields.from_front(matter), *fields.from_body(others)]
    titles, statuses = _values(metadata, "title"), _values(metadata, "status")
    if heading and not (titles and words.GENERIC.fullmatch(words.bare(heading.text))):
        titles = [heading.text]
    is_marked = any(field.name in ("status", "start date") for field in metadata)
    if words.INDEX.fullmatch(words.bare(stem)):
        # Some teams give each record a folder, with the text in its readme.
        folder = os.path.basename(os.path.dirname(path))
        if is_marked and naming.read("", folder).marked:
            stem = folder[4:] if YEAR.match(folder) and not statuses else folder
        elif not named:
            raise NotADecisionError("an index or a readme")
    names = naming.read("".join(titles[:1]), stem, "".join(_values(metadata, "id")[:1]))
    title = _title(names, statuses)
    decides = any(line.level and words.DECISION.match(words.bare(line.text)) for line in lines)
    if not (is_marked or decides or (names.marked and (titles or _has_sections(lines)))):
        raise NotADecisionError(
            "it has no status, number or decision section" if titles else "it has no title"
        )
    if not title:
        raise NotADecisionError("it has no title")
    if not names.marked and _is_log(lines, metadata):
        raise NotADecisionError("a log of several, which are read only from a file each")
    if title != names.title:
        notes.append("It has no title of its own, so its file's name is used.")
    dropped = {row for field in metadata if field.name != "id" for row in field.rows}
    dropped.update(heading.span if heading else ())
    rationale, alternatives = _reasons(body.split("\n"), lines, dropped)
    document = Document(
        title,
        rationale or title,
        alternatives,
        number=names.number,
        notes=notes,
        rule=matter.get(rels.RULE),
        governs=scopes.read(matter, fields.header(others)),
        own_id=names.own_id,
    )
    return _with_metadata(document, metadata, stem)


def _values(metadata: list[fields.Field], *names: str) -> list[str]:
    return [value for name, value, _ in metadata if name in names and words.bare(value)]


def _has_sections(lines: list[Line]) -> bool:
    return any(line.level and SECTION.fullmatch(words.bare(line.text)) for line in lines)


def _title_heading(lines: list[Line]) -> Line | None:
    headings = [line for line in lines if line.level and not fields.label(line.text)]
    if not headings or _has_sections(headings[:1]):
        return None
    if top := [line for line in headings if line.level == 1]:
        return top[0]
    first, *others = headings
    outranks = all(line.level > first.level for line in others)
    is_numbered = naming.read(first.text, "").marked
    return first if first is lines[0] and (outranks or is_numbered) else None


def _title(names: naming.Names, statuses: list[str]) -> str:
    """A record's own title or, if it has none, one from its file's name. Raises for a template."""
    name, plain = words.bare(names.rest), words.bare(" ".join(statuses))
    choices = [pattern for pattern in words.STATUSES.values() if pattern.search(plain)]
    is_filled = bool(names.number) and status.read(statuses) not in (None, "unknown")
    is_unwritten = PLACEHOLDER.fullmatch(names.title)
    says_template = TEMPLATE_HEADING.fullmatch(words.bare(names.title))
    if words.TEMPLATE.search(name):
        is_only_so = words.TEMPLATE.fullmatch(TEMPLATE_FILLER.sub("", name).strip())
        is_settled = is_filled and status.read(statuses) == "accepted"
        unnumbered = names.number == 0 and words.TEMPLATE.search(words.bare(names.title))
        if (is_only_so and not is_settled) or unnumbered or is_unwritten or len(choices) > 2:
            raise NotADecisionError("a template")
    if is_unwritten or says_template:
        is_copy = is_filled or (says_template and names.number and len(choices) < 2)
        if not is_copy or (says_template and words.TEMPLATE.fullmatch(name)):
            raise NotADecisionError("a template")
        if not words.TEMPLATE.search(name):
            return naming.from_file(names.rest)
    has_words = words.bare(names.title) and not words.GENERIC.fullmatch(words.bare(names.title))
    return names.title if has_words else naming.from_file(names.rest)


def _is_log(lines: list[Line], metadata: list[fields.Field]) -> bool:
    """Whether a file has headings for several records, and no status of its own above them."""
    starts = [line.span.start for line in lines if line.level and LOG_HEADING.match(line.text)]
    statuses = [field for field in metadata if field.name == "status"]
    return len(starts) > 1 and all(field.rows and field.rows[0] >= starts[0] for field in statuses)


def _with_metadata(document: Document, metadata: list[fields.Field], stem: str) -> Document:
    """The document with its status, date and links, and a note on each that is unclear."""
    statuses = _values(metadata, "status")
    links = [
        claim
        for value in _values(metadata, "status", "link")
        for clause in re.split(r";|(?<=\))[.,] (?=[^\W\d])", value)
        for claim in claims.read(clause)
    ]
    replaced = any(relation == "by" for relation, _ in links)
    state = "superseded" if replaced else status.read(statuses)
    date, notes = None, list(document.notes)
    if state is None:
        notes.append(NO_STATUS)
    elif state == "unknown":
        stated = text.line("; ".join(statuses), 80)
        notes.append(f'Its status "{stated}" is unknown, so it stays proposed.')
    by_rank = (
        _values(metadata, name) for name in ("date", "start date", "bare date", "other date")
    )
    in_name = naming.FILE_DATE.match(stem)
    if typed := next(filter(None, by_rank), [in_name[0]] if in_name else []):
        try:
            date = dates.read(typed[0])
        except ValueError as error:
            notes.append(f'Its date "{text.line(typed[0], 60)}" {error}; write it as YYYY-MM-DD.')
    return document._replace(status=state, date=date, links=links, notes=notes)


def _reasons(rows: list[str], lines: list[Line], dropped: set[int]) -> tuple[str, str | None]:
    """The rationale, and what was turned down."""
    alternatives = None
    for index, line in enumerate(lines):
        heading = words.bare(line.text) if line.level and line.span.start not in dropped else ""
        if words.OPTIONS.fullmatch(heading):
            alternatives = _not_chosen(outline.section(lines, index), lines)
            break
        if words.ALTERNATIVES.fullmatch(heading):
            after = lines[index + 1 + len(outline.section(lines, index)) :]
            span = range(line.span.stop, after[0].span.start if after else len(rows))
            alternatives = _join_rows(rows, span, dropped) or None
            dropped = dropped | {*line.span, *span}
            break
    return _join_rows(rows, range(len(rows)), dropped), alternatives


def _join_rows(rows: list[str], span: range, dropped: set[int]) -> str:
    kept = "\n".join(rows[row].rstrip() for row in span if row not in dropped)
    return re.sub(r"\n{3,}", "\n\n", kept).strip()


def _not_chosen(section: list[Line], lines: list[Line]) -> str | None:
    """The options that were turned down, or None unless it is clear which one won."""
    options = [outline.unlinked(line.text) for line in section if line.bullet]
    for line in lines:
        if lead := words.CHOSEN.match(plain := words.bare(outline.unlinked(line.text))):
            quoted = re.search(r'["“„«]([^"“”»]+)', outline.unlinked(line.text))
            chosen = words.bare(quoted[1]) if quoted else plain[lead.end() :].lstrip()
            names = [words.bare(option) for option in options]
            winners = [name for name in names if name == chosen] or [
                name
                for name in names
                if name.startswith(f"{chosen} ") or chosen.startswith(f"{name} ")
            ]
            losers = [f"- {option}" for option in options if words.bare(option) not in winners]
            return "\n".join(losers) if len(winners) == 1 and losers else None
    return None
