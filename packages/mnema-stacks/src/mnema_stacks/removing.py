"""Removes a stack's files. The decisions that were accepted stay in force."""

from attrs import frozen

from mnema.sdk import Actor, Project
from mnema_stacks import (
    REMOVED,
    approvals,
    disk,
    installing,
    installs,
    permissions,
    placing,
    proposals,
)
from mnema_stacks.installs import Install
from mnema_stacks.proposals import Held


@frozen
class Removal:
    """What was removed, or with `dry_run` would be.

    `kept` files were edited or added. `unproved` ones are in the receipt, but nothing signed shows
    them to be the stack's. Decisions that were still proposed are `withdrawn`, and others are
    `staying`.
    """

    name: str
    scope: str | None
    dry_run: bool
    removed: list[str]
    kept: list[str]
    unproved: list[str]
    withdrawn: list[Held]
    staying: list[Held]


def remove(project: Project, actor: Actor, install: Install, dry_run: bool = False) -> Removal:
    target, name = install.target, install.name
    if dry_run:
        return _plan(project, actor, install, dry_run)
    with disk.Changes() as changes, installing.locked(project, actor, target) as transaction:
        install = installs.find(project, name, [target])
        permissions.check_removal(project, actor, install)
        removal = _plan(project, actor, install, dry_run)
        if transaction and target.scope and (adoption := install.adoption):
            said = {"version": adoption.version, "digest": adoption.digest, "scope": target.scope}
            transaction.add(target.scope, REMOVED, name, said)
        if transaction and target.scope and removal.withdrawn:
            planned = proposals.plan(project, target.scope, name, ())
            proposals.draft(transaction, target.scope, name, (), planned)
        placing.apply(install, placing.changes(project, install, {}), {}, changes)
        for hook in approvals.states(install):
            approvals.withdraw(install, hook.name, changes)
        for file in (target.copy(name), target.receipt(name)):
            changes.delete(target.tree, file)
    return removal


def _plan(project: Project, actor: Actor, install: Install, dry_run: bool) -> Removal:
    target, own = install.target, install.own_files
    changes = placing.changes(project, install, {})
    claimed = install.receipt.files if install.receipt else {}
    listed = (path for path in claimed if path not in own)
    added = placing.added(target.base, install.folders, {*own, *claimed} - {*install.strays})
    brought = proposals.brought(project, target.scope, install.name)
    live = [
        proposals.held(project, one)
        for one in brought
        if one.item.state in ("proposed", "accepted")
    ]
    # A guard that waits for a person is not an agent's to take off their list.
    withdrawn = [one for one in live if one.state == "proposed" and not actor.which]
    return Removal(
        name=install.name,
        scope=target.scope,
        dry_run=dry_run,
        removed=[change.path for change in changes if change.action == "delete"],
        kept=[change.path for change in changes if change.action == "leave"] + added,
        unproved=[
            path for path in listed if path in install.strays or disk.exists(target.base, path)
        ],
        withdrawn=withdrawn,
        staying=[one for one in live if one not in withdrawn],
    )
