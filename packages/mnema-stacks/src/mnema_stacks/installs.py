"""Finds the installed stacks, each from its signed adoption, its receipt and its kept copy."""

import shlex
from collections.abc import Sequence

from attrs import frozen

from mnema.sdk import Entry, MnemaError, Project, errors, files
from mnema_stacks import ADOPTED, REMOVED, copies, disk, host_folders, names, receipts, targets
from mnema_stacks.host_folders import Folder
from mnema_stacks.receipts import Receipt
from mnema_stacks.stacks import Stack
from mnema_stacks.targets import Target


@frozen
class Adoption:
    """The version of a stack that is installed, on the word of the record where there is one."""

    name: str
    version: str
    digest: str


@frozen
class Install:
    """All that is known of one name at a target. Any of its three sources may be missing.

    `folders` are the hosts' folders that it was put in. `strays` are the receipt's paths that are
    in no such folder, and are never opened. `damage` says why a source cannot be used.
    """

    name: str
    target: Target
    adoption: Adoption | None
    receipt: Receipt | None
    copy: Stack | None
    folders: list[Folder]
    strays: list[str]
    damage: list[str]

    @property
    def own_files(self) -> dict[str, bytes]:
        """The files that are proved to be the stack's. No others may be deleted or replaced."""
        return host_folders.placed(self.copy, self.folders) if self.copy else {}

    def command(self, verb: str, *words: str) -> str:
        return shlex.join(["mnema", "stack", verb, self.name, *words, *self.target.options])


def every(project: Project, searched: Sequence[Target]) -> list[Install]:
    return [read(project, target, name) for target in searched for name in _names(project, target)]


def find(project: Project, name: str, searched: Sequence[Target]) -> Install:
    """The one install of a name. Raises NotFoundError if there is none, or several."""
    names.check_name(name, "the stack's name")
    found = [target for target in searched if name in _names(project, target)]
    if not found:
        raise errors.NotFoundError(f"no stack is installed as {name}; see `mnema stack list`")
    if len(found) > 1:
        scopes = " and ".join(str(target.scope) for target in found)
        raise errors.NotFoundError(f"{name} is installed as {scopes}; choose one with --scope")
    return read(project, found[0], name)


def read(project: Project, target: Target, name: str) -> Install:
    damage: list[str] = []
    receipt, copy = _receipt(target, name, damage), None
    if target.scope:
        events = _events(project, target, name)
        # After a merge of two updates, the files may be those of the earlier one.
        digests = {event.payload["digest"] for event in events if event.kind == ADOPTED}
        said = events[-1].payload if events and events[-1].kind == ADOPTED else None
        adoption = Adoption(said["name"], said["version"], said["digest"]) if said else None
    else:
        adoption = Adoption(receipt.name, receipt.version, receipt.digest) if receipt else None
        digests = {receipt.digest} if receipt else set()
    if (data := disk.read(target.tree, target.copy(name))) is not None:
        try:
            copy = copies.read(data, digests)
        except MnemaError as error:
            damage.append(str(error))
    known = host_folders.known(project, target)
    if receipt:
        places = {path: _folder_of(known, path) for path in receipt.files}
        folders, strays = {*filter(None, places.values())}, [p for p in places if not places[p]]
    else:
        folders, strays = {one for one in known if copy and _holds(target, one, copy)}, []
    return Install(name, target, adoption, receipt, copy, sorted(folders), strays, damage)


def claimed_by_others(project: Project, target: Target, name: str) -> dict[str, str]:
    """The files that other stacks' receipts list under the same base, each with that stack."""
    sharing = {one for one in (target, *targets.searched(project)) if one.base == target.base}
    others = ((one, other) for one in sharing for other in _receipt_names(one))
    found = (_receipt(one, other, []) for one, other in others if (one, other) != (target, name))
    return {path: receipt.installed_as for receipt in found if receipt for path in receipt.files}


def _names(project: Project, target: Target) -> list[str]:
    last = {event.subject: event.kind for event in _events(project, target)}
    found = set(_receipt_names(target))
    for name in filter(names.is_name, last):
        if last[name] == ADOPTED or _has_leftover_hooks(project, target, name):
            found.add(name)
    return sorted(found)


def _has_leftover_hooks(project: Project, target: Target, name: str) -> bool:
    """Whether hooks are still enabled for a removed stack, as after a teammate's removal."""
    if not disk.exists(target.personal_tree, target.approvals(name)):
        return False
    # The public and private scopes keep their approvals in one place.
    sharing = (
        one for one in targets.searched(project) if one.personal_tree == target.personal_tree
    )
    return not any(name in _receipt_names(one) for one in sharing)


def _events(project: Project, target: Target, name: str | None = None) -> list[Entry]:
    if not target.scope:
        return []
    if problems := project.problems(target.scope):
        raise errors.BrokenRecordError(problems[0])
    found = (
        tree.events.find(subject=name, kind=(ADOPTED, REMOVED))
        for tree in project.trees(target.scope)
    )
    return next(found, [])


def _receipt_names(target: Target) -> list[str]:
    if disk.blocking(target.tree, f"{target.store}/"):
        return []
    held = files.names(disk.join(target.tree, target.store))
    return [file[:-5] for file in held if file.endswith(".json") and names.is_name(file[:-5])]


def _receipt(target: Target, name: str, damage: list[str]) -> Receipt | None:
    if (data := disk.read(target.tree, target.receipt(name))) is None:
        return None
    try:
        return receipts.read(data, name)
    except MnemaError as error:
        damage.append(str(error))
        return None


def _folder_of(known: Sequence[Folder], path: str) -> Folder | None:
    folder = host_folders.holding(known, path)
    return None if not folder or names.path_problem(path[len(folder.path) + 1 :]) else folder


def _holds(target: Target, folder: Folder, stack: Stack) -> bool:
    placed = host_folders.placed(stack, [folder]).items()
    return any(disk.same_content(disk.read(target.base, path), data) for path, data in placed)
