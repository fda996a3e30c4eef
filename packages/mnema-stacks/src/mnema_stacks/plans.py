"""The plan of an install or an update, which a person reads before anything is written."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import frozen

from mnema.plugin import Host
from mnema.sdk import MnemaError, Project, lint, text
from mnema_stacks import (
    copies,
    differences,
    disk,
    host_folders,
    installs,
    names,
    placing,
    proposals,
    receipts,
    signatures,
)
from mnema_stacks.differences import Difference
from mnema_stacks.host_folders import Folder
from mnema_stacks.installs import Adoption, Install
from mnema_stacks.manifests import Hook
from mnema_stacks.parts import Part
from mnema_stacks.placing import FileChange
from mnema_stacks.proposals import Proposal
from mnema_stacks.signatures import Signature
from mnema_stacks.stacks import AGENTS, SKILLS, Stack
from mnema_stacks.targets import Target

WITH_DECISIONS = ("public", "private")


@frozen
class Request:
    """A stack to install under a `name`. With no `hosts`, it goes to those in use."""

    stack: Stack
    source: str
    target: Target
    name: str
    hosts: Sequence[str] = ()
    is_update: bool = False


@frozen
class Destination:
    """A folder that gets the stack's "skills" or "agents", and the hosts in use that load it."""

    folder: str
    kind: str
    hosts: list[str]


@frozen
class Plan:
    """What a stack holds and what installing it does. Paths count from `base`.

    For an update, `previous` is what was installed, and `differences` compare the two versions.
    `is_current` means that there is nothing to do, and `applied` that the plan was carried out.
    """

    name: str
    installed_as: str
    version: str
    digest: str
    description: str
    author: str
    license: str
    source: str
    signature: Signature
    scope: str | None
    base: str
    previous: Adoption | None
    differences: list[Difference]
    skills: list[Part]
    agents: list[Part]
    hooks: list[Hook]
    decisions: list[Proposal]
    destinations: list[Destination]
    files: list[FileChange]
    notes: list[str]
    is_current: bool
    applied: bool = False


def to_add(
    stack: Stack, source: str, target: Target, name: str | None, hosts: Sequence[str]
) -> Request:
    name = stack.manifest.name if name is None else names.check_name(name, "--as")
    return Request(stack, source, target, name, hosts)


def to_update(install: Install, stack: Stack | None, source: str, hosts: Sequence[str]) -> Request:
    """With no new `stack`, the kept copy is installed again, for new hosts and lost files.

    After a revert or a merge, the copy may be of an earlier adoption, which is then made again.
    """
    if not install.adoption:
        raise MnemaError(f"{install.name} is not adopted; add it with `mnema stack add SOURCE`")
    if not (chosen := stack or install.copy):
        raise MnemaError(
            f"no sound copy of {install.name} {text.line(install.adoption.version, 64)} is kept; "
            f"give its source: {install.command('update', 'SOURCE')}"
        )
    return Request(chosen, source or "the kept copy", install.target, install.name, hosts, True)


def make(project: Project, request: Request) -> Plan:
    """Raises MnemaError for whatever would stop the install. It writes nothing."""
    stack, target, manifest = request.stack, request.target, request.stack.manifest
    signature = signatures.check(stack)
    install = installs.read(project, target, request.name)
    _check_name_is_right(request, install)
    hosts = host_folders.in_use(project, request.hosts)
    kept = install.folders if install.adoption else ()
    folders = host_folders.choose(project, target, hosts, stack, kept)
    wanted = host_folders.placed(stack, folders)
    changes = placing.changes(project, install, wanted)
    placing.check_git(project, install, folders, wanted)
    decisions = []
    if target.scope and target.scope in WITH_DECISIONS:
        decisions = proposals.plan(project, target.scope, request.name, stack.decisions)
    if not (request.is_update or wanted or decisions or manifest.hooks):
        raise MnemaError(
            f"nothing in {manifest.name} has anywhere to go; name a host with --host, or install "
            "one with `mnema host install NAME`. Decisions need --scope public or private"
        )
    is_current = (
        install.adoption == Adoption(manifest.name, manifest.version, stack.digest)
        and install.receipt == receipts.of(stack, request.name, wanted)
        and install.copy == stack
        and all(change.action == "leave" for change in changes)
        and not any(one.change in ("new", "changed") or one.withdrawn for one in decisions)
    )
    return Plan(
        name=manifest.name,
        installed_as=request.name,
        version=manifest.version,
        digest=stack.digest,
        description=manifest.description,
        author=manifest.author,
        license=manifest.license,
        source=request.source,
        signature=signature,
        scope=target.scope,
        base=target.base,
        previous=install.adoption,
        differences=differences.between(install.copy, stack) if install.copy else [],
        skills=stack.skills,
        agents=stack.agents,
        hooks=manifest.hooks,
        decisions=decisions,
        destinations=[_destination(project, target, hosts, folder) for folder in folders],
        files=changes,
        notes=[
            *_about_hosts(project, request, hosts),
            *_about_files(
                stack, placing.added(target.base, folders, {*wanted, *install.own_files})
            ),
            *_about_stack(request, install, signature),
        ],
        is_current=is_current,
    )


def _check_name_is_right(request: Request, install: Install) -> None:
    adoption, name = install.adoption, request.stack.manifest.name
    if not adoption:
        return
    if not request.is_update:
        raise MnemaError(
            f"{install.name} {text.line(adoption.version, 64)} is already installed; use "
            f"`{install.command('update', 'SOURCE')}`, or give this one another name with --as"
        )
    if adoption.name != name:
        raise MnemaError(
            f"{install.name} is the stack {text.line(adoption.name, 64)}, and the source holds "
            f"{name}; remove the one and add the other"
        )
    if install.strays:
        raise MnemaError(
            f"the receipt lists {text.line(install.strays[0], 120)}, where no known host loads "
            "from; install that host's adapter, or else delete the receipt, "
            f"{disk.join(install.target.tree, install.target.receipt(install.name))}"
        )


def _destination(
    project: Project, target: Target, hosts: Sequence[Host], folder: Folder
) -> Destination:
    loading = (
        one for one in hosts if folder in host_folders.loaded(project, target, one, folder.kind)
    )
    return Destination(folder.path, folder.kind, [host.title for host in loading])


def _about_hosts(project: Project, request: Request, hosts: Sequence[Host]) -> Iterator[str]:
    stack, target = request.stack, request.target
    if not hosts and (stack.skills or stack.agents):
        yield (
            "No host is in use, so none gets its skills or subagents. After `mnema host install "
            f"NAME`, run `mnema stack update {request.name}`."
        )
    for kind, what in ((SKILLS, "skills"), (AGENTS, "subagents")):
        left = [one.title for one in hosts if not host_folders.loaded(project, target, one, kind)]
        if left and stack.under(kind):
            yield f"These load no {what} in this form, and get none: {', '.join(left)}."
    homes = {host.user_file(host.skill_folders[1]) for host in hosts if host.skill_folders[1]}
    for home in sorted(homes) if target.scope in WITH_DECISIONS else ():
        for skill in (one for one in stack.skills if os.path.isdir(os.path.join(home, one.name))):
            yield f"{skill.name} is also in {home}, so a host may list it twice or prefer that one."


def _about_files(stack: Stack, added: Sequence[str]) -> Iterator[str]:
    for path, data in stack.files.items():
        is_read = path.startswith((f"{SKILLS}/", f"{AGENTS}/")) and path.endswith(".md")
        if is_read and (reason := lint.injection_reason(_text(data))):
            yield f"Read {path} before you agree: it may hold {reason}."
        if path.startswith(f"{SKILLS}/") and path.count("/") > 2 and path.endswith("/SKILL.md"):
            yield f"Read {path} before you agree: a host may load it as another skill."
    if unused := dict.fromkeys("".join(path.partition("/")[:2]) for path in stack.unused):
        yield f"These are in the source, and are not installed: {', '.join(unused)}."
    for path in added:
        yield f"{path} is in a skill's folder and is not the stack's; it stays there."


def _about_stack(request: Request, install: Install, signature: Signature) -> Iterator[str]:
    stack, old = request.stack, install.copy
    if stack.decisions and request.target.scope not in WITH_DECISIONS:
        yield "Its decisions are left out: rules need a project's public or private scope."
    if install.adoption and not old:
        yield "No sound copy of the installed version is kept, so the two cannot be compared."
    if old and old.signature is not None and stack.signature is None:
        yield "The installed version came with a signature, and this one has none."
    elif old and signature.signer:
        with suppress(MnemaError):
            if (signer := signatures.check(old).signer) not in (None, signature.signer):
                yield f"The installed version was signed by someone else: {signer}."
    if old and old.digest != stack.digest:
        if old.manifest.version == stack.manifest.version:
            yield "Its files have changed, though its version has not."
        if old.manifest.hooks:
            yield "A hook that you enabled must be read and enabled again."
    if request.target.scope == "public" and (size := len(copies.pack(stack))) >= 1 << 20:
        yield f"The copy that is committed with the record takes {size / (1 << 20):.1f} MiB."


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
