"""How a rule's terms are stored as links, and read back from them."""

from collections.abc import Iterable

from mnema.sdk import NARROWED, Item, Link, Project, Terms, Transaction
from mnema_features.links.permissions import check_unlink


def stored_links(project: Project, rel: str, terms: Terms) -> list[tuple[str, str]]:
    """The links for a rule, as (rel, target).

    Where the options only add to a plain rule, that is stored too, for earlier releases to enforce.
    """
    if project.registry.relation(rel).target == "content":
        return [(rel, terms.dumps())]
    plain = [] if terms.essentials().options() else [(rel, terms.target)]
    return ([(rel + NARROWED, terms.dumps())] if terms.options() else []) + plain


def in_words(project: Project, links: Iterable[Link]) -> list[str]:
    """What some links do. A plain rule is left to its twin that says more."""
    effects = (project.registry.effect(link.rel, link.target) for link in without_twins(links))
    return list(dict.fromkeys(effects))


def without_twins(links: Iterable[Link]) -> list[Link]:
    """The links less the plain ones that are stored only for earlier releases."""
    links = list(links)
    narrowed = ((link, Terms.loads(link.target)) for link in links if link.rel.endswith(NARROWED))
    twins = {
        (link.rel.removesuffix(NARROWED), terms.target)
        for link, terms in narrowed
        if terms and not terms.essentials().options()
    }
    return [link for link in links if (link.rel, link.target) not in twins]


def retract_older(
    transaction: Transaction, item: Item, terms: Terms, rel: str, scope: str
) -> list[Link]:
    """Retract this identity's earlier options for the same rule. A plain link is left standing."""
    project = transaction.project
    kept, replaced = stored_links(project, rel, terms), []
    own = project.tree(scope).links(subject=item.id, who=transaction.who(scope))
    for link in (link for link in own if link.rel.removesuffix(NARROWED) == rel):
        old = project.registry.terms(link.rel, link.target)
        is_older = old and old.target != link.target and _is_same_rule(old, terms)
        if is_older and (link.rel, link.target) not in kept:
            protected = project.registry.is_protected(rel) and not link.which
            check_unlink(transaction.actor, item, link.target, link.rel, protected)
            transaction.unlink(link, "Linked again with other options")
            replaced.append(link)
    return replaced


def _is_same_rule(one: Terms, other: Terms) -> bool:
    """Whether two terms are versions of one rule, so that the newer replaces the older."""
    fields = "target", "within", "syntax", "matching", "new_files", "exact"
    return all(getattr(one, field) == getattr(other, field) for field in fields)
