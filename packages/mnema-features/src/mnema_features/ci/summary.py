"""A report as Markdown, in which recorded text stays text."""

import html
import re
from collections.abc import Iterator

from mnema.sdk import text
from mnema_features.ci.effects import HEADINGS
from mnema_features.ci.report import Effect, Governing, Report

# GitHub drops a step summary of over 1 MiB.
MAX_BYTES = 1_000_000
MAX_ROWS, MAX_ROW_LENGTH, MAX_QUOTE_LENGTH, MAX_PATHS = 50, 1000, 900, 5
UNPAGED = (
    "No page in this change could be checked for these, as when an older release wrote them. Text "
    "set as code is quoted from the record."
)
# Markup, and what GitHub turns into links, mentions, emoji and mathematics.
MARKUP = re.compile(r"[\\`*_\[\]|~#!$@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def markdown(report: Report) -> Iterator[str]:
    """The lines of the summary."""
    room = MAX_BYTES
    for line in _lines(report):
        if (room := room - len(line.encode(errors="replace")) - 1) < 0:
            yield from ("", "The summary is cut here. `mnema ci --json` gives all of it.")
            return
        yield line


def described(effect: Effect) -> str:
    """An effect in one line."""
    rule = effect.item.rule if effect.item and effect.kind == "decision-added" else None
    told = f'. Its rule: "{rule}"' if rule not in (None, effect.title) else ""
    return text.line(f"{_named(effect)}: {effect.detail}{told}")


def details(effect: Effect) -> Iterator[str]:
    """The lines that go under an effect: a new decision's reasons, or the texts of an amendment."""
    if effect.field:
        old, new = _from_first_difference(effect.old or "", effect.new or "")
        yield f"Old: {_quoted(old)}"
        yield f"New: {_quoted(new)}"
    elif effect.item and effect.kind == "decision-added":
        yield f"Why: {_quoted(effect.item.body)}"
        if effect.item.alternatives:
            yield f"Turned down: {_quoted(effect.item.alternatives)}"


def _lines(report: Report) -> Iterator[str]:
    yield from ("## mnema", "", f"**{_escaped(report.outcome)}**")
    rows = [[f"{one.level}, {one.code}: {one.message}"] for one in report.findings]
    yield from _section("Findings", rows)
    yield from _section("Checks passed", [[command] for command in report.checks_passed])
    for kind, heading in HEADINGS.items():
        rows = [[described(one), *details(one)] for one in report.record if one.kind == kind]
        yield from _section(heading, rows)
    if not report.record and not report.broken:
        yield from ("", "No decision, guard, switch, skill or note changes.")
    rows = [[*_governing(entry)] for entry in report.governing]
    yield from _section("Decisions that govern the changed files", rows)
    if report.unpaged:
        yield from ("", "### Events that came with no page", "", UNPAGED)
    for unpaged in report.unpaged:
        if unpaged.project != ".":
            yield from ("", f"In {_escaped(unpaged.project)}:")
        yield ""
        for line in unpaged.markdown.rstrip("\n").split("\n"):
            yield f"##{line}" if line.startswith("## ") else line


def _governing(entry: Governing) -> Iterator[str]:
    yield f"{_named(entry)}: {'; '.join(entry.effects)}"
    if entry.item and entry.item.rule not in (None, entry.title):
        yield f"Rule: {_quoted(entry.item.rule or '')}"
    listed, more = ", ".join(entry.paths[:MAX_PATHS]), len(entry.paths) - MAX_PATHS
    yield f"Changed: {listed} and {more:,} more" if more > 0 else f"Changed: {listed}"


def _named(entry: Effect | Governing) -> str:
    where = "" if entry.project == "." else f" in {entry.project}"
    title = f' "{text.line(entry.title, 300)}"' if entry.title else ""
    return f"{entry.label}{where}{title}"


def _quoted(said: str) -> str:
    return f'"{text.line(said, MAX_QUOTE_LENGTH)}"' if said else "none"


def _from_first_difference(old: str, new: str) -> tuple[str, str]:
    """Two texts, less a shared start that would leave no room for what differs."""
    differing = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    shared = next(differing, min(len(old), len(new)))
    if shared < MAX_QUOTE_LENGTH // 2:
        return old, new
    start = shared - MAX_QUOTE_LENGTH // 10
    return f"…{old[start:]}", f"…{new[start:]}"


def _section(heading: str, rows: list[list[str]]) -> Iterator[str]:
    """A list. Each row is an item, and then the items under it."""
    if rows:
        yield from ("", f"### {heading}", "")
    for first, *under in rows[:MAX_ROWS]:
        # A label is recorded text too, and could start as a list marker does.
        yield "- " + re.sub(r"^(\d*)([-+.)])", r"\1\\\2", _escaped(first))
        yield from (f"  - {_escaped(said)}" for said in under)
    if len(rows) > MAX_ROWS:
        yield f"- and {len(rows) - MAX_ROWS:,} more"


def _escaped(words: str) -> str:
    return html.escape(MARKUP.sub(r"\\\g<0>", text.line(words, MAX_ROW_LENGTH)), quote=False)
