"""A canary says that a prompt, a path or a command must still bring back an item."""

from typing import NamedTuple

from mnema.sdk import (
    Actor,
    Item,
    MnemaError,
    Project,
    Transaction,
    content,
    lookup,
    rules,
    text,
    visibility,
    wording,
)
from mnema.sdk.addresses import addresses
from mnema.sdk.results import WriteResult
from mnema_features.canaries import watching
from mnema_features.keys.people import person
from mnema_features.recall.engine import MOST, Recall


class Canary(NamedTuple):
    """`passes` is None while the item is not being served, when there is nothing to protect."""

    id: str
    label: str
    kind: str
    trigger: str
    scope: str
    passes: bool | None


class Canaries(NamedTuple):
    canaries: list[Canary]


def add(
    project: Project,
    actor: Actor,
    name: str,
    triggers: dict[str, str | None],
    cwd: str,
    scope: str | None = None,
) -> WriteResult:
    """`triggers` holds one prompt, path or command, under that word."""
    given = {kind: each for kind, each in triggers.items() if each is not None}
    if len(given) != 1:
        raise MnemaError("give one of --prompt, --path and --command")
    [(kind, trigger)] = given.items()
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name)
        trigger = draft(transaction, item, kind, trigger, cwd, scope or item.scope)
    failing = passes(Recall(project), item, kind, trigger) is False
    notes = [
        "It fails as things stand, so nothing can be adopted until a cue mends that."
    ] * failing
    return WriteResult.of(
        item,
        f'The {kind} "{text.line(trigger, 80)}" must bring back {wording.named(item)}',
        notes=notes,
    )


def draft(
    transaction: Transaction, item: Item, kind: str, trigger: str, cwd: str, scope: str
) -> str:
    if scope == "public" and item.scope != "public":
        raise MnemaError(
            f"{wording.named(item)} is {item.scope}, and a public canary would expose it"
        )
    if "sealed" in item.flags:
        raise MnemaError(f"{item.label} is sealed, and a canary would keep its cue in plain text")
    trigger = (
        addresses(transaction.project, trigger, cwd)[0]
        if kind == "path"
        else content(kind, trigger)
    )
    transaction.link(scope, item.id, f"canary-{kind}", trigger)
    return trigger


def remove(project: Project, actor: Actor, name: str, reason: str) -> WriteResult:
    """Retract your own canaries on an item."""
    with Transaction(project, actor) as transaction:
        item = lookup.find(project, name)
        held = [e for e, on in watching.canaries(project) if item.id in (e.subject, on.id)]
        if not (mine := [link for link in held if transaction.owns(link.scope, link.who)]):
            whose = f"; those it has belong to {person(held[0].who, project)}" if held else ""
            raise MnemaError(f"{wording.named(item)} has no canary of yours{whose}")
        for link in mine:
            payload = {"target": link.target, "rel": link.rel, "reason": content("reason", reason)}
            transaction.add(link.scope, "link.retracted", link.subject, payload)
    return WriteResult.of(
        item, f"Removed {text.count(len(mine), 'canary link')} from {wording.named(item)}"
    )


def listing(project: Project) -> Canaries:
    recall, found = Recall(project.require()), []
    for link, item in watching.canaries(project):
        kind = link.rel.removeprefix("canary-")
        found.append(
            Canary(
                item.id,
                item.label,
                kind,
                link.target,
                link.scope,
                passes(recall, item, kind, link.target),
            )
        )
    return Canaries(found)


def passes(recall: Recall, item: Item, kind: str, trigger: str) -> bool | None:
    if not visibility.recalled(item) and not recall.overrides.get(item.id):
        return None
    return item.id in brought(recall, kind, trigger)


def brought(recall: Recall, kind: str, trigger: str) -> set[str]:
    """The ids that a prompt, a write or a command brings back within the budget."""
    project, ruling = recall.project, list[rules.Rule]()
    if kind == "prompt":
        hits = recall.prompt(trigger)
    elif kind == "path":
        hits, ruling = recall.writing([trigger]), rules.covering(project, trigger)
    else:
        from mnema.sdk import shell

        runs = shell.read(trigger, project.root).runs
        hits = recall.running(runs)
        ruling = [
            r
            for r in rules.every(project, project.registry.guard_rels("command"))
            if any(shell.matches(r.address, run) for run in runs)
        ]
    ruled = {rule.item.id for rule in ruling if recall.overrides.get(rule.item.id, True)}
    return {hit.item.id for hit in hits[:MOST]} | ruled
