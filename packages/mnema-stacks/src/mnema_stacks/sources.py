"""Gets a stack from a folder, a tar archive or a git address. Nothing in it is run."""

import os
import re
import stat
import tempfile
from collections.abc import Mapping

from mnema.sdk import MnemaError, credentials, files, git, text
from mnema_stacks import archive, limits, names, stacks
from mnema_stacks.manifests import MANIFEST

FETCH_SECONDS = 120
# Each part that git or ssh might take for an option begins with a letter or a digit.
HOST = r"[A-Za-z0-9][\w.-]*"
ADDRESS = re.compile(
    rf"(?:https|ssh)://(?:{HOST}@)?{HOST}(?::\d+)?/\S*|{HOST}@{HOST}:[\w~/]\S*|file:///.+", re.ASCII
)
REVISION = re.compile(r"\w[\w./+@-]*", re.ASCII)
SHORT_ID = re.compile(r"[0-9a-f]{7,39}")
SETTINGS = (
    "protocol.allow=never",
    "protocol.ext.allow=never",
    *(f"protocol.{name}.allow=always" for name in ("https", "ssh", "file")),
    "gc.auto=0",
    "maintenance.auto=false",
)
PLAIN_MODES = ("100644", "100755")


def load(source: str, revision: str | None = None, inside: str = "") -> stacks.Stack:
    """The stack at a source. `inside` is its folder there, if that is not the top."""
    prefix = "" if inside in ("", ".") else inside.removeprefix("./").rstrip("/") + "/"
    if prefix:
        names.check_path(prefix[:-1])
    if ADDRESS.fullmatch(source):
        return stacks.read(_from_git(source, revision or "HEAD", prefix))
    if not (os.path.isdir(source) or os.path.isfile(source)):
        raise MnemaError(
            f"{shown(source)!r} is no folder, archive or git address; an address begins https://, "
            "ssh://, USER@HOST: or file:///, and holds no password"
        )
    if revision:
        raise MnemaError("--at goes with a git address; for a local repository, use file:///PATH")
    if os.path.isdir(source):
        return stacks.read(_from_folder(source, prefix))
    return stacks.read(_from_archive(source, prefix))


def shown(source: str) -> str:
    """A source as it may be printed."""
    return text.line(credentials.mask(re.sub(r"(://[^/:]*):[^/]*@", r"\1@", source)), 200)


def _from_folder(source: str, prefix: str) -> dict[str, bytes]:
    top = os.path.join(source, prefix)
    if not os.path.lexists(os.path.join(top, MANIFEST)):
        raise stacks.no_manifest(prefix)
    found, pending, entries, size = dict[str, bytes](), [""], 0, 0
    while pending:
        folder = pending.pop()
        for path in (folder + name for name in files.names(os.path.join(top, folder))):
            if path == ".git":
                continue
            limits.check_entries(entries := entries + 1)
            about = os.lstat(whole := os.path.join(top, path))
            if stat.S_ISDIR(about.st_mode):
                pending.append(f"{path}/")
            elif stat.S_ISREG(about.st_mode):
                limits.check_size(len(found) + 1, size := size + about.st_size)
                found[path] = files.read(whole) or b""
            else:
                raise archive.not_a_file(path)
    return found


def _from_archive(file: str, prefix: str) -> dict[str, bytes]:
    with open(file, "rb") as opened:
        found = archive.unpack(opened.read(limits.MAX_ARCHIVE_BYTES + 1), shown(file))
    if any(path.rpartition("/")[2].startswith("._") for path in found):
        raise MnemaError(
            "the archive holds the `._` files that tar adds on macOS; make it again with "
            "COPYFILE_DISABLE=1"
        )
    tops = {path.partition("/")[0] for path in found}
    if prefix + MANIFEST not in found and len(tops) == 1:
        names.check_path(wrapper := tops.pop())
        found = {path.removeprefix(f"{wrapper}/"): data for path, data in found.items()}
    return _under(found, prefix)


def _under(found: Mapping[str, bytes], prefix: str) -> dict[str, bytes]:
    if prefix and prefix + MANIFEST not in found:
        raise stacks.no_manifest(prefix)
    own = {path[len(prefix) :]: data for path, data in found.items() if path.startswith(prefix)}
    return {path: data for path, data in own.items() if path.partition("/")[0] != ".git"}


def _from_git(address: str, revision: str, prefix: str) -> dict[str, bytes]:
    """The files are read from git's objects, so no checkout filter or line-end setting applies."""
    if not REVISION.fullmatch(revision):
        raise MnemaError(f"--at {text.line(revision, 60)!r} is no branch, tag or commit")
    settings = [word for setting in SETTINGS for word in ("-c", setting)]
    fetch = "fetch", "-q", "--depth=1", "--no-tags", "--no-recurse-submodules", "--"
    with tempfile.TemporaryDirectory(suffix=git.MIRROR) as mirror:
        git.run(mirror, "init", "-q", "--bare", "--template=", ".")
        own = "--git-dir=."
        try:
            git.run(mirror, own, *settings, *fetch, address, revision, timeout=FETCH_SECONDS)
        except git.GitError as error:
            hint = "; give --at a commit's whole id" if SHORT_ID.fullmatch(revision) else ""
            raise MnemaError(f"cannot fetch {shown(address)}: {shown(str(error))}{hint}") from None
        ids, size = {}, 0
        for row in git.fields(mirror, own, "ls-tree", "-rlz", "FETCH_HEAD", "--", prefix or "."):
            about, _, path = row.partition("\t")
            mode, _, id, length = about.split()
            if mode not in PLAIN_MODES or not length.isdecimal():
                raise archive.not_a_file(path)
            ids[path] = id
            limits.check_size(len(ids), size := size + int(length))
        blobs = git.blobs(mirror, ids.values())
    return _under({path: blobs[id] for path, id in ids.items()}, prefix)
