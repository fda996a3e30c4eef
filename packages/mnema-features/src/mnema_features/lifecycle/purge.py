"""Lists and deletes what `uninstall --purge` takes: a project's data, and apart from it the home.

Nothing here reads the record, which may be damaged, and no symbolic link is followed.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import frozen

from mnema.sdk import MnemaError, Project, files, git, launcher, places, text
from mnema_features.checks import trust
from mnema_features.pages import page
from mnema_features.setup import private

HOME_DATA = {
    "identity": "your signing keys",
    "agents": "agents' keys",
    "checker": "the key that signs the results of checks",
    "seals": "the keys of sealed notes, in every project",
    "global": "your global tree",
    "private-names.txt": "your private names",
    "drafts": "decisions that you drafted in an editor",
    "repairs": "files as they were before repairs",
}
HOME_DISPOSABLE = {
    "model": "the model",
    "inherited": "copies of inherited records",
    ".trusted-checks": "which checks you trust",
    **dict.fromkeys(
        ("cache", "sessions", "journal", "fired", "writers", "installs", "servers"), "bookkeeping"
    ),
}
CACHES = ("index", "registry", "due", "editor", "origins", "swept", "vectors.lock")


@frozen
class Data:
    """A file or folder to delete. It is `irreplaceable` if there may be no other copy."""

    path: str
    what: str
    irreplaceable: bool = False


def of_project(project: Project) -> list[Data]:
    """The project's record, its private tree, and what the home and git's folder keep for them."""
    if not project.exists:
        return []
    record, found = project.paths["public"], []
    if os.path.islink(record):
        found.append(Data(record, "a link to the record; the folder that it leads to stays"))
    elif os.path.isdir(record):
        found.append(Data(record, *_about_record(project)))
    tree = project.paths["private"]
    if project.git and not files.inside(tree, record):
        what = "the private tree and its copies, which every worktree of this clone uses"
        found += _within(project.git.common, [Data(os.path.dirname(tree), what, True)])
        trusted = (Data(path, "a trusted check") for path in trust.files_of(project))
        found += _within(project.git.common, list(trusted))
    else:
        found += (Data(path, "a trusted check") for path in trust.files_of(project))
    for data in found:
        _expect_no_key(data.path)
    return found + _within(places.home(), list(_repairs(project))) + _caches(project)


def of_home() -> list[Data]:
    """What the home holds for all projects. Only names of ours, as the folder may hold more."""
    found = [Data(places.home(name), what, True) for name, what in HOME_DATA.items()]
    found += (Data(places.home(name), what) for name, what in HOME_DISPOSABLE.items())
    for name in files.names(places.home("bin")):
        if name.removesuffix(".exe") in ("mnema", launcher.HOOK):
            found.append(Data(places.home("bin", name), "a link that every project's hooks use"))
    found = _within(places.home(), found)
    if not files.inside(cache := places.cache(), places.home()):
        found += _within(cache, [Data(os.path.join(cache, name), "a cache") for name in CACHES])
    return found


def delete(project: Project, own: Sequence[Data], home: Sequence[Data]) -> list[str]:
    """Delete what was listed. Returns the problems, of which none stops the rest."""
    problems = []
    project.close()
    for path in (data.path for data in (*own, *home)):
        try:
            if os.path.isdir(path) and not os.path.islink(path):
                files.remove_folder(path)
            else:
                files.remove(path)
        except OSError as error:
            problems.append(f"cannot delete {error.filename or path}: {error.strerror}")
    emptied = [places.home("bin"), places.home()] if home else []
    if project.git:
        shared = os.path.join(project.git.common, "mnema")
        emptied += [os.path.join(shared, ".trusted-checks"), shared]
        for edit in private.unmark(project.root):
            edit.apply(keep=[project.root])
    for folder in emptied:
        with suppress(OSError):
            os.rmdir(folder)
    return problems


def _expect_no_key(folder: str) -> None:
    """Raise if deleting a project's folder would take a signing key with it."""
    if os.path.islink(folder):
        return
    trees = folder, os.path.join(folder, "private")
    held = [os.path.join(t, "keys", name) for t in trees for name in files.names(f"{t}/keys")]
    keys = [path for path in held if path.endswith(".key")]
    if files.inside(os.path.realpath(places.home()), os.path.realpath(folder)):
        keys.append(places.home())
    if keys:
        raise MnemaError(f"nothing was changed: --purge would delete {keys[0]}; move it away first")


def _about_record(project: Project) -> tuple[str, bool]:
    """What the record folder is, and whether it holds anything that git lacks."""
    with suppress(git.GitError):
        if project.git and not os.path.isdir(os.path.join(project.paths["public"], "private")):
            asked = "status", "-z", "-uall", "--ignored", "--", f"{places.FOLDER}/tails"
            if not (new := git.fields(project.root, *asked)):
                return "the record, which git's history still holds", False
            return f"the record, with {text.count(len(new), 'file')} not committed", True
    return "the record, which git does not hold whole", True


def _repairs(project: Project) -> Iterator[Data]:
    """The copies that repairs kept of this project's tails and pages."""
    trees = project.paths["public"], project.paths["private"]
    tails = {name for tree in trees for name in files.names(os.path.join(tree, "tails"))}
    endings = tuple(map(page.ending, tails))
    for name in files.names(places.home("repairs")):
        for part in files.names(folder := places.home("repairs", name)):
            walked = os.walk(path := os.path.join(folder, part))
            names = {part, *(one for _, inner, held in walked for one in (*inner, *held))}
            is_ours = names & tails or any(one.endswith(endings) for one in names)
            if is_ours and part != "global":
                yield Data(path, "files as they were before a repair", True)


def _caches(project: Project) -> list[Data]:
    """The indexes and the bookkeeping, which are named after the root or a tree."""
    own = project.root, project.paths["public"], project.paths["private"]
    slugs, found = set(map(files.slug, own)), []
    folders = [(places.cache(), name) for name in ("index", "due", "editor")]
    folders += [(places.state(), name) for name in ("journal", "fired", "drafts")]
    for top, name in (*folders, (places.home(), "writers")):
        held = (one for one in files.names(os.path.join(top, name)) if one.split(".")[0] in slugs)
        found += _within(top, [Data(os.path.join(top, name, one), "a cache") for one in held])
    return found


def _within(top: str, found: Sequence[Data]) -> list[Data]:
    """Those that exist, and that no link below a folder leads out to."""
    real = os.path.realpath(top)
    return [
        data
        for data in found
        if os.path.lexists(data.path)
        and files.inside(os.path.realpath(os.path.dirname(data.path)), real)
    ]
