"""`mnema pages`: makes the folder of pages agree with the record."""

import os
import shutil
import time
from collections.abc import Collection, Iterable
from typing import NamedTuple

from attrs import frozen

from mnema.sdk import Actor, MnemaError, Project, files, git, places, queries, writers_lock
from mnema_features.pages import attributes, folder, page
from mnema_features.pages.matching import Matcher, unix


@frozen
class Mended:
    """The pages that were written or removed, from the project's root.

    `saved` is the folder that holds the files that were replaced or removed.
    """

    written: list[str]
    removed: list[str]
    saved: str | None


class Plan(NamedTuple):
    """The pages to write, by name, and the files to remove."""

    write: dict[str, bytes]
    remove: list[str]


def mend(project: Project, base: str | None = None) -> Mended:
    """Write the missing and wrong pages, put back those of `base`, and remove what is no page."""
    project.expect("public")
    pages = folder.to_write(project)
    saved = places.home("repairs", time.strftime("%Y%m%d-%H%M%S-") + os.urandom(2).hex())
    with writers_lock():
        project.refresh()
        if gaps := project.require().gaps("public"):
            raise MnemaError(f"{gaps[0]}. Pages are written from a record that verifies")
        todo = plan(project, base)
        try:
            for name in (*todo.remove, *todo.write):
                if os.path.lexists(path := os.path.join(pages, name)):
                    files.make_folder(os.path.dirname(f"{saved}/pages/{name}"), private=True)
                    shutil.move(path, f"{saved}/pages/{name}")
            for name, data in todo.write.items():
                files.replace(os.path.join(pages, name), data, sync=False)
            if todo.write:
                attributes.mark(project.paths["public"])
        except OSError as error:
            where = error.filename or pages
            raise MnemaError(f"cannot write {where}: {error.strerror}; mend that first") from None
    return Mended(_paths(todo.write), _paths(todo.remove), saved if os.path.isdir(saved) else None)


def after_repair(project: Project, actor: Actor, staged: Collection[str] = ()) -> list[str]:
    """Mend the pages once a repair has changed tails, and return the files that this changed.

    The pages of the `staged` tails are staged too: git will not switch over an untracked twin.
    """
    project.refresh()
    if "pages" not in project.registry.commands or project.problems("public"):
        return []
    try:
        done = mend(project)
        endings = tuple(map(page.ending, filter(None, staged)))
        if project.git and (twins := [path for path in done.written if path.endswith(endings)]):
            adding = "add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"
            git.run(project.root, *adding, stdin=b"\0".join(map(os.fsencode, twins)))
    except MnemaError as error:
        if not project.gaps("public"):
            actor.warnings.append(f"the pages were not mended: {error}")
        return []
    return [os.path.join(project.root, path) for path in (*done.written, *done.removed)]


def plan(project: Project, base: str | None = None, thorough: bool = True) -> Plan:
    """What mending would do. Unless `thorough`, a page that is as committed is not checked."""
    tree, held = project.tree("public"), folder.on_disk(project.root)
    matcher, (committed, old_tails) = Matcher(tree), _committed(project, base)
    wanted: dict[str, bytes] = {}
    told: set[str] = set()
    for name, data in (*committed.items(), *held.items()):
        if name in wanted or not (data and (footer := page.footer(data))):
            continue
        is_committed = committed.get(name) == data
        if is_committed and not thorough and held.get(name) == data:
            is_right = True
        elif is_right := matcher.verdict(name, data).state != "wrong":
            is_behind = bool(tree.events.find(tail=footer.tail, from_seq=footer.events))
            is_spare = footer.tail in told or (is_behind and footer.tail not in old_tails)
            is_right = is_committed or not is_spare
        if is_right:
            wanted[name] = data
            told.add(footer.tail)
    spoilt = {name[-len(page.ending("0" * 8)) :] for name in {*committed, *held} - wanted.keys()}
    for tail in queries.tail_ends(tree).keys() - told:
        # What an older release committed is left without a page.
        needs_page = tail not in old_tails or page.ending(tail) in spoilt
        if needs_page and (entries := tree.events.find(tail=tail)):
            made = page.whole(tree, entries)
            wanted[made.name] = made.data
    write = {
        name: data for name, data in wanted.items() if unix(held.get(name) or b"") != unix(data)
    }
    return Plan(write, sorted(held.keys() - wanted.keys()))


def _committed(project: Project, base: str | None) -> tuple[folder.Pages, set[str]]:
    """The pages and the tails of HEAD, or of the commit at which it forked from `base`."""
    root = project.root
    if base is not None:
        revision = git.run(root, "merge-base", git.commit(root, base), "HEAD").decode().strip()
    elif project.git and git.run(root, "rev-list", "-1", "--ignore-missing", "HEAD", "--"):
        revision = "HEAD"
    else:
        return {}, set()
    tails = git.fields(root, "ls-tree", "-z", "--name-only", revision, f"{places.FOLDER}/tails/")
    return folder.stored(root, revision), set(map(os.path.basename, tails))


def _paths(names: Iterable[str]) -> list[str]:
    return sorted(f"{folder.PATH}/{name}" for name in names)
