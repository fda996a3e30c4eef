"""What a proposed rule would do to today's files and to recent commits."""

from collections.abc import Iterator
from functools import lru_cache

from mnema.sdk import Item, MnemaError, Project, Terms, listing, paths, rels, text
from mnema_features.links.links import rule_links
from mnema_features.scan import history, lines, today

COMMITS, MAX_SHOWN = 50, 5


def effect(project: Project, item: Item) -> Iterator[str]:
    """The lines for a review card. A decision with no guard and no address has none."""
    guards = [link for link in rule_links(project, item) if project.registry.is_protected(link.rel)]
    for link in guards:
        if (terms := project.registry.terms(link.rel, link.target)) and terms.example:
            yield f"Example of what it matches: {text.line(terms.example, 200)}"
    if any(link.rel == rels.CHECK for link in guards):
        yield f"Its check runs here only after `mnema check trust {text.line(item.label)}`."
    try:
        yield from _reach(project, item)
        yield from _scanned(project, item) if guards else ()
    except MnemaError as error:
        yield f"Its effect is not known: {error}."


def _reach(project: Project, item: Item) -> Iterator[str]:
    """How much of the project a proposal's addresses cover."""
    links = rule_links(project, item) if item.state == "proposed" else []
    on_paths = (link for link in links if project.registry.relation(link.rel).target == "path")
    terms = (project.registry.terms(link.rel, link.target) for link in on_paths)
    if own := tuple(one for one in terms if one):
        yield _reach_of(project, own)


# Cached, since hundreds of adopted rules share a few addresses.
@lru_cache(maxsize=256)
def _reach_of(project: Project, own: tuple[Terms, ...]) -> str:
    by_address = {paths.split(terms.target): terms for terms in own}
    wanted = paths.Addresses(by_address)

    def covered(files: list[str]) -> int:
        return sum(
            any(not by_address[one].spares(parts, False) for one in wanted.covering(parts))
            for parts in map(paths.split, files)
        )

    today, commits = _files(project)
    said = f"Its addresses cover {text.count(covered(today), 'file')} today"
    touching = sum(bool(covered(changed)) for changed in commits)
    last = text.count(len(commits), "commit")
    return f"{said}, and {touching:,} of the last {last} changed one." if commits else f"{said}."


@lru_cache(maxsize=1)
def _files(project: Project) -> tuple[list[str], list[list[str]]]:
    """Today's files, and those that each recent commit changed."""
    commits = history.recent(project, COMMITS) if project.git else []
    changed = [[change.path for change in history.changes(project, one, False)] for one in commits]
    return list(listing.files(project, ".")), changed


def _scanned(project: Project, item: Item) -> Iterator[str]:
    if (now := today.scan(project, (), project.root, [item.id])).rules:
        yield f"Today: {lines.total(now)}. Old violations stop nobody."
        yield from (f"  {lines.finding(found)}" for found in now.findings[:MAX_SHOWN])
    if project.git:
        past = history.replay(project, COMMITS, (), project.root, [item.id])
        for rule in (rule for rule in past.rules if rule.replayed):
            yield f"It {lines.share(rule, past)}."
            yield from (f"  {line}" for line in lines.stopped(rule, past, MAX_SHOWN))
