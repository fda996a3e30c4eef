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


class Committed(NamedTuple):
    """Pages that git holds, and the tails that were committed, with a page or without."""

    pages: folder.Pages
    tails: set[str]


def mend(project: Project, base: str | None = None, returned: Collection[str] = ()) -> Mended:
    """Write the missing and wrong pages, put back those of `base`, and remove what is no page.

    The `returned` tails came back from git's history, and get the pages that they had there.
    """
    project.expect("public")
    pages = folder.to_write(project)
    saved = places.home("repairs", time.strftime("%Y%m%d-%H%M%S-") + os.urandom(2).hex())
    with writers_lock():
        project.refresh()
        if gaps := project.require().gaps("public"):
            raise MnemaError(f"{gaps[0]}. Pages are written from a record that verifies")
        old = committed(project, base)
        if returned and project.git:
            earlier = folder.ever_stored(project.root, tuple(map(page.ending, returned)))
            old = Committed(earlier | old.pages, {*old.tails, *returned})
        todo = plan(project, old)
        try:
            for name in (*todo.remove, *todo.write):
                if os.path.lexists(path := os.path.join(pages, name)):
                    files.make_folder(os.path.dirname(f"{saved}/pages/{name}"), private=True)
                    shutil.move(path, f"{saved}/pages/{name}")
            for name, data in todo.write.items():
                files.replace(os.path.join(pages, name), data)
            if todo.write:
                attributes.mark(project.paths["public"])
        except OSError as error:
            where = error.filename or pages
            raise MnemaError(f"cannot write {where}: {error.strerror}; mend that first") from None
    return Mended(_paths(todo.write), _paths(todo.remove), saved if os.path.isdir(saved) else None)


def after_repair(project: Project, actor: Actor, returned: Collection[str] = ()) -> list[str]:
    """Mend the pages once a repair has changed tails, and return the files that this changed.

    The pages of the `returned` tails are staged: git will not switch over an untracked twin.
    """
    project.refresh()
    is_sound = not (project.problems("public") or project.gaps("public"))
    if not (is_sound and "pages" in project.registry.commands):
        return []
    try:
        done, endings = mend(project, None, returned), tuple(map(page.ending, returned))
        if project.git and (twins := [path for path in done.written if path.endswith(endings)]):
            adding = "add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"
            git.run(project.root, *adding, stdin=b"\0".join(map(os.fsencode, twins)))
    except MnemaError as error:
        actor.warnings.append(f"the pages were not mended: {error}")
        return []
    return [os.path.join(project.root, path) for path in (*done.written, *done.removed)]


def plan(project: Project, old: Committed, thorough: bool = True) -> Plan:
    """What mending would do. Unless `thorough`, a page that is as committed is not checked."""
    tree, held = project.tree("public"), folder.on_disk(project.root)
    matcher, wanted, told = Matcher(tree), dict[str, bytes](), set[str]()
    for name, data in (*old.pages.items(), *held.items()):
        if name in wanted or not (data and (footer := page.footer(data))):
            continue
        if old.pages.get(name) != data:
            is_behind = bool(tree.events.find(tail=footer.tail, from_seq=footer.events))
            is_newer = footer.version > page.VERSION
            if footer.tail in told or is_newer or (is_behind and footer.tail not in old.tails):
                continue
        elif held.get(name) != data and matcher.may_replace(name, data, held.get(name)):
            continue
        is_trusted = not thorough and old.pages.get(name) == held.get(name)
        if is_trusted or matcher.verdict(name, data).state != "wrong":
            wanted[name] = data
            told.add(footer.tail)
    spoilt = tuple({*old.pages, *held} - wanted.keys())
    for tail in queries.tail_ends(tree).keys() - told:
        # What an older release committed is left without a page.
        had_page = any(name.endswith(page.ending(tail)) for name in spoilt)
        if (had_page or tail not in old.tails) and (entries := tree.events.find(tail=tail)):
            made = page.whole(tree, entries)
            wanted[made.name] = made.data
    differing = (name for name in wanted if unix(held.get(name) or b"") != unix(wanted[name]))
    return Plan({name: wanted[name] for name in differing}, sorted(held.keys() - wanted.keys()))


def committed(project: Project, base: str | None = None) -> Committed:
    """What HEAD holds, or the commit at which it forked from `base`."""
    root = project.root
    if base is not None:
        revision = git.run(root, "merge-base", git.commit(root, base), "HEAD").decode().strip()
    elif project.git and git.run(root, "rev-list", "-1", "--ignore-missing", "HEAD", "--"):
        revision = "HEAD"
    else:
        return Committed({}, set())
    tails = git.fields(root, "ls-tree", "-z", "--name-only", revision, f"{places.FOLDER}/tails/")
    return Committed(folder.stored(root, revision), set(map(os.path.basename, tails)))


def _paths(names: Iterable[str]) -> list[str]:
    return sorted(f"{folder.PATH}/{name}" for name in names)
