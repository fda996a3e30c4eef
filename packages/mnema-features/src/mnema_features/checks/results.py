"""Lists checks and runs them. With a checker's key, the results go into the record."""

from collections.abc import Sequence

from attrs import frozen

from mnema.record import keyring
from mnema.record.keys import Signer
from mnema.sdk import (
    Actor,
    MnemaError,
    Project,
    Transaction,
    credentials,
    git,
    places,
    roster,
    text_checks,
)
from mnema.sdk.results import AboutItem
from mnema_features.checks import declared, declaring, running, trust
from mnema_features.checks.memory import Memory


@frozen
class CheckState(AboutItem):
    """A check, and its `result` on today's files: "passed", "failed", "skipped" or "not run".

    `failure` says why it failed or was skipped. `output` is the end of what it printed.
    """

    id: str
    command: str
    args: list[str]
    on: list[str]
    in_force: bool
    trusted: bool
    result: str
    failure: str | None = None
    output: str | None = None


@frozen
class CheckList:
    """The checks in force, then the proposed ones."""

    checks: list[CheckState]


@frozen
class CheckRun:
    """The checks that were to run. `signed_at` is the commit, if the results were recorded."""

    ok: bool
    checks: list[CheckState]
    signed_at: str | None = None


def listing(project: Project) -> CheckList:
    checks = declared.in_force(project.require()) + declared.proposed(project)
    return CheckList([_state(project, check, Memory(project, check).result) for check in checks])


def run(
    project: Project, actor: Actor, names: Sequence[str], timeout: float, key: str | None
) -> CheckRun:
    """Run the trusted checks of some decisions, or all that are in force."""
    checks = declaring.named(project, names)
    signer = None if key is None else _checker(project, key)
    commit = _clean_commit(project) if signer else None
    states = []
    for check in checks:
        is_trusted = trust.is_trusted(project, check.command)
        result = Memory(project, check).run(timeout) if is_trusted else None
        states.append(_state(project, check, result, unknown="skipped"))
    if signer:
        with Transaction(project, actor, checker=signer) as transaction:
            for state in states:
                if state.in_force and state.result != "skipped" and _is_shared(state):
                    _record(transaction, state, commit)
    return CheckRun(all(state.result == "passed" for state in states), states, commit)


def _state(
    project: Project, check: declared.Check, result: running.Result | None, unknown: str = "not run"
) -> CheckState:
    said = unknown if not result else "failed" if result.failure else "passed"
    untrusted = "it is not trusted in this clone" if said == "skipped" else None
    return CheckState(
        id=check.item.id,
        command=check.argv[0],
        args=check.argv[1:],
        on=list(check.terms.addresses),
        in_force=check.in_force,
        trusted=trust.is_trusted(project, check.command),
        result=said,
        failure=(result and result.failure) or untrusted,
        output=(result and result.output) or None,
        item=check.item,
    )


def _checker(project: Project, file: str) -> Signer:
    signer, signers = keyring.load(file), roster(project.tree("public"))
    if signer.fingerprint not in signers.checkers - signers.retired:
        raise MnemaError(
            f"key {signer.fingerprint[:12]} is no checker's in this project; have a person run "
            "`mnema key enroll --checker LINE` with the line from `mnema key request --checker`"
        )
    return signer


def _clean_commit(project: Project) -> str:
    """The commit that the files are at. A signed result is about a commit and nothing else."""
    rows = git.fields(project.root, "status", "--porcelain", "-z", "--no-renames")
    if any(places.FOLDER not in row[3:].split("/") for row in rows):
        raise MnemaError("a signed result names a commit; commit or stash the changes first")
    return git.commit(project.root, "HEAD")


def _is_shared(state: CheckState) -> bool:
    return bool(state.item and state.item.scope in ("public", "inherited"))


def _record(transaction: Transaction, state: CheckState, commit: str | None) -> None:
    payload = {"commit": commit, "command": state.command, "args": state.args or None}
    payload |= {"failure": state.failure, "output": _recordable(state.output)}
    transaction.add("public", f"check.{state.result}", state.id, payload)


def _recordable(output: str | None) -> str | None:
    """The output, unless it holds what the public record may not."""
    if output and (found := credentials.find(output)):
        return f"[left out, since it holds what looks like {found}]"
    try:
        text_checks.screen("output", output)
        text_checks.screen_public(output)
    except MnemaError:
        return "[left out, since it holds text that may not be recorded]"
    return output
