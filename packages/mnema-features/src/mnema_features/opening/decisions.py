"""The decisions in force as a session's first lines, guarded paths first."""

from mnema.plugin import Answer, Snippet
from mnema.sdk import Item, Link, Project, queries, rules, wording
from mnema_features.decisions import lapses

# About as many lines as a host's ceiling holds.
MAX_LINES = 80
MAX_EFFECTS, MAX_LAPSES = 6, 3
LAPSED = "Guards that lapsed unseen. Tell the person, who alone can settle them:"
INTRO = (
    "mnema keeps this project's signed record. Follow the decisions in force, and say so if a task "
    "conflicts with one; read_record gives the reasons. Propose a lasting choice with "
    f"record_decision, and note a non-obvious lesson with capture_memory. {wording.DATA}"
)


def opening(project: Project) -> Answer:
    """A line for each guard and for the newest other decisions, and a count of the rest."""
    links, trees = _guard_links(project), project.trees() + project.inherited()
    ids = list({link.subject for link in links})
    known = [item for tree in trees for item in tree.items(id=ids)]
    found = rules.in_force(project, links, known=known)
    guards = [rule for rule in found if rule.verdict != "governs"]
    items = {rule.item.id: rule.item for rule in guards[:MAX_LINES]}
    guarded, total = set(items), sum(item.kind != "decision" for item in items.values())
    for tree in trees:
        total += queries.count_served_decisions(tree)
        if room := max(0, MAX_LINES - len(items)):
            newest = queries.served_decisions(tree, room)
            items |= {item.id: item for item in newest}
    addresses = _addresses(project, items)
    snippets = [Snippet(INTRO, rank=1), *_lapses(project)]
    for id, item in items.items():
        heading, rank = ("Guarded paths:", 2) if id in guarded else ("Decisions in force:", 20)
        snippets.append(Snippet(_line(item, addresses.get(id, [])), heading=heading, rank=rank))
    return Answer(snippets=snippets, omitted=max(0, total - len(items)))


def _lapses(project: Project) -> list[Snippet]:
    found = lapses.find(project)
    lines = [f"- {lapse.message(project)}; {lapse.fix}." for lapse in found[-MAX_LAPSES:]]
    if len(found) > MAX_LAPSES:
        lines.append(f"- `mnema doctor` lists {len(found) - MAX_LAPSES} more.")
    return [Snippet(line, heading=LAPSED, rank=1) for line in lines]


def _guard_links(project: Project) -> list[Link]:
    found: list[Link] = []
    for rel in project.registry.guard_rels():
        for tree in (tree for tree in rules.sources(project) if tree.has_links(rel)):
            room = max(0, MAX_LINES - len(found))
            found += queries.live_links(tree, rel, room)
    return found


def _addresses(project: Project, items: dict[str, Item]) -> dict[str, list[rules.Rule]]:
    names, trees = project.registry.rule_rels(), rules.sources(project)
    links = [link for tree in trees for link in tree.links(subject=items, rel=names)]
    found: dict[str, list[rules.Rule]] = {}
    for rule in rules.in_force(project, links, known=items.values()):
        found.setdefault(rule.item.id, []).append(rule)
    return found


def _line(item: Item, addresses: list[rules.Rule]) -> str:
    effects = [rule.effect for rule in addresses[:MAX_EFFECTS]]
    if len(addresses) > MAX_EFFECTS:
        effects.append(f"and {len(addresses) - MAX_EFFECTS} more rules")
    return f"- {wording.cite(item)} {'; '.join(effects)}".rstrip()
