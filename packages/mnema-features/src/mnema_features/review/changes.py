"""Words and carries out the changes that agents proposed to what a person accepted."""

from collections.abc import Iterator

from mnema.sdk import Actor, MnemaError, Project, text
from mnema.sdk.results import WriteResult, write_result
from mnema_features.decisions import LIVE_STATES
from mnema_features.history import proposed
from mnema_features.history.amendments import differences
from mnema_features.labels.renumbering import renumber
from mnema_features.links.links import rule_links
from mnema_features.links.stored import in_words
from mnema_features.mending import amending, proposals, retiring
from mnema_features.mending.proposals import Proposal
from mnema_features.readdress.readdressing import Readdressed, readdress


def waiting(project: Project) -> list[Proposal]:
    """The proposals that nobody has settled, but for those that have since come true."""
    return [one for one in proposals.waiting(project) if not _came_true(project, one)]


def described(project: Project, change: Proposal) -> Iterator[str]:
    """What a proposal would do, as lines for its card."""
    item, fields = change.item, dict(change.fields)
    reason = fields.pop("reason", None)
    proposer = f"Agent {text.line(change.link.which, 40)}" if change.link.which else "Someone"
    yield f"{proposer} proposes to {proposed.in_words(change.link.target)}."
    if change.action == "amend":
        held = amending.texts(project, item)
        for field, new in new_texts(change).items():
            yield from (f"Its {field}:", *(f"  {line}" for line in differences(held[field], new)))
    elif change.action == "readdress":
        yield from _moves(project, change)
    else:
        yield from (text.line(f"{name}: {said}") for name, said in fields.items())
    if change.action in ("retire", "restore"):
        then = "no longer" if change.action == "retire" else "again"
        effects = in_words(project, rule_links(project, item))
        yield from (f"It then {then} {effect}." for effect in effects)
    if reason:
        yield f"The reason given: {text.line(reason)}"


def new_texts(change: Proposal) -> dict[str, str]:
    """The texts that a proposed amendment gives."""
    return {field: change.fields[field] for field in amending.RELS if field in change.fields}


def carry_out(project: Project, actor: Actor, change: Proposal) -> WriteResult:
    """Do what was proposed, as the person's own act."""
    id, reason = change.item.id, change.fields.get("reason")
    match change.action:
        case "amend":
            return amending.amend(project, actor, id, new_texts(change), reason)
        case "retire":
            return retiring.retire(project, actor, id, reason)
        case "restore":
            return retiring.restore(project, actor, id, reason)
        case "renumber":
            return renumber(project, actor, id, change.fields.get("to"))
        case "readdress":
            moved = _readdress(project, actor, change)
            return write_result(project, change.item, moved.summary, moved.notes)
    raise MnemaError(f"this mnema cannot {text.line(change.action, 40)}; upgrade, or reject that")


def _readdress(
    project: Project, actor: Actor, change: Proposal, dry_run: bool = False
) -> Readdressed:
    old, new = (change.fields.get(name, "") for name in ("old", "new"))
    return readdress(project, actor, old, new, dry_run)


def _moves(project: Project, change: Proposal) -> list[str]:
    try:
        found = _readdress(project, Actor(), change, dry_run=True)
    except MnemaError as error:
        return [f"That cannot be done: {error}."]
    moved = (f"  {text.line(link.label)} {link.after}" for link in found.moved)
    return [f"{found.summary}:", *moved, *map(text.line, found.notes)]


def _came_true(project: Project, change: Proposal) -> bool:
    item = change.item
    match change.action:
        case "amend" | "retire" | "restore" if item.kind != "decision":
            return True
        case "amend":
            return new_texts(change).items() <= amending.texts(project, item).items()
        case "retire":
            return item.state not in LIVE_STATES
        case "restore":
            return not retiring.is_ended(project, item)
    return False
