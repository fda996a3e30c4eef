"""An agent's change to what a person accepted, which waits until a person takes it."""

import json
from typing import Any, NamedTuple

from mnema.sdk import Actor, Item, Link, Project, Transaction, rels, text_checks, wording
from mnema.sdk.results import WriteResult, write_result
from mnema_features.decisions import permissions
from mnema_features.mending import PROPOSES


class Proposal(NamedTuple):
    """A change that an agent asked for. `fields` are the arguments of its `action`."""

    item: Item
    action: str
    fields: dict[str, str]
    link: Link

    def __hash__(self) -> int:
        return hash(self.link)


def needs_proposal(project: Project, actor: Actor, item: Item) -> bool:
    """Whether the actor is an agent, and a person has accepted, reviewed or guarded the item."""
    if not actor.which:
        return False
    accepted = item.accepted_by and not item.accepted_by_agent
    guards = item.accepted_by and permissions.guard_links(project, item)
    return bool(accepted or guards or rels.REVIEWED in item.flags.split())


def propose(transaction: Transaction, item: Item, action: str, **fields: str | None) -> None:
    """Add a proposal, unless this identity has made the same one. None leaves a field out."""
    given = {name: said for name, said in fields.items() if said is not None}
    # JSON's escapes would hide a line break or a hidden character from the screens.
    text_checks.screen("proposal", given)
    text_checks.screen_remark(given)
    if item.scope == "public":
        text_checks.screen_public(given)
    target = json.dumps({"action": action, **given}, ensure_ascii=False, sort_keys=True)
    if not transaction.has_link(item.scope, item.id, PROPOSES, target):
        transaction.link(item.scope, item.id, PROPOSES, target)


def proposed(project: Project, item: Item, action: str) -> WriteResult:
    """What an agent is told once its proposal is written."""
    summary = f"Proposed to {action} {wording.named(item)}; nothing changes until a person agrees"
    return write_result(project, item, summary, ["Ask the person to run `mnema review`."])


def settle(project: Project, actor: Actor, proposal: Proposal, reason: str) -> None:
    """Take a proposal off the list, for everyone, unless carrying it out already has."""
    with Transaction(project, actor) as transaction:
        if proposal.link in project.links(proposal.item.id):
            transaction.unlink_for_all(proposal.link, reason)


def waiting(project: Project) -> list[Proposal]:
    """The proposals that nobody has settled, oldest first. Those of unknown shape are left out."""
    found = []
    for link in (link for tree in project.trees() for link in tree.links(rel=PROPOSES)):
        fields, item = _fields(link.target), project.item(link.subject, link.scope)
        if item and (action := fields.pop("action", None)):
            found.append(Proposal(item, action, fields, link))
    return sorted(found, key=lambda proposal: proposal.link.at)


def _fields(target: str) -> dict[str, Any]:
    try:
        fields = json.loads(target)
    except (ValueError, RecursionError):
        return {}
    is_flat = isinstance(fields, dict) and all(isinstance(said, str) for said in fields.values())
    return dict(fields) if is_flat else {}
