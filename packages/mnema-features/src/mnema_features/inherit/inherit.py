"""Rules decided once, in another git repository. Only these commands and `ci` ever fetch."""

import json
import os
import shutil
import tempfile
from typing import NamedTuple

from mnema.record.verify import Verification
from mnema.sdk import (
    INHERIT,
    Actor,
    MnemaError,
    Project,
    content,
    files,
    git,
    inheritance,
    places,
    text,
    wording,
)
from mnema_features.hosts.file_edit import FileEdit
from mnema_features.integrity import SIGNED_FOLDERS


class Inherited(NamedTuple):
    """`added` and `dropped` are the decisions that came into force here, or left it."""

    origin: str | None
    commit: str | None
    in_force: int = 0
    problem: str | None = None
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


def show(project: Project) -> Inherited:
    found = project.require().inheritance
    if not found:
        return Inherited(None, None)
    return Inherited(found.origin, found.commit, len(_in_force(project)), found.error or None)


def pin(
    project: Project, actor: Actor, origin: str, revision: str, cwd: str, write: bool = True
) -> Inherited:
    """Fetch a revision, verify it and pin it. A relative origin is kept as from the root."""
    origin = content("origin", origin)
    if not os.path.isabs(origin) and os.path.isdir(typed := os.path.join(cwd, origin)):
        origin = os.path.relpath(typed, project.root).replace(os.sep, "/")
    return _move(project, origin, _fetch(project.require(), origin, revision), write)


def update(project: Project, actor: Actor, revision: str | None, write: bool = True) -> Inherited:
    """With no revision, the origin's HEAD, provided that it holds the pinned commit."""
    origin, pinned, *_ = _pinned(project)
    commit = _fetch(project, origin, revision or "HEAD")
    mirror = _mirror(_source(project, origin))
    try:
        if not revision:
            git.run(mirror, "merge-base", "--is-ancestor", pinned, commit)
    except git.GitError:
        raise MnemaError(
            f"the origin's HEAD does not follow the pinned {pinned[:12]}; name a revision with --to"
        ) from None
    return _move(project, origin, commit, write)


def _move(project: Project, origin: str, commit: str, write: bool) -> Inherited:
    before = _in_force(project)
    data = json.dumps({"origin": origin, "commit": commit}, indent=2).encode() + b"\n"
    project.inheritance = inheritance.read(data)
    if write:
        files.replace(os.path.join(project.paths["public"], INHERIT), data)
    after = _in_force(project)
    added, dropped = (
        tuple(a[id] for id in a if id not in b) for a, b in ((after, before), (before, after))
    )
    return show(project)._replace(added=added, dropped=dropped)


def fetch(project: Project) -> Inherited:
    """Get the commit that is already pinned."""
    pinned = _pinned(project)
    _fetch(project, pinned.origin, pinned.commit)
    del project.inheritance
    return show(project)


def remove(project: Project, actor: Actor) -> Inherited:
    dropped = tuple(_in_force(project.require()).values())
    FileEdit(os.path.join(project.paths["public"], INHERIT), None, None).apply()
    return Inherited(None, None, dropped=dropped)


def _pinned(project: Project) -> inheritance.Inheritance:
    found = project.require().inheritance
    if not found or not found.origin:
        raise MnemaError(
            found.error
            if found
            else "nothing is inherited; run `mnema inherit set ORIGIN --at REV`"
        )
    return found


def _in_force(project: Project) -> dict[str, str]:
    items = (
        each for tree in project.inherited() for each in tree.items(kind="decision", in_force=True)
    )
    return {
        each.id: f"{each.label} {wording.quote(each.title, 100)}" for each in items if each.in_force
    }


def _source(project: Project, origin: str) -> str:
    """From a linked worktree, a relative origin may count from the main checkout."""
    roots = [project.root]
    if checkout := project.git:
        inside = os.path.relpath(project.root, checkout.top)
        roots.append(os.path.join(os.path.dirname(checkout.common), inside))
    folders = (os.path.join(root, os.path.expanduser(origin)) for root in roots)
    return next(map(os.path.realpath, filter(os.path.isdir, folders)), origin)


def _mirror(source: str) -> str:
    return places.cache("origins", files.slug(source) + git.MIRROR)


def _fetch(project: Project, origin: str, revision: str) -> str:
    """Put the record at a revision in the mnema home, if it verifies. Returns the commit."""
    mirror = _mirror(source := _source(project, origin))
    files.make_folder(mirror, private=True)
    with files.Lock(f"{mirror}.lock", 120):
        git.run(mirror, "init", "-q", "--bare", "--template=", ".")
        # The origin comes from a committed file, so it must not be able to name a program.
        safe = "-c", "protocol.ext.allow=never", "fetch", "-q", "--force", "--prune", "--", source
        try:
            git.run(
                mirror,
                *safe,
                "refs/heads/*:refs/heads/*",
                "refs/tags/*:refs/tags/*",
                "HEAD:refs/tip",
            )
        except git.GitError as error:
            raise MnemaError(
                f"cannot fetch {text.line(origin, 200)}: {text.line(str(error), 300)}"
            ) from None
        try:
            commit = git.commit(
                mirror, revision.replace("HEAD", "refs/tip", revision.startswith("HEAD"))
            )
        except git.GitError:
            raise MnemaError(
                f"{text.line(origin, 200)} has no revision {text.line(revision, 60)!r}"
            ) from None
        _unpack(mirror, commit)
    return commit


def _unpack(mirror: str, commit: str) -> None:
    target, listing = inheritance.folder(commit), git.listing(mirror, commit, *SIGNED_FOLDERS)
    blobs = git.blobs(mirror, listing.values())
    files.make_folder(os.path.dirname(target), private=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(target)) as draft:
        for path, id in listing.items():
            if ".." not in path.replace("\\", "/").split("/"):
                files.write(os.path.join(draft, path), blobs[id], sync=False)
        found = Verification(os.path.join(draft, places.FOLDER))
        if found.level != "fully-signed":
            why = found.breaks[0]._replace(fix="") if found.breaks else "it holds unsigned events"
            said = f"the record at {commit[:12]} does not verify ({text.line(str(why), 400)})"
            said += "; pin another commit"
            files.write(f"{target}.refused", said.encode())
            raise MnemaError(said)
        if (
            os.path.isdir(target)
            and not Verification(target).breaks
            and Verification(target).ends == found.ends
        ):
            return
        shutil.rmtree(target, ignore_errors=True)
        os.rename(found.folder.path, target)
