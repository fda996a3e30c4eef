"""Turns the judge's rulings on an open file into diagnostics."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from mnema.plugin import Change, Context
from mnema.sdk import MAX_KNOWN_TEXT, Item, Project, Ruling, Violation, judge, rules, text
from mnema_lsp import citations, pages, ranges
from mnema_lsp.baselines import Baselines
from mnema_lsp.documents import Document
from mnema_lsp.locating import Place

MAX_SHOWN = 500
SEVERITIES = {"refuse": Severity.Error, "ask": Severity.Warning}
TOO_LARGE = "This file is over 4 MiB, so the rules about its content are not tried."


class Finding(NamedTuple):
    """A diagnostic, and the decision that it comes from."""

    diagnostic: types.Diagnostic
    item: Item | None = None


def findings(
    project: Project, place: Place, document: Document, baselines: Baselines
) -> list[Finding]:
    """What there is to mark in a document, the most pressing first."""
    if place.about and place.about.kind != "draft":
        return []
    context = Context(project)
    with closing(context.projects):
        judged = _judged(context, place.path, document, baselines) if place.path else ()
        cited = map(Finding, citations.marks(project, document))
        found = list(islice(chain(judged, cited), MAX_SHOWN))
        _link_to_pages(project, found)
    return found


def notice(
    document: Document, message: str, severity: Severity, code: str | None = None
) -> Finding:
    """A diagnostic about a whole file."""
    return Finding(_diagnostic(document.span(0, 0, 0), message, severity, code))


def _judged(
    context: Context, path: str, document: Document, baselines: Baselines
) -> Iterator[Finding]:
    project, whole = context.project, os.path.join(context.root, path)
    covering = [rule for ruling in context.rulings(whole) for rule in ruling.rules]
    has_content_rules = any(rule.is_about_content for rule in covering)
    # Most files have no guard, and git is not asked about those.
    if any(rule.is_narrowed for rule in covering) or (
        project.registry.plugins_judge_writes() or project.registry.guard_rels("text")
    ):
        change = baselines.change(project, document.uri, path, document.text)._replace(path=whole)
    else:
        change = Change(whole, document.text, document.text)
    if len(document.text.encode("utf-8", "replace")) > MAX_KNOWN_TEXT:
        change = change._replace(old=None, new=None)
        if has_content_rules:
            yield notice(document, TOO_LARGE, Severity.Hint)
    rulings = judge(change, context)
    yield from _notice_of_guards(document, rulings)
    for fault in dict.fromkeys(context.faults):
        yield notice(document, f"This file is not judged whole: {fault}.", Severity.Warning)
    added = _violations(rulings)
    yield from (_of_violation(document, one, is_new=True) for one in added.values())
    if change.new and has_content_rules:
        every = _violations(judge(Change(whole, None, change.new, is_new=True), context))
        old = (violation for where, violation in every.items() if where not in added)
        yield from (_of_violation(document, one, is_new=False) for one in old)


def _violations(rulings: list[Ruling]) -> dict[object, Violation]:
    found = (violation for ruling in rulings for violation in ruling.violations)
    return {(one.rule.key, one.line, one.column, one.match): one for one in found}


def _of_violation(document: Document, violation: Violation, is_new: bool) -> Finding:
    rule, item = violation.rule, violation.rule.item
    said = _sentence(item.rule or item.title)
    if not violation.match:
        said += f" This file lacks `{text.line(rule.address, 200)}`."
    if rule.terms.instead:
        said += f" Instead use `{text.line(rule.terms.instead, 200)}`."
    if not is_new:
        said += " This was here before, so it stops nobody."
    elif rule.verdict == "ask":
        said += " An agent needs a person's approval for this."
    severity = SEVERITIES[rule.verdict] if is_new else Severity.Hint
    where = ranges.of_violation(document, violation)
    return Finding(_diagnostic(where, said, severity, item.label), item)


def _notice_of_guards(document: Document, rulings: list[Ruling]) -> Iterator[Finding]:
    """One notice, however many guards stop an agent's write to the file."""
    stopping = [one for one in rulings if one.verdict in SEVERITIES and not one.violations]
    guards = [rule for ruling in stopping for rule in ruling.deciding_rules()]
    if stopping and (first := stopping[0]).cause:
        source = f"The plugin {first.plugin} says" if first.plugin else "Agents may not write here"
        yield notice(document, _sentence(f"{source}: {first.cause}"), Severity.Warning)
    elif guards:
        rule = next((one for one in guards if one.terms.generated_by), guards[0])
        said = f"{_what_it_does(rule)} {_sentence(rule.item.rule or rule.item.title)}"
        if others := [*dict.fromkeys(one.item.label for one in guards if one.item != rule.item)]:
            said += f" Also guarded by {text.line(', '.join(others), 200)}."
        severity = Severity.Warning if rule.terms.generated_by else Severity.Information
        yield notice(document, said, severity, rule.item.label)._replace(item=rule.item)


def _what_it_does(guard: rules.Rule) -> str:
    if guard.terms.generated_by:
        command = text.line(guard.terms.generated_by[0], 200)
        return f"This file is generated by `{command}`, so an edit here may be lost."
    if guard.verdict == "ask":
        return "An agent needs a person's approval to write this file."
    return "Agents may not write this file."


def _link_to_pages(project: Project, found: list[Finding]) -> None:
    page = cache(lambda item: types.CodeDescription(pages.write(project, item)))
    # With nowhere to write a page, the diagnostics still stand.
    with suppress(OSError):
        for diagnostic, item in found:
            diagnostic.code_description = page(item) if item and project.item(item.id) else None


def _diagnostic(
    where: types.Range, message: str, severity: Severity, code: str | None
) -> types.Diagnostic:
    return types.Diagnostic(where, message, severity, code and text.line(code), source="mnema")


def _sentence(words: str) -> str:
    said = text.line(words, 500)
    return said if said.endswith((".", "!", "?", "…")) else f"{said}."
