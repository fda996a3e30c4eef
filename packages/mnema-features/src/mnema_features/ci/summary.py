"""A report as Markdown, in which recorded text stays text."""

import html
import re
from collections.abc import Iterator

from mnema.sdk import MnemaError, files, text
from mnema_features.ci.effects import KINDS
from mnema_features.ci.report import Effect, Report

# GitHub drops a step summary of over 1 MiB.
MOST_ROWS, LONGEST = 50, 500
# Markup, and what GitHub turns into links, mentions, emoji and mathematics.
ACTIVE = re.compile(r"[\\`*_\[\]|~#!$@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def markdown(report: Report) -> list[str]:
    return list(_lines(report))


def save(report: Report, path: str) -> None:
    try:
        files.write(path, "".join(f"{line}\n" for line in _lines(report)).encode(), sync=False)
    except OSError as error:
        raise MnemaError(f"cannot write {path}: {error.strerror}; name another file") from None


def described(effect: Effect) -> str:
    where = "" if effect.project == "." else f" in {effect.project}"
    title = f' "{text.line(effect.title, 300)}"' if effect.title else ""
    return text.line(f"{effect.label}{where}{title}: {effect.detail}")


def _lines(report: Report) -> Iterator[str]:
    yield from ("## mnema", "", f"**{_escaped(report.outcome)}**")
    rows = [f"{each.level}, {each.code}: {each.message}" for each in report.findings]
    yield from _section("Findings", rows)
    for kind, heading in KINDS.items():
        yield from _section(heading, [described(e) for e in report.record if e.kind == kind])
    if not report.record and all(each.approvable for each in report.findings):
        yield from ("", "No decision, guard, switch, skill or note changes.")


def _section(heading: str, rows: list[str]) -> Iterator[str]:
    if rows:
        yield from ("", f"### {heading}", "")
    for row in rows[:MOST_ROWS]:
        # A label is recorded text too, and could start as a list marker does.
        yield "- " + re.sub(r"^(\d*)([-+.)])", r"\1\\\2", _escaped(row))
    if len(rows) > MOST_ROWS:
        yield f"- and {len(rows) - MOST_ROWS:,} more"


def _escaped(words: str) -> str:
    return html.escape(ACTIVE.sub(r"\\\g<0>", text.line(words, LONGEST)), quote=False)
