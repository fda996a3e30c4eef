"""The doctor's checks for rules that hold nothing."""

from collections.abc import Iterator
from itertools import islice

from mnema.sdk import Project, listing, rules, text
from mnema.sdk.checks import Finding
from mnema_features.links.permissions import command

MAX_LISTED = 20


def unmatched_addresses(project: Project) -> Iterator[Finding]:
    """Warn of the project's own rules whose address has nothing at it, as after a rename."""
    own = [rule for rule in rules.every(project) if not rule.item.origin] if project.exists else []
    matched = {address for address, _ in listing.matches(project, {rule.address for rule in own})}
    unmatched = (rule for rule in own if rule.address not in matched)
    for rule in islice(unmatched, MAX_LISTED):
        message = f"{rule.item.label} has the address {rule.address}, which matches nothing"
        unlink = command("unlink", rule.item, rule.address, rule.rel)
        fix = f"link the new path, then {unlink} --reason WHY"
        yield Finding("warn", message, fix, code="address", about="record", item=rule.item)


def unreadable_terms(project: Project) -> Iterator[Finding]:
    """Warn of each rule in force with terms that are not known here, and so is not enforced."""
    for link in rules.linked(project, project.registry.rule_rels()) if project.exists else ():
        item = None if project.registry.terms(link.rel, link.target) else project.item(link.subject)
        if item and item.in_force:
            rule = text.line(f"{link.rel} {link.target}", 200)
            message = f"{item.label} has a rule that cannot be read, and is not enforced: {rule}"
            fix = "upgrade mnema, or link the rule again"
            yield Finding("warn", message, fix, code="terms", about="record", item=item)
