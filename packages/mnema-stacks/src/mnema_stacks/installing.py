"""Carries out a plan: the files, the receipt, the adoption and the proposals, all or none."""

from contextlib import AbstractContextManager

from attrs import asdict, evolve

from mnema.sdk import Actor, MnemaError, Project, Transaction, text, writers_lock
from mnema_stacks import (
    ADOPTED,
    copies,
    disk,
    host_folders,
    installs,
    placing,
    plans,
    proposals,
    receipts,
)
from mnema_stacks.host_folders import Folder
from mnema_stacks.installs import Adoption
from mnema_stacks.plans import Plan, Request
from mnema_stacks.stacks import Stack
from mnema_stacks.targets import Target


def check_expected(stack: Stack, expected: str) -> None:
    """Raise unless a stack has the digest that a person gave."""
    if expected.strip().lower() == stack.digest:
        return
    has_crlf = b"\r\n" in stack.files["stack.json"]
    raise MnemaError(
        f"the stack's digest is {stack.digest}, and --expect says {text.line(expected, 80)}; "
        "nothing was written, so read its plan again with --dry-run"
        + (". Its lines end in CRLF: if git converted them, give its address" if has_crlf else "")
    )


def apply(project: Project, actor: Actor, request: Request, agreed: Plan) -> Plan:
    """Carry out the plan that a person has agreed to, unless it is out of date by now."""
    actor.must_be_person("Installing a stack", "mnema stack add SOURCE")
    stack, target, name = request.stack, request.target, request.name
    # The events are signed as the inner block ends, so a failure there undoes the files too.
    with disk.Changes() as changes, locked(project, actor, target) as transaction:
        if (plan := plans.make(project, request)) != agreed:
            raise MnemaError("something changed after the plan was shown; run the command again")
        if transaction and target.scope:
            adoption = Adoption(plan.name, plan.version, plan.digest)
            if adoption != plan.previous:
                transaction.add(
                    target.scope, ADOPTED, name, asdict(adoption) | {"scope": target.scope}
                )
            drafted = proposals.draft(
                transaction, target.scope, name, stack.decisions, plan.decisions
            )
            plan = evolve(plan, decisions=drafted)
        install = installs.read(project, target, name)
        wanted = host_folders.placed(
            stack, (Folder(one.folder, one.kind) for one in plan.destinations)
        )
        # Should the process be killed, this order lets the same command finish the work.
        changes.put(target.tree, target.receipt(name), receipts.of(stack, name, wanted).dumps())
        placing.apply(install, plan.files, wanted, changes)
        changes.put(target.tree, target.copy(name), copies.pack(stack))
    return evolve(plan, applied=True)


def locked(
    project: Project, actor: Actor, target: Target
) -> AbstractContextManager[Transaction | None]:
    """A transaction or, where nothing is recorded, only the lock that one would hold."""
    return Transaction(project, actor) if target.scope else writers_lock()
