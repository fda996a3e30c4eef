"""The files on disk that an address covers."""

import os
from collections.abc import Iterator

from mnema.model import paths
from mnema.policy.rules import ignores_case
from mnema.project.project import Project


def matching(project: Project, address: str, under: str = ".") -> Iterator[str]:
    """What an address covers on disk: itself if literal, else files that git does not ignore."""
    glob, folder = paths.split(address), paths.split(under)
    if "*" not in address:
        if os.path.lexists(os.path.join(project.root, address)):
            yield address
        return
    start = paths.spell(max(paths.stem(glob), folder, key=len))
    fold_case = ignores_case(project.root)
    for path in _files(project, start):
        if paths.covers(glob, paths.split(paths.nfc(path)), fold_case):
            yield path


def walk(root: str, start: str) -> Iterator[str]:
    """Every file at or under `start`, as a path from `root`."""
    top = os.path.join(root, start)
    if os.path.islink(top) or os.path.isfile(top):
        yield start
        return
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if name not in (".git", ".mnema")]
        inside = paths.split(os.path.relpath(folder, root).replace(os.sep, "/"))
        yield from (paths.spell((*inside, name)) for name in names)


def _files(project: Project, start: str) -> Iterator[str]:
    from mnema import git

    try:
        yield from git.fields(project.root, "ls-files", "-zco", "--exclude-standard", "--", start)
    except git.GitError:
        yield from walk(project.root, start)
