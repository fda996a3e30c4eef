"""Writes an installed stack out again as a folder, from its kept copy."""

import os

from attrs import frozen

from mnema.sdk import Actor, MnemaError, Project, files
from mnema_stacks import disk, permissions
from mnema_stacks.installs import Install
from mnema_stacks.stacks import SIGNATURE


@frozen
class Export:
    """The files written. Unless some are `left_out`, the folder has the stack's digest."""

    name: str
    folder: str
    written: list[str]
    left_out: list[str]


def export(project: Project, actor: Actor, install: Install, folder: str) -> Export:
    if not (stack := install.copy):
        raise MnemaError(
            f"no sound copy of {install.name} is kept, and its receipt alone is not trusted; run "
            f"`{install.command('update', 'SOURCE')}` first"
        )
    top = os.path.abspath(folder)
    if os.path.islink(top) or os.path.isfile(top) or files.names(top):
        raise MnemaError(f"{folder} is there and is no empty folder; give a new one")
    wanted = dict(stack.files)
    if stack.signature is not None and not stack.unused:
        wanted[SIGNATURE] = stack.signature
    paths = (disk.join(top, path) for path in wanted)
    permissions.check_unguarded(project, actor, paths, install.command("export", folder))
    with disk.Changes() as changes:
        for path, data in wanted.items():
            changes.create(top, path, data)
    return Export(install.name, top, sorted(wanted), stack.unused)
