"""Programs that put sources at a destination: cp, mv, ln, install and rsync."""

import os
from collections import deque
from collections.abc import Iterator, Sequence

from mnema_shell.call import Call
from mnema_shell.disk import fits
from mnema_shell.options import Options
from mnema_shell.reading import UNKNOWN

TARGETED = "-t --target-directory -S --suffix"
RSYNC = (
    "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from -T"
    " --temp-dir --chmod --chown --link-dest --backup-dir --suffix --port --timeout --bwlimit"
    " --log-file --max-size --min-size --rsync-path"
)
LISTED_FILES = 2000


def cp(call: Call) -> None:
    options = Options(call.args, TARGETED)
    for source, target in placements(call, options):
        if not call.is_folder(source):
            if not (options.has("-n --no-clobber") and os.path.lexists(call.path(target))):
                call.write(target)
        elif options.has("-r -R -a --recursive --archive"):
            land(call, source, target)


def mv(call: Call, args: list[str] | None = None) -> None:
    options = Options(call.args if args is None else args, TARGETED)
    for source, target in placements(call, options):
        call.remove(source)
        if call.is_folder(source) and not os.path.islink(call.path(source)):
            land(call, source, target)
            call.disk.folders[call.path(source)] = False
        else:
            call.write(target)


def ln(call: Call) -> None:
    options = Options(call.args, TARGETED)
    if len(options.operands) == 1 and not options.has("-t --target-directory"):
        options.operands.append(".")
    last = call.path("".join(options.operands[-1:]))
    if options.has("-n -h --no-dereference") and os.path.islink(last):
        options.add("-T")
    for _, target in placements(call, options):
        call.write(target)


def install(call: Call) -> None:
    options = Options(call.args, TARGETED + " -m --mode -o --owner -g --group")
    if options.has("-d --directory"):
        make_folders(call, options.operands)
    else:
        for _, target in placements(call, options):
            call.write(target)


def make_folders(call: Call, words: list[str]) -> None:
    for word in words:
        if not call.is_folder(word):
            call.write(word)
            path = call.path(word)
            while UNKNOWN not in path and not call.disk.is_folder(path):
                call.disk.budget.spend("characters", 100 * len(path))
                call.disk.folders[path] = True
                path = os.path.dirname(path)


def rsync(call: Call) -> None:
    options = Options(call.args, RSYNC)
    if len(options.operands) < 2 or options.has("-n --dry-run --list-only"):
        return
    *sources, folder = (UNKNOWN if ":" in w.partition("/")[0] else w for w in options.operands)
    excluded = [pattern.strip("/") for pattern in options.values("--exclude")]
    deletes = any(name.startswith("--del") for name in options.given)
    for source in sources:
        if options.has("--remove-source-files"):
            call.remove(source)
        target = _within(folder, "" if source.endswith("/") else _name(source))
        if not call.is_folder(source):
            into = len(sources) > 1 or folder.endswith("/") or call.is_folder(folder)
            call.write(target if into else folder)
        elif options.has("-r -a --recursive --archive"):
            land(call, source, target, excluded, deletes)


def placements(call: Call, options: Options) -> Iterator[tuple[str, str]]:
    """Each source with the name it gets."""
    sources, folder = options.operands, options.value("-t --target-directory")
    if not folder:
        if len(sources) < 2:
            return
        *sources, folder = sources
        slashed = folder.endswith("/") and not call.is_folder(sources[0])
        into = len(sources) > 1 or slashed or call.is_folder(folder)
        if not into or options.has("-T --no-target-directory"):
            yield sources[0], folder
            return
    for source in sources:
        yield source, _within(folder, source if options.has("--parents") else _name(source))


def land(
    call: Call, source: str, target: str, excluded: Sequence[str] = (), deletes: bool = False
) -> None:
    """Note the files that a folder's copy creates.

    Once very many are listed, each new folder is noted whole instead of being walked.
    """
    start, end = call.path(source), call.path(target)
    if UNKNOWN in end:
        call.write(target)
        return
    pending, listed = deque([""]), 0
    while pending:
        inside = pending.popleft()
        there = os.path.join(end, inside)
        is_new = not os.path.isdir(there)
        if is_new and listed >= LISTED_FILES:
            call.write(there, tree=True)
            continue
        entries = call.disk.entries(os.path.join(start, inside))
        if is_new and not entries:
            call.write(there)
        stale = set(call.disk.entries(there)).difference(entries) if deletes else set()
        for name, is_folder in entries + sorted(stale):
            relative = os.path.join(inside, name)
            call.disk.budget.spend("folder entries", len(excluded) // 8)
            if any(fits(name, pattern) or fits(relative, pattern) for pattern in excluded):
                continue
            if is_folder and (name, is_folder) not in stale:
                pending.append(relative)
            else:
                call.write(os.path.join(end, relative), tree=is_folder)
                listed += 1
    call.disk.folders[end] = True


def _name(source: str) -> str:
    name = os.path.basename(source.rstrip("/"))
    return "." if name == ".." else name


def _within(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else ""
