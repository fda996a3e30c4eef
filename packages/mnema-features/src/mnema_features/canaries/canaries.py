"""Adds, removes and runs canaries. One says that a trigger must still bring back an item."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import frozen

from mnema.sdk import (
    Actor,
    Item,
    Link,
    MnemaError,
    Project,
    Transaction,
    command_rules,
    content,
    lookup,
    rules,
    shell,
    text,
    visibility,
    wording,
)
from mnema.sdk.addresses import addresses
from mnema.sdk.results import AboutItem, WriteResult
from mnema_features.canaries import watching
from mnema_features.keys.people import person
from mnema_features.recall import MAX_RECALLED
from mnema_features.recall.engine import Recall


class Trigger(NamedTuple):
    """A prompt, a path or a command. `kind` is that word."""

    kind: str
    text: str

    @classmethod
    def of(cls, canary: Link) -> "Trigger":
        return cls(canary.rel.removeprefix("canary-"), canary.target)

    def __str__(self) -> str:
        return f'{self.kind} "{text.line(self.text, 80)}"'


@frozen
class Canary(AboutItem):
    """A canary. `passes` is null while its item is not served, when there is nothing to protect."""

    id: str
    label: str
    kind: str
    trigger: str
    scope: str
    passes: bool | None


@frozen
class Canaries:
    """The canaries of every tree."""

    canaries: list[Canary]


def add(
    project: Project,
    actor: Actor,
    name: str,
    triggers: Mapping[str, str | None],
    cwd: str,
    scope: str | None = None,
) -> WriteResult:
    """Add a canary for an item. `triggers` must give the text of exactly one kind."""
    given = [Trigger(kind, typed) for kind, typed in triggers.items() if typed is not None]
    if len(given) != 1:
        raise MnemaError("give one of --prompt, --path and --command")
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name)
        trigger = draft(transaction, item, given[0], cwd, scope or item.scope)
    notes = []
    if passes(Recall(project), item, trigger) is False:
        notes.append("It fails as things stand, so nothing can be adopted until a cue mends that.")
    return WriteResult.of(item, f"The {trigger} must bring back {wording.named(item)}", notes=notes)


def draft(transaction: Transaction, item: Item, typed: Trigger, cwd: str, scope: str) -> Trigger:
    """Add a canary to a transaction, and return its trigger as it is stored."""
    if scope == "public" and item.scope != "public":
        named = wording.named(item)
        raise MnemaError(f"{named} is {item.scope}, and a public canary would expose it")
    if "sealed" in item.flags:
        raise MnemaError(f"{item.label} is sealed, and a canary would keep its cue in plain text")
    if typed.kind == "path":
        target = addresses(transaction.project, typed.text, cwd)[0]
    else:
        target = content(typed.kind, typed.text)
    transaction.link(scope, item.id, f"canary-{typed.kind}", target)
    return Trigger(typed.kind, target)


def remove(project: Project, actor: Actor, name: str, reason: str) -> WriteResult:
    """Retract one's own canaries on an item."""
    with Transaction(project, actor) as transaction:
        item, every = lookup.find(project, name), watching.canaries(project)
        held = [link for link, watched in every if item.id in (link.subject, watched.id)]
        if not (mine := [link for link in held if transaction.owns(link.scope, link.who)]):
            whose = f"; those it has belong to {person(held[0].who, project)}" if held else ""
            raise MnemaError(f"{wording.named(item)} has no canary of yours{whose}")
        for link in mine:
            transaction.unlink(link, content("reason", reason))
    count = text.count(len(mine), "canary link")
    return WriteResult.of(item, f"Removed {count} from {wording.named(item)}")


def list_canaries(project: Project) -> Canaries:
    """Every canary, and whether it passes."""
    recall, found = Recall(project.require()), []
    for link, item in watching.canaries(project):
        trigger = Trigger.of(link)
        passing = passes(recall, item, trigger)
        found.append(
            Canary(item.id, item.label, trigger.kind, trigger.text, link.scope, passing, item=item)
        )
    return Canaries(found)


def passes(recall: Recall, item: Item, trigger: Trigger) -> bool | None:
    """Whether a trigger brings an item back. None if the item is not served at all."""
    if not visibility.recalled(item) and not recall.overrides.get(item.id):
        return None
    return item.id in brought_back(recall, trigger)


def brought_back(recall: Recall, trigger: Trigger) -> set[str]:
    """The ids that a trigger brings back within the budget, or whose rules apply to it."""
    project = recall.project
    if trigger.kind == "prompt":
        hits, applying = recall.prompt(trigger.text), list[rules.Rule]()
    elif trigger.kind == "path":
        hits, applying = recall.writing([trigger.text]), rules.covering(project, trigger.text)
    else:
        runs = shell.read(trigger.text, project.root).runs
        guards = rules.every(project, project.registry.guard_rels("command"))
        hits = recall.running(runs)
        applying = [r for r in guards if command_rules.breaking(r.terms, runs)]
    ruling = {rule.item.id for rule in applying if recall.overrides.get(rule.item.id, True)}
    return {hit.item.id for hit in hits[:MAX_RECALLED]} | ruling
