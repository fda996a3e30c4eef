"""The files of a tree, as the disk lists them."""

import stat
from collections.abc import Iterable

from mnema import files

CHECKPOINTS, PROOF, FIRST_SEGMENT = "checkpoints.jsonl", "tailproof.json", "000001.jsonl"
# Follows the key in the name of a tail that holds only what the gate logged.
LOG_MARK = "-00000000"

# Type, size, mtime, ctime and inode. A plain tuple, since one is made for every file.
Mark = tuple[int, int, int, int, int]
TYPE, SIZE = 0, 1
Folder = dict[str, Mark]
# The folders that verification opens: "keys", "tails" and each "tails/ID". Their own marks are
# under "", and "tails" holds only what is not a tail.
Listing = dict[str, Folder]


def listing(tree: str, only: Iterable[str] | None = None) -> Listing:
    """Stat every file that verification opens, each folder before what it holds.

    With `only`, no other tails than those.
    """
    own = marks(tree, ["keys", "tails"])
    in_tails = marks(f"{tree}/tails", names(f"{tree}/tails") if only is None else only)
    # A writer publishes its key before its tail, so every tail listed first has its key listed.
    found = {"": own, "tails": in_tails, "keys": folder(f"{tree}/keys")}
    for name, mark in list(found["tails"].items()):
        inside = folder(f"{tree}/tails/{name}") if mark[TYPE] == stat.S_IFDIR else None
        # Git may take a tail away and leave a later stamp of it. That folder is a mere stray.
        if inside is not None and [*inside] != ["witness"]:
            own[f"tails/{name}"] = found["tails"].pop(name)
            found[f"tails/{name}"] = inside
    return found


def folder(path: str) -> Folder:
    return marks(path, names(path))


def names(path: str) -> list[str]:
    return [name for name in files.names(path) if not ignored(name)]


def size(inside: Folder) -> int:
    return sum(mark[SIZE] for mark in inside.values())


def tails(found: Listing) -> dict[str, Folder]:
    return {name.removeprefix("tails/"): found[name] for name in found if name.startswith("tails/")}


def segments(inside: Folder) -> list[str]:
    return [name for name in inside if inside[name][TYPE] == stat.S_IFREG and is_segment(name)]


def ignored(name: str) -> bool:
    return name.startswith("._") or name == ".DS_Store"


def is_link(mark: Mark) -> bool:
    return mark[TYPE] == stat.S_IFLNK


def is_log(tail: str) -> bool:
    return tail.startswith(LOG_MARK, 64)


def is_segment(name: str) -> bool:
    """Whether a file name is that of a file of entries, such as `000001.jsonl`."""
    return len(name) == 12 and name.endswith(".jsonl") and name.isascii() and name[:6].isdigit()


def marks(path: str, names: Iterable[str]) -> Folder:
    found = {}
    for name in names:
        try:
            st = files.lstat(f"{path}/{name}")
        except (FileNotFoundError, NotADirectoryError):
            continue
        found[name] = stat.S_IFMT(st.st_mode), st.st_size, st.st_mtime_ns, st.st_ctime_ns, st.st_ino
    return found
