"""The `apply_patch` format, which models send through a tool or through the shell."""

from collections.abc import Iterator
from typing import NamedTuple

HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")
ADD, _, DELETE, MOVE = HEADERS


class Hunk(NamedTuple):
    """Lines of `path` before and after, with their context. A new file has no `old`.

    `after` are lines that come earlier in the file, such as the head of a function.
    """

    path: str
    moved_from: str
    old: str | None
    new: str
    after: tuple[str, ...] = ()


def patch_paths(patch: str) -> tuple[str, ...]:
    """Every path that an `apply_patch` text adds, changes, moves or deletes."""
    lines = (line.strip() for line in patch.split("\n") if "***" in line)
    paths = (line.partition(":")[2].strip() for line in lines if line.startswith(HEADERS))
    return tuple(dict.fromkeys(filter(None, paths)))


def hunks(patch: str) -> Iterator[Hunk]:
    """The hunks of an `apply_patch` text, in order. A file that is moved ends with an empty one."""
    for action, path, moved_from, lines in _files(patch):
        if action == ADD:
            yield Hunk(path, "", None, _side(lines, "+"))
        elif action != DELETE:
            anchors, block = list[str](), list[str]()
            for line in (*lines, "@@"):
                if not line.startswith("@@"):
                    block.append(line or " ")
                    continue
                if block:
                    yield Hunk(
                        path, moved_from, _side(block, " -"), _side(block, " +"), (*anchors,)
                    )
                    anchors, block = [], []
                anchors.append(line[2:].strip())
            if moved_from:
                yield Hunk(path, moved_from, "", "")


def _files(patch: str) -> list[tuple[str, str, str, list[str]]]:
    """Each file's header, path, earlier path and lines."""
    found: list[tuple[str, str, str, list[str]]] = []
    for line in patch.replace("\r\n", "\n").rstrip("\n").split("\n"):
        header = next((header for header in HEADERS if line.lstrip().startswith(header)), "")
        path = line.partition(":")[2].strip()
        if header == MOVE and found:
            found[-1] = (MOVE, path, found[-1][1], found[-1][3])
        elif header:
            found.append((header, path, "", []))
        elif found and not line.startswith("***"):
            found[-1][3].append(line)
    return found


def _side(lines: list[str], marks: str) -> str:
    return "".join(f"{line[1:]}\n" for line in lines if line and line[0] in marks)
