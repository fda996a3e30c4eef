"""Programs that put sources at a destination: cp, mv, ln, install and rsync."""

import os
from collections import deque
from collections.abc import Iterator, Sequence

from mnema_shell.call import Call
from mnema_shell.disk import matches_glob
from mnema_shell.options import Options
from mnema_shell.reading import UNKNOWN

# Each `_OPTIONS` string lists the options that take a value.
COPY_OPTIONS = "-t --target-directory -S --suffix"
RSYNC_OPTIONS = (
    "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from -T"
    " --temp-dir --chmod --chown --link-dest --backup-dir --suffix --port --timeout --bwlimit"
    " --log-file --max-size --min-size --rsync-path"
)
MAX_LISTED_FILES = 2000


def cp(call: Call) -> None:
    options = Options(call.args, COPY_OPTIONS)
    for source, target in placements(call, options):
        if not call.is_folder(source):
            if not (options.has("-n --no-clobber") and os.path.lexists(call.path(target))):
                call.write(target)
        elif options.has("-r -R -a --recursive --archive"):
            copy_folder(call, source, target)


def mv(call: Call, args: list[str] | None = None) -> None:
    """Note a move. `git mv` gives its own `args`."""
    options = Options(call.args if args is None else args, COPY_OPTIONS)
    for source, target in placements(call, options):
        call.remove(source)
        if call.is_folder(source) and not os.path.islink(call.path(source)):
            copy_folder(call, source, target)
            call.disk.folders[call.path(source)] = False
        else:
            call.write(target)


def ln(call: Call) -> None:
    options = Options(call.args, COPY_OPTIONS)
    if len(options.operands) == 1 and not options.has("-t --target-directory"):
        options.operands.append(".")
    last = call.path("".join(options.operands[-1:]))
    if options.has("-n -h --no-dereference") and os.path.islink(last):
        options.add("-T")
    call.write_each(target for _, target in placements(call, options))


def install(call: Call) -> None:
    options = Options(call.args, COPY_OPTIONS + " -m --mode -o --owner -g --group")
    if options.has("-d --directory"):
        make_folders(call, options.operands)
    else:
        call.write_each(target for _, target in placements(call, options))


def make_folders(call: Call, words: list[str]) -> None:
    """Note each new folder, and remember that it and its parents exist from here on."""
    for word in words:
        if not call.is_folder(word):
            call.write(word)
            path = call.path(word)
            while UNKNOWN not in path and not call.disk.is_folder(path):
                call.budget.spend("characters", 100 * len(path))
                call.disk.folders[path] = True
                path = os.path.dirname(path)


def rsync(call: Call) -> None:
    options = Options(call.args, RSYNC_OPTIONS)
    if len(options.operands) < 2 or options.has("-n --dry-run --list-only"):
        return
    *sources, folder = map(_local, options.operands)
    excluded = [pattern.strip("/") for pattern in options.values("--exclude")]
    deletes = any(name.startswith("--del") for name in options.given)
    for source in sources:
        if options.has("--remove-source-files"):
            call.remove(source)
        target = _within(folder, "" if source.endswith("/") else _last_name(source))
        if not call.is_folder(source):
            into = len(sources) > 1 or folder.endswith("/") or call.is_folder(folder)
            call.write(target if into else folder)
        elif options.has("-r -a --recursive --archive"):
            copy_folder(call, source, target, excluded, deletes)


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
        yield source, _within(folder, source if options.has("--parents") else _last_name(source))


def copy_folder(
    call: Call, source: str, target: str, excluded: Sequence[str] = (), deletes: bool = False
) -> None:
    """Note the files that a folder's copy creates.

    Once very many are listed, each new folder is noted whole instead of being walked.
    """
    source_path, target_path = call.path(source), call.path(target)
    if UNKNOWN in target_path:
        call.write(target)
        return
    pending, listed = deque([""]), 0
    while pending:
        inside = pending.popleft()
        destination = os.path.join(target_path, inside)
        is_new = not os.path.isdir(destination)
        if is_new and listed >= MAX_LISTED_FILES:
            call.write(destination, tree=True)
            continue
        entries = call.disk.entries(os.path.join(source_path, inside))
        if is_new and not entries:
            call.write(destination)
        stale = set(call.disk.entries(destination)).difference(entries) if deletes else set()
        for name, is_folder in entries + sorted(stale):
            relative = os.path.join(inside, name)
            call.budget.spend("folder entries", len(excluded) // 8)
            if any(matches_glob(path, glob) for glob in excluded for path in (name, relative)):
                continue
            if is_folder and (name, is_folder) not in stale:
                pending.append(relative)
            else:
                call.write(os.path.join(target_path, relative), tree=is_folder)
                listed += 1
    call.disk.folders[target_path] = True


def _local(word: str) -> str:
    """An rsync operand as a path. One on another machine is unknown."""
    return UNKNOWN if ":" in word.partition("/")[0] else word


def _last_name(source: str) -> str:
    name = os.path.basename(source.rstrip("/"))
    return "." if name == ".." else name


def _within(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else ""
