"""An agent's change to what a person accepted, which waits until a person takes it."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from mnema.sdk import (
    Actor,
    Item,
    Link,
    Project,
    Transaction,
    amendments,
    rels,
    text_checks,
    wording,
)
from mnema.sdk.results import WriteResult, write_result
from mnema_features.canaries import watching
from mnema_features.decisions import AGENT_ACCEPTS, permissions
from mnema_features.history.proposed import fields as stored_fields

NO_TEXTS: Mapping[str, str] = {}


class Proposal(NamedTuple):
    """A change that an agent asked for. `fields` are the arguments of its `action`."""

    item: Item
    action: str
    fields: dict[str, str]
    link: Link

    def __hash__(self) -> int:
        return hash(self.link)


def needs_proposal(project: Project, actor: Actor, item: Item) -> bool:
    """Whether the actor is an agent, and the item is not one that agents may change by themselves.

    They may not once a person has accepted, reviewed or amended it, or while it is in force with
    a guard, a canary or `agent-accepts` off.
    """
    if not actor.which:
        return False
    if (item.accepted_by and not item.accepted_by_agent) or rels.REVIEWED in item.flags.split():
        return True
    own = project.tree(item.scope).events.of(item.id)
    if any(amendments.change(entry) and not entry.which for entry in own):
        return True
    return bool(item.accepted_by) and bool(
        permissions.guard_links(project, item)
        or watching.watched(project, item)
        or not project.channel_enabled(AGENT_ACCEPTS)
    )


def propose(transaction: Transaction, item: Item, action: str, **fields: str | None) -> None:
    """Add a proposal, unless this identity has made the same one. None leaves a field out."""
    given = {name: said for name, said in fields.items() if said is not None}
    # JSON's escapes would hide a line break or a hidden character from the screens.
    text_checks.screen("proposal", given)
    text_checks.screen_remark(given)
    if item.scope == "public":
        text_checks.screen_public(given)
    target = json.dumps({"action": action, **given}, ensure_ascii=False, sort_keys=True)
    if not transaction.has_link(item.scope, item.id, rels.PROPOSES, target):
        transaction.link(item.scope, item.id, rels.PROPOSES, target)


def proposed(project: Project, item: Item, action: str) -> WriteResult:
    """What an agent is told once its proposal is written."""
    summary = f"Proposed to {action} {wording.named(item)}; nothing changes until a person agrees"
    return write_result(project, item, summary, ["Ask the person to run `mnema review`."])


def settle(project: Project, actor: Actor, proposal: Proposal, reason: str) -> None:
    """Take a proposal off the list, for everyone, unless carrying it out already has."""
    with Transaction(project, actor) as transaction:
        if proposal.link in project.links(proposal.item.id):
            transaction.unlink_for_all(proposal.link, reason)


def settle_done(
    transaction: Transaction, item: Item, action: str, texts: Mapping[str, str] = NO_TEXTS
) -> None:
    """Settle the proposals that a person's act fulfils. An amendment leaves the `texts`."""
    for proposal in () if transaction.actor.which else waiting(transaction.project):
        asked = {name: said for name, said in proposal.fields.items() if name != "reason"}
        is_fulfilled = action != "amend" or asked.items() <= texts.items()
        if (proposal.item.id, proposal.action) == (item.id, action) and is_fulfilled:
            transaction.unlink_for_all(proposal.link, "Taken")


def waiting(project: Project) -> list[Proposal]:
    """The proposals that nobody has settled, oldest first. Those of unknown shape are left out."""
    found = []
    for link in (link for tree in project.trees() for link in tree.links(rel=rels.PROPOSES)):
        fields, item = stored_fields(link.target), project.item(link.subject, link.scope)
        if item and (action := fields.pop("action", None)):
            found.append(Proposal(item, action, fields, link))
    return sorted(found, key=lambda proposal: proposal.link.at)
