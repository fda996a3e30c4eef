"""The opening of a session: the decisions in force, guarded paths first."""

from mnema.index.schema import QUALIFIED
from mnema.index.tree import placeholders
from mnema.model import rels
from mnema.model.items import Item, Link
from mnema.plugins.cache import hookimpl
from mnema.policy import rules
from mnema.policy.context import Context
from mnema.policy.rules import Rule
from mnema.project import wording
from mnema.project.project import Project
from mnema.session.answers import Answer, Snippet

# About as many lines as a host's ceiling holds.
OFFERED = 80
INTRO = (
    "mnema keeps this project's signed record. Follow the decisions in force, and say so if a task "
    "conflicts with one; read_record gives the reasons. Propose a lasting choice with "
    f"record_decision, and note a non-obvious lesson with capture_memory. {wording.DATA}"
)
IN_FORCE = "kind = 'decision' AND in_force"
SERVED = (
    "flags NOT LIKE '%quarantined%' "
    "AND ? BETWEEN coalesce(valid_from, '') AND coalesce(valid_until, '~')"
)
NOT_RETIRED = "NOT EXISTS (SELECT 1 FROM items WHERE id = subject AND NOT in_force)"


@hookimpl
def mnema_session_open(context: Context) -> Answer | None:
    return opening(context.project)


@hookimpl
def mnema_subagent_start(context: Context) -> Answer | None:
    return opening(context.project)


def opening(project: Project) -> Answer | None:
    if not project.channel_enabled("brief-document"):
        return None
    links, trees = _guard_links(project), project.trees() + project.inherited()
    ids = list({link.subject for link in links})
    known = [each for tree in trees for each in tree.items(f"id IN ({placeholders(ids)})", *ids)]
    guards = [r for r in rules.in_force(project, links, known=known) if r.verdict != "governs"]
    items = {rule.item.id: rule.item for rule in guards[:OFFERED]}
    guarded, total = set(items), sum(item.kind != "decision" for item in items.values())
    for tree in trees:
        # Few decisions have dates or flags, so counting those apart keeps the count quick.
        total += tree.count("items INDEXED BY items_in_force", IN_FORCE)
        total -= tree.count(
            "items INDEXED BY items_qualified",
            f"{IN_FORCE} AND {QUALIFIED} AND NOT ({SERVED})",
            tree.time(),
        )
        if room := max(0, OFFERED - len(items)):
            newest = tree.items(
                f"{IN_FORCE} AND {SERVED}", tree.time(), order="at DESC, id", limit=room
            )
            items |= {item.id: item for item in newest}
    addresses = _addresses(project, items)
    snippets = [Snippet(INTRO, rank=1)]
    for id, item in items.items():
        heading, rank = ("Guarded paths:", 2) if id in guarded else ("Decisions in force:", 20)
        snippets.append(Snippet(_line(item, addresses.get(id, [])), "", heading, rank))
    return Answer(snippets=snippets, omitted=max(0, total - len(items)))


def _guard_links(project: Project) -> list[Link]:
    found: list[Link] = []
    for rel in rels.GUARDS:
        for tree in rules.sources(project):
            room = max(0, OFFERED - len(found))
            found += tree.links(f"rel = ? AND {NOT_RETIRED}", rel, order="address", limit=room)
    return found


def _addresses(project: Project, items: dict[str, Item]) -> dict[str, list[Rule]]:
    where = f"subject IN ({placeholders(items)}) AND +rel IN ({placeholders(rels.BINDINGS)})"
    links = [
        link
        for tree in rules.sources(project)
        for link in tree.links(where, *items, *rels.BINDINGS)
    ]
    found: dict[str, list[Rule]] = {}
    for rule in rules.in_force(project, links, known=items.values()):
        found.setdefault(rule.item.id, []).append(rule)
    return found


def _line(item: Item, addresses: list[Rule]) -> str:
    effects = [rule.effect for rule in addresses[:6]]
    if len(addresses) > 6:
        effects.append(f"and {len(addresses) - 6} more paths")
    return f"- {wording.cite(item)} {'; '.join(effects)}".rstrip()
