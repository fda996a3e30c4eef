"""Where a moved link went. The reason of its retraction holds the new link's target."""

from collections.abc import Iterator

from mnema.sdk import Link, Project, Terms, rules

MOVED_TO = "Readdressed to "


def earlier_moves(project: Project, scope: str, subject: str) -> Iterator[tuple[Link, Link]]:
    """Each link of an item that was readdressed, with the link that it became. Oldest first."""
    for event in project.tree(scope).events.find(subject=subject, kind="link.retracted"):
        said = event.payload
        if (reason := said.get("reason", "")).startswith(MOVED_TO):
            old = Link(
                subject, said["target"], said["rel"], event.who, event.which, event.at, scope
            )
            yield old, old._replace(target=reason.removeprefix(MOVED_TO))


def moved(rule: rules.Rule, later: Project) -> Terms | None:
    """The terms that a rule was last moved to in a later record. None if it was never moved."""
    found = rule.terms.essentials()
    for old, new in earlier_moves(later, "public", rule.item.id):
        was, now = rules.terms_of(later, old), rules.terms_of(later, new)
        is_same_kind = later.registry.relation(old.rel).name == rule.rel
        if is_same_kind and was and now and was.essentials() == found:
            found = now.essentials()
    return None if found == rule.terms.essentials() else found
