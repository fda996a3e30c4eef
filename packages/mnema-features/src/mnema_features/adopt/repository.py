"""The files of the project that is being adopted."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from mnema.sdk import MnemaError, Project, decode, listing, paths, places
from mnema_features.adr.rule_files.vocabulary import word_set
from mnema_features.content.languages import EXTENSIONS

# What lies in these is someone else's, or a sample, and says nothing of this project.
FOREIGN_FOLDERS = word_set(
    """
    node_modules vendor vendored third_party third-party site-packages testdata test-data test_data
    fixtures __fixtures__ test-fixtures templates
    """
)
NOT_CODE = ("markdown", "json", "yaml", "html", "css", "bash")
CODE_ENDINGS = {
    ending for name, own in EXTENSIONS.items() if name not in NOT_CODE for ending in own.split()
} - {".ipynb"} | {".vue", ".svelte"}
# A language with a smaller share of the code is taken for an odd script.
MIN_SHARE = 0.05
MAX_READ_BYTES = 1 << 20


class Repository:
    """The files that git does not ignore, as paths from the project's root."""

    def __init__(self, project: Project) -> None:
        self.project, self.root = project, project.root
        listed = {path for path in listing.files(project, ".") if not path.endswith("/")}
        self.files = sorted(path for path in listed if places.FOLDER not in path.split("/"))
        nested = [one.partition(f"/{places.FOLDER}/") for one in listed]
        self._projects = tuple({f"{folder}/" for folder, record, _ in nested if record})

    @cached_property
    def own_files(self) -> list[str]:
        """The regular files, but for samples, vendored code and other projects with a record."""
        return [
            path
            for path in self.files
            if FOREIGN_FOLDERS.isdisjoint(path.split("/")[:-1])
            and not path.startswith(self._projects)
            and self._is_inside(path)
        ]

    @cached_property
    def names(self) -> frozenset[str]:
        """Every file and folder."""
        return frozenset(one for path in self.files for one in (path, *folders_above(path)))

    def covered(self, address: str) -> list[str]:
        """The files that an address covers."""
        wanted = paths.Addresses([paths.split(address)])
        start = "/".join(paths.stem(paths.split(address)))
        near = (path for path in self.files if path.startswith(start))
        return [path for path in near if wanted.covering(paths.split(path))]

    def code_globs(self, folder: str) -> list[str]:
        """A glob for each main kind of source file in a folder."""
        endings = Counter(posixpath.splitext(path)[1] for path in self.covered(folder or "."))
        code = {ending: count for ending, count in endings.items() if ending in CODE_ENDINGS}
        main = (one for one, count in code.items() if count >= MIN_SHARE * sum(code.values()))
        return [posixpath.join(folder, f"**/*{ending}") for ending in sorted(main)]

    def text(self, path: str) -> str:
        """A file's text, or nothing if it has none."""
        try:
            return decode.decode(self.start(path, MAX_READ_BYTES), path, guess=True)
        except MnemaError:
            return ""

    def start(self, path: str, size: int) -> bytes:
        """The first bytes of one of the project's files."""
        with suppress(OSError):
            if self._is_inside(path):
                with open(os.path.join(self.root, path), "rb") as file:
                    return file.read(size)
        return b""

    def _is_inside(self, path: str) -> bool:
        """Whether a path is a regular file, or a link to one of the project's."""
        whole = os.path.join(self.root, path)
        if os.path.islink(whole):
            target = paths.segments(os.path.realpath(whole), self.root)
            return bool(target and paths.spell(target) in self.names) and os.path.isfile(whole)
        return os.path.isfile(whole)


def folders_above(path: str) -> Iterator[str]:
    """The folders that hold a path, from the innermost. The root is not among them."""
    while path := posixpath.dirname(path):
        yield path
