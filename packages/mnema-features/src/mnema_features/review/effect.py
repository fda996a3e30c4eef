"""What a proposed guard would do to today's files and to recent commits."""

from collections.abc import Iterator

from mnema.sdk import Item, MnemaError, Project, rels, text
from mnema_features.links.links import rule_links
from mnema_features.scan import history, lines, today

COMMITS, MAX_SHOWN = 50, 5


def effect(project: Project, item: Item) -> Iterator[str]:
    """The lines for a review card. A decision with no guard has none."""
    guards = [link for link in rule_links(project, item) if project.registry.is_protected(link.rel)]
    for link in guards:
        if (terms := project.registry.terms(link.rel, link.target)) and terms.example:
            yield f"Example of what it matches: {text.line(terms.example, 200)}"
    if any(link.rel == rels.CHECK for link in guards):
        yield f"Its check runs here only after `mnema check trust {text.line(item.label)}`."
    try:
        yield from _scanned(project, item) if guards else ()
    except MnemaError as error:
        yield f"Its effect is not known: {error}."


def _scanned(project: Project, item: Item) -> Iterator[str]:
    if (now := today.scan(project, (), project.root, [item.id])).rules:
        yield f"Today: {lines.total(now)}. Old violations stop nobody."
        yield from (f"  {lines.finding(found)}" for found in now.findings[:MAX_SHOWN])
    if project.git:
        past = history.replay(project, COMMITS, (), project.root, [item.id])
        for rule in (rule for rule in past.rules if rule.replayed):
            yield f"It {lines.share(rule, past)}."
            yield from (f"  {line}" for line in lines.stopped(rule, past, MAX_SHOWN))
