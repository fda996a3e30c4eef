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
from mnema.sdk import MAX_KNOWN_TEXT, Project, Ruling, Violation, judge, rules, text
from mnema_lsp import citations, governing, pages, ranges
from mnema_lsp.baselines import Baselines
from mnema_lsp.documents import Document
from mnema_lsp.governing import TOP, Decision
from mnema_lsp.locating import Place

MAX_SHOWN = 500
SEVERITIES = {"refuse": Severity.Error, "ask": Severity.Warning}
TOO_LARGE = "This file is over 4 MiB, so the rules about its content are not tried."


class Finding(NamedTuple):
    """A diagnostic, and the decision that it comes from."""

    diagnostic: types.Diagnostic
    decision: Decision | None = None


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
        _name_the_decisions(context, found)
    return found


def notice(message: str, severity: Severity, decision: Decision | None = None) -> Finding:
    """A diagnostic about a whole file."""
    return Finding(types.Diagnostic(TOP, message, severity, source="mnema"), decision)


def _judged(
    context: Context, path: str, document: Document, baselines: Baselines
) -> Iterator[Finding]:
    whole, registry = os.path.join(context.root, path), context.project.registry
    covering = [rule for ruling in context.rulings(whole) for rule in ruling.rules]
    has_content_rules = any(rule.is_about_content for rule in covering)
    # git is asked only where something may go by the file's earlier text.
    may_compare = registry.plugins_judge_writes() or registry.guard_rels("text")
    changes = [Change(whole, document.text, document.text)]
    if may_compare or any(rule.is_narrowed for rule in covering):
        changes = baselines.changes(document.uri, whole, document.text)
    if len(document.text.encode("utf-8", "replace")) > MAX_KNOWN_TEXT:
        changes = [changes[0]._replace(old=None, new=None)]
        if has_content_rules:
            yield notice(TOO_LARGE, Severity.Hint)
    rulings, *from_merged_side = (judge(change, context) for change in changes)
    yield from _notice_of_guards(rulings)
    for fault in dict.fromkeys(context.faults):
        yield notice(f"This file is not judged whole: {fault}.", Severity.Warning)
    added = _violations(rulings)
    for other in map(_violations, from_merged_side):
        added = {where: found for where, found in added.items() if where in other}
    yield from (_of_violation(document, *found, is_new=True) for found in added.values())
    if changes[0].new and has_content_rules:
        every = _violations(judge(Change(whole, None, document.text, is_new=True), context))
        old = (found for where, found in every.items() if where not in added)
        yield from (_of_violation(document, *found, is_new=False) for found in old)


def _violations(rulings: list[Ruling]) -> dict[object, tuple[Ruling, Violation]]:
    """The violations in some rulings, by their rule and their place."""
    found = ((ruling, violation) for ruling in rulings for violation in ruling.violations)
    return {(one.rule.key, one.line, one.column, one.match): (of, one) for of, one in found}


def _of_violation(
    document: Document, ruling: Ruling, violation: Violation, is_new: bool
) -> Finding:
    rule = violation.rule
    said = _sentence(rule.item.rule or rule.item.title)
    if not violation.match:
        said += f" This file lacks `{text.line(rule.address, 200)}`."
    if rule.terms.instead:
        said += f" Instead use `{text.line(rule.terms.instead, 200)}`."
    if not is_new:
        said += " This was here before, so it stops nobody."
    elif rule.verdict == "ask":
        said += " An agent needs a person's approval for this."
    severity = SEVERITIES[rule.verdict] if is_new else Severity.Hint
    marked = types.Diagnostic(ranges.of_violation(document, violation), said, severity)
    marked.source = "mnema"
    return Finding(marked, Decision(ruling.project.root, rule.item))


def _notice_of_guards(rulings: list[Ruling]) -> Iterator[Finding]:
    """One notice, however many guards stop an agent's write to the file."""
    stopping = [one for one in rulings if one.verdict in SEVERITIES and not one.violations]
    guards = {rule: ruling for ruling in stopping for rule in ruling.deciding_rules()}
    if stopping and (first := stopping[0]).cause:
        source = f"The plugin {first.plugin} says" if first.plugin else "Agents may not write here"
        yield notice(_sentence(f"{source}: {first.cause}"), Severity.Warning)
    elif guards:
        rule = min(guards, key=lambda one: not one.terms.generated_by)
        said = f"{_what_it_does(rule)} {_sentence(rule.item.rule or rule.item.title)}"
        if others := [*dict.fromkeys(one.item.label for one in guards if one.item != rule.item)]:
            said += f" Also guarded by {text.line(', '.join(others), 200)}."
        severity = Severity.Warning if rule.terms.generated_by else Severity.Information
        yield notice(said, severity, Decision(guards[rule].project.root, rule.item))


def _what_it_does(guard: rules.Rule) -> str:
    if guard.terms.generated_by:
        command = text.line(guard.terms.generated_by[0], 200)
        return f"This file is generated by `{command}`, so an edit here may be lost."
    act = "create a file here" if guard.terms.new_files else "write this file"
    if guard.verdict == "ask":
        return f"An agent needs a person's approval to {act}."
    return f"Agents may not {act}."


def _name_the_decisions(context: Context, found: list[Finding]) -> None:
    """Give each diagnostic its decision's label as the code, and a link to the page."""

    @cache
    def link(decision: Decision) -> types.CodeDescription | None:
        owner = context.projects.project(decision.root)
        # With nowhere to write a page, the diagnostic still stands.
        with suppress(OSError):
            if item := owner.item(decision.item.id):
                return types.CodeDescription(pages.write(owner, item))
        return None

    for diagnostic, decision in found:
        if decision:
            diagnostic.code = governing.label(context.project, decision)
            diagnostic.code_description = link(decision)


def _sentence(words: str) -> str:
    said = text.line(words, 500)
    return said if said.endswith((".", "!", "?", "…")) else f"{said}."
