"""The doctor's checks for rules that do not work here."""

from collections.abc import Iterator

from mnema.sdk import MnemaError, Project, rules, text
from mnema.sdk.checks import Finding
from mnema_features.content import ASKS, REFUSES, REQUIRES, recording
from mnema_features.links.permissions import retraction


def unreadable_terms(project: Project) -> Iterator[Finding]:
    """Warn of each rule in force with terms that are not known here, and so is not enforced."""
    for link in rules.linked(project, project.registry.rule_rels()) if project.exists else ():
        item = None if project.registry.terms(link.rel, link.target) else project.item(link.subject)
        if item and item.in_force:
            rule = text.line(f"{link.rel} {link.target}", 200)
            message = f"{item.label} has a rule that cannot be read, and is not enforced: {rule}"
            fix = "upgrade mnema"
            if link.scope != "inherited":
                drop = retraction(project, item, link.target, link.rel)
                fix += f"; if no release can read it, `{drop}`, then link the rule again"
            yield Finding("warn", message, fix, code="terms", about="record", item=item)


def broken_patterns(project: Project) -> Iterator[Finding]:
    """Warn of each rule that has stopped matching its example, as after an upgrade."""
    names = project.registry.relations.keys() & {REFUSES, ASKS, REQUIRES}
    for rule in rules.every(project, names) if project.exists else ():
        try:
            recording.check(rule.terms)
        except MnemaError as error:
            message = f"{rule.item.label} is not enforced as it was meant: {error}"
            fix = "upgrade mnema"
            if rule.scope != "inherited":
                drop = retraction(project, rule.item, rule.terms.dumps(), rule.rel)
                fix += f"; if that does not help, `{drop}`, then link the pattern again"
            yield Finding("warn", message, fix, code="pattern", about="record", item=rule.item)
