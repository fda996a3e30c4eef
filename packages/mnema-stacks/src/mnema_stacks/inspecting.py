"""Compares an installed stack's files, its receipt and the record."""

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import frozen

from mnema.sdk import Project, text
from mnema_stacks import (
    approvals,
    differences,
    disk,
    host_folders,
    installs,
    placing,
    proposals,
    receipts,
)
from mnema_stacks.approvals import HookState
from mnema_stacks.differences import Difference
from mnema_stacks.installs import Install
from mnema_stacks.proposals import Held
from mnema_stacks.stacks import hash_of
from mnema_stacks.targets import Target


@frozen
class FileState:
    """Line ends alone do not make a file "changed". One in a skill's folder may be "added"."""

    path: str
    state: Literal["as written", "changed", "gone", "added"]


@frozen
class Problem:
    """What is wrong, and the way out."""

    message: str
    fix: str


@frozen
class Inspection:
    """An installed stack. It is `ok` unless it has `problems`; `advice` is what is left to do."""

    name: str
    installed_as: str
    version: str | None
    digest: str | None
    scope: str | None
    ok: bool
    files: list[FileState]
    hooks: list[HookState]
    decisions: list[Held]
    problems: list[Problem]
    advice: list[Problem]


@frozen
class Inspections:
    """Some installed stacks. It is `ok` if each of them is."""

    ok: bool
    stacks: list[Inspection]


@frozen
class Drift:
    """How the files that changed differ from those that were installed."""

    installed_as: str
    ok: bool
    differences: list[Difference]
    problems: list[Problem]


def survey(project: Project, searched: Sequence[Target], name: str | None = None) -> Inspections:
    """Inspect one stack, or all."""
    chosen = [installs.find(project, name, searched)] if name else installs.every(project, searched)
    found = [inspect(project, install) for install in chosen]
    return Inspections(all(one.ok for one in found), found)


def inspect(project: Project, install: Install) -> Inspection:
    said = install.adoption or install.receipt
    files, hooks = list(_files(install)), approvals.states(install)
    brought = proposals.brought(project, install.target.scope, install.name)
    problems = [*_bookkeeping_problems(install), *_drift_problems(install, files, hooks)]
    return Inspection(
        name=said.name if said else install.name,
        installed_as=install.name,
        version=said.version if said else None,
        digest=said.digest if said else None,
        scope=install.target.scope,
        ok=not problems,
        files=files,
        hooks=hooks,
        decisions=[proposals.held(project, one) for one in brought],
        problems=problems,
        advice=[] if problems else [*_unserved(project, install), *_outdated(project, install)],
    )


def drift(project: Project, install: Install) -> Drift:
    found, own, base = inspect(project, install), install.own_files, install.target.base
    shown = [
        differences.of_file(file.path, own.get(file.path), disk.read(base, file.path) or b"")
        for file in found.files
        if file.state == "added" or (file.state == "changed" and file.path in own)
    ]
    return Drift(install.name, found.ok, shown, found.problems)


def _files(install: Install) -> Iterator[FileState]:
    """With no copy, as after an install by the TypeScript mnema, it goes by the receipt."""
    base, own = install.target.base, install.own_files
    listed = install.receipt.files if install.receipt and not install.copy else {}
    paths = {*own, *listed} - {*install.strays}
    for path in sorted(paths):
        held = disk.read(base, path)
        if disk.same_content(held, own.get(path)) or _has_hash(held, listed.get(path)):
            yield FileState(path, "as written")
        else:
            yield FileState(path, "changed" if disk.exists(base, path) else "gone")
    yield from (FileState(path, "added") for path in placing.added(base, install.folders, paths))


def _has_hash(data: bytes | None, hash: str | None) -> bool:
    return data is not None and hash in (hash_of(data), hash_of(data.replace(b"\r\n", b"\n")))


def _bookkeeping_problems(install: Install) -> Iterator[Problem]:
    adoption, receipt, copy = install.adoption, install.receipt, install.copy
    if not adoption:
        fix = f"add it again with `mnema stack add SOURCE`, or run `{install.command('remove')}`"
        yield Problem(_why_not_adopted(install), fix)
        return
    is_kept = copy and copy.digest == adoption.digest
    again = install.command("update") if is_kept else install.command("update", "SOURCE")
    yield from (Problem(damage, again) for damage in install.damage)
    if not receipt:
        if not install.damage:
            fix = f"run `{again}`, or `{install.command('remove')}` if you do not want it"
            yield Problem("the record adopted it, and its receipt is gone", fix)
    elif install.strays:
        stray = text.line(install.strays[0], 120)
        fix = f"install that host's adapter, or else delete the receipt and run `{again}`"
        yield Problem(f"its receipt lists {stray}, where no known host loads from", fix)
    elif receipt.digest != adoption.digest:
        adopted = f"{text.line(adoption.version, 64)} ({text.line(adoption.digest)[:12]})"
        installed = f"{receipt.version} ({receipt.digest[:12]})"
        if copy and not is_kept:
            again = f"run `{again}`, or leave out SOURCE to keep {copy.manifest.version}"
        yield Problem(f"the record adopted {adopted}, and its receipt is of {installed}", again)
    elif copy and receipt != receipts.of(copy, install.name, install.own_files):
        yield Problem("its receipt does not list the files that were adopted", again)


def _why_not_adopted(install: Install) -> str:
    if install.receipt:
        return "the record has no adoption of it"
    return install.damage[0] if install.damage else "it was removed, and a hook is still enabled"


def _drift_problems(
    install: Install, files: Sequence[FileState], hooks: Sequence[HookState]
) -> Iterator[Problem]:
    again = install.command("update") if install.copy else install.command("update", "SOURCE")
    for file in files:
        if file.state == "gone":
            yield Problem(f"{file.path} is gone", again)
        elif file.state == "changed":
            yield Problem(f"{file.path} has changed", f"to undo that, delete it and run `{again}`")
        elif file.state == "added":
            yield Problem(f"{file.path} was added", "move it out of the skill's folder")
    for hook in (hook for hook in hooks if hook.state in ("stale", "altered")):
        verbs = ("enable", "disable") if install.adoption else ("disable",)
        fix = ", or ".join(f"`{install.command(verb, hook.name)}`" for verb in verbs)
        yield Problem(f"its hook {text.line(hook.name)} is {hook.state}", fix)


def _unserved(project: Project, install: Install) -> Iterator[Problem]:
    if not install.copy:
        message = "no copy of it is kept, so only its unsigned receipt says which files are its"
        yield Problem(message, install.command("update", "SOURCE"))
    elif install.target.scope:
        hosts = host_folders.in_use(project)
        wanted = host_folders.choose(project, install.target, hosts, install.copy, install.folders)
        if lacking := [folder.path for folder in wanted if folder not in install.folders]:
            message = f"it is not in {', '.join(lacking)}, which a host in use loads from"
            yield Problem(message, install.command("update"))


def _outdated(project: Project, install: Install) -> Iterator[Problem]:
    """The accepted decisions whose later version has been accepted too."""
    brought = proposals.brought(project, install.target.scope, install.name)
    accepted = [one for one in brought if one.item.state == "accepted"]
    newest = {one.name: one for one in accepted}
    for one in (one for one in accepted if one is not newest[one.name]):
        old, new = (proposals.held(project, each).label for each in (one, newest[one.name]))
        fix = f"mnema decision supersede {old} {new} --reason WHY"
        yield Problem(f"{old} and {new} are both accepted, and come from one of its decisions", fix)
