"""One encrypted file for what git does not carry: the private and global trees, and the keys."""

import os
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from mnema.sdk import Actor, MnemaError, Project, errors, writers_lock
from mnema_features.backup import archive, home, trees
from mnema_features.backup.archive import Archive
from mnema_features.backup.trees import Merged

SCOPES = ("private", "global")


class Saved(NamedTuple):
    file: str
    trees: list[str]
    keys: int
    seals: int


class Restored(NamedTuple):
    """`withheld` counts the keys of forgotten or retracted notes, which stay in the backup."""

    ok: bool
    trees: list[Merged]
    keys: list[str]
    seals: int
    withheld: int
    private_names: int
    conflicts: list[str]
    notes: list[str]


def create(project: Project, actor: Actor, file: str, passphrase: Callable[[], str]) -> Saved:
    if os.path.lexists(file):
        raise MnemaError(f"{file} exists, and a backup never overwrites; choose another name")
    if problems := project.problems(*SCOPES):
        raise errors.BrokenRecordError(problems[0])
    try:
        with writers_lock():
            held = home.secrets()
            for scope in (each for each in SCOPES if each in project.paths):
                inside = archive.gather(project.paths[scope], scope)
                held |= {f"{scope}/{path}": data for path, data in inside.items()}
        if not held:
            raise MnemaError("there is nothing to back up yet: no key, and no tree of your own")
        archive.write(file, made := Archive(_name(project), held), passphrase())
    except OSError as error:
        raise MnemaError(
            f"no backup was made: {error.filename or file}: {error.strerror}"
        ) from None
    keys = {os.path.basename(path) for path in held if path.endswith(".key")}
    return Saved(file, [*filter(made.under, SCOPES)], len(keys), len(made.under("seals")))


def restore(
    project: Project,
    actor: Actor,
    file: str,
    passphrase: Callable[[], str],
    other_project: bool = False,
) -> Restored:
    """Adds what is missing, and reports what it cannot merge."""
    passphrase = cache(passphrase)
    try:
        saved = archive.read(file, passphrase)
        with writers_lock():
            return _restore(project, saved, passphrase(), other_project)
    except OSError as error:
        raise MnemaError(
            f"cannot restore: {error.filename or file}: {error.strerror}; mend that and try again"
        ) from None


def _restore(project: Project, saved: Archive, passphrase: str, other_project: bool) -> Restored:
    keys, notes = home.restore_keys(saved)
    # Judged before the merge: a note that the backup shows as retracted still had its key then.
    seals = home.restore_seals(saved, home.retracted(project.paths.values()))
    names, signers = home.restore_names(saved), cache(partial(home.signer, passphrase=passphrase))
    merged, conflicts = [], []
    for scope in filter(saved.under, SCOPES):
        if scope not in project.paths:
            notes.append("The private tree was left out; restore again inside its project.")
        elif scope == "private" and saved.project != _name(project) and not other_project:
            conflicts.append(
                "the private tree is another project's; restore it there, or pass "
                "--other-project to bring it into this one"
            )
        else:
            try:
                merged.append(trees.merge(scope, project.paths[scope], saved.under(scope), signers))
                conflicts += merged[-1].conflicts
            except MnemaError as error:
                conflicts.append(f"the {scope} tree is left as it was: {error}")
    project.refresh()
    return Restored(not conflicts, merged, keys, *seals, names, conflicts, notes)


def _name(project: Project) -> str | None:
    return project.tree("public").meta.get("name") if project.exists else None
