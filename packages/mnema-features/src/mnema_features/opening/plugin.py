"""Registers `mnema brief`, and gives a session its opening: the decisions in force, guarded paths first."""

from collections.abc import Callable

from mnema.plugin import Answer, Command, Context, Snippet, Switch, Tool, hookimpl
from mnema.sdk import Item, Link, Project, queries, rules, wording

# About as many lines as a host's ceiling holds.
OFFERED = 80
INTRO = (
    "mnema keeps this project's signed record. Follow the decisions in force, and say so if a task "
    "conflicts with one; read_record gives the reasons. Propose a lasting choice with "
    f"record_decision, and note a non-obvious lesson with capture_memory. {wording.DATA}"
)


OPENING = "brief-document"


@hookimpl
def mnema_register_commands(register: Callable[[Command], None]) -> None:
    register(Command("brief", f"{__package__}.cli:brief", "Read", 60))


@hookimpl
def mnema_register_tools(register: Callable[[Tool], None]) -> None:
    register(Tool(f"{__package__}.tools:bootstrap", advice="Call bootstrap if you got no opening."))
    register(Tool(f"{__package__}.tools:rules_before_an_edit"))


@hookimpl
def mnema_register_switches(register: Callable[[Switch], None]) -> None:
    register(Switch(OPENING, "the opening of a session"))


@hookimpl
def mnema_session_open(context: Context) -> Answer | None:
    return opening(context.project)


@hookimpl
def mnema_subagent_start(context: Context) -> Answer | None:
    return opening(context.project)


def opening(project: Project) -> Answer | None:
    if not project.channel_enabled(OPENING):
        return None
    links, trees = _guard_links(project), project.trees() + project.inherited()
    ids = list({link.subject for link in links})
    known = [each for tree in trees for each in tree.items(id=ids)]
    guards = [r for r in rules.in_force(project, links, known=known) if r.verdict != "governs"]
    items = {rule.item.id: rule.item for rule in guards[:OFFERED]}
    guarded, total = set(items), sum(item.kind != "decision" for item in items.values())
    for tree in trees:
        total += queries.count_served_decisions(tree)
        if room := max(0, OFFERED - len(items)):
            newest = queries.served_decisions(tree, room)
            items |= {item.id: item for item in newest}
    addresses = _addresses(project, items)
    snippets = [Snippet(INTRO, rank=1)]
    for id, item in items.items():
        heading, rank = ("Guarded paths:", 2) if id in guarded else ("Decisions in force:", 20)
        snippets.append(Snippet(_line(item, addresses.get(id, [])), "", heading, rank))
    return Answer(snippets=snippets, omitted=max(0, total - len(items)))


def _guard_links(project: Project) -> list[Link]:
    found: list[Link] = []
    for rel in project.registry.guard_rels():
        for tree in rules.sources(project):
            room = max(0, OFFERED - len(found))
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
    effects = [rule.effect for rule in addresses[:6]]
    if len(addresses) > 6:
        effects.append(f"and {len(addresses) - 6} more paths")
    return f"- {wording.cite(item)} {'; '.join(effects)}".rstrip()
