"""The instruction files that a host loads by itself, as its adapter declares them.

Wherever a host's behaviour is in doubt, a file counts as not loaded.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mnema.plugin import Host, environment
from mnema.sdk import files, paths, places

MAX_FILE_BYTES, MAX_FILES, MAX_IMPORT_DEPTH = 256 * 1024, 200, 2
MAX_GLOBS, MAX_GLOB_CHARS = 256, 300
# What follows this in a file is mnema's own copy of the rules.
GENERATED = "Written by `mnema rules-file`."
FRONT_MATTER = r"(?s)---[ \t]*\n(.*?)\n---"
CODE = r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]*`"
# A comma parts two globs, unless it is between braces.
GLOB = r"(?:\{[^{}]*\}|[^,\s\"'\[\]])+"


class Loading(NamedTuple):
    """The keys of `Host.loads`. docs/reference/opening.md says what each means."""

    files: Sequence[str] = ()
    fallbacks: Sequence[str] = ()
    from_parents: bool = False
    imports: Sequence[str] = ()
    rules: Sequence[tuple[str, str, str]] = ()
    unscoped_rules: bool = False
    later: Sequence[str] = ()
    nested: bool = False
    max_bytes: int = MAX_FILE_BYTES * MAX_FILES
    subagents: Sequence[str] = ()
    overrides: Sequence[str] = ()


class HostFiles:
    """The text that a host loads when it starts in a folder, with its white space collapsed.

    A file that has changed `since` a time, in nanoseconds, is not the one that the host read.
    """

    def __init__(self, host: Host, start: str, since: int | None = None) -> None:
        self.loading = Loading(**{k: v for k, v in host.loads.items() if k in Loading._fields})
        self._start, self._since, self._nested = start, since, dict[str, str]()
        above = list(places.upward(start))
        tops = (at for at, one in enumerate(above) if os.path.lexists(os.path.join(one, ".git")))
        depth = next(tops, 0) if self.loading.from_parents else 0
        self._folders = above[depth::-1]

    @cached_property
    def at_start(self) -> str:
        texts, room = [], self.loading.max_bytes
        for folder in self._folders:
            for path in self._named(folder, is_main=folder in (self._folders[0], self._start)):
                texts += self._with_imports(path, room)
                room -= os.path.getsize(path)
        always = (path for path, globs in self._rule_files.items() if globs is None)
        return _collapsed([*texts, *(_read(path, self._since) for path in always)])

    def reached_by(self, path: str) -> list[str]:
        """The folders and scoped rule files whose text comes when the agent opens a file."""
        if not files.inside(path, self._start):
            return []
        own = paths.split(os.path.relpath(path, self._folders[0]).replace(os.sep, "/"))
        scoped = (
            file
            for file, globs in self._rule_files.items()
            if any(paths.is_match(glob, own) for glob in globs or ())
        )
        return list(filter(self.nested, [*places.upward(os.path.dirname(path)), *scoped]))

    def nested(self, place: str) -> str:
        """The text that comes later from a scoped rule file, or a folder below the start."""
        if place not in self._nested:
            texts, is_below = list[str](), place != self._start and files.inside(place, self._start)
            if self.loading.later and self._rule_files.get(place):
                texts = [_read(place, self._since)]
            elif self.loading.later and self.loading.nested and is_below:
                for path in self._named(place, is_main=False):
                    texts += self._with_imports(path, MAX_FILE_BYTES)
            self._nested[place] = _collapsed(texts)
        return self._nested[place]

    def _named(self, folder: str, is_main: bool) -> list[str]:
        """A folder's instruction files. Those in a subfolder of it count only in a main one."""
        names = [name for name in self.loading.files if is_main or "/" not in name]
        if self.loading.fallbacks and not self._has_preferred(folder):
            names = [*self.loading.fallbacks]
        names = [n for n in self.loading.overrides if os.path.lexists(_join(folder, n))] or names
        return [path for name in names if os.path.isfile(path := _join(folder, name))]

    def _has_preferred(self, folder: str) -> bool:
        """Whether a file on the way to a folder, or to the start, makes the host skip fallbacks."""
        home = os.path.realpath(environment().expand_home("~"))
        return any(
            os.path.lexists(_join(one, name))
            for one in {*places.upward(folder), *places.upward(self._start)}
            for name in self.loading.files
            # In the home folder, that is the person's own file for all projects.
            if one != home or "/" not in name
        )

    def _with_imports(self, path: str, room: int) -> list[str]:
        texts = {path: _read(path, self._since, max(room, 0))}
        newest = [path] if os.path.basename(path) in self.loading.imports else []
        for _ in range(MAX_IMPORT_DEPTH):
            named = (one for file in newest for one in _imports(file, texts[file]))
            # One outside the start needs the person's consent in some hosts.
            wanted = (one for one in named if one not in texts and files.inside(one, self._start))
            newest = list(islice(wanted, MAX_FILES))
            texts |= {one: _read(one, self._since) for one in newest}
        return list(texts.values())

    @cached_property
    def _rule_files(self) -> dict[str, list[paths.Segments] | None]:
        """Each rule file with the globs that bring it, or None if it always comes."""
        found = {}
        for folder, suffix, key in self.loading.rules:
            walk = os.walk(_join(self._folders[0], folder))
            every = (os.path.join(at, name) for at, _, names in walk for name in sorted(names))
            for path in islice((one for one in every if one.endswith(suffix)), MAX_FILES):
                found[path] = _scope(_read(path, None), key, self.loading.unscoped_rules)
        return found


def text_of(path: str) -> str:
    """A file's words, collapsed like those that a host loads."""
    return _collapsed([_read(path, None)])


def _scope(text: str, key: str, unscoped_loads: bool) -> list[paths.Segments] | None:
    front = found[1] if (found := re.match(FRONT_MATTER, text)) else ""
    fields = dict(re.findall(r"(?m)^(\w+):(.*(?:\n[ \t-].*)*)", front))
    if fields.get("alwaysApply", "").strip() == "true" and key == "globs":
        return None
    globs = [glob for glob in re.findall(GLOB, fields.get(key, "")) if glob != "-"]
    if "excludeAgent" in fields or any(glob.startswith("!") for glob in globs):
        return []
    if (globs == ["**"] and key != "globs") or (unscoped_loads and key not in fields):
        return None
    return [paths.split(glob) for glob in islice(_without_braces(globs), MAX_GLOBS)]


def _without_braces(globs: list[str]) -> Iterator[str]:
    waiting = [glob for glob in globs if len(glob) <= MAX_GLOB_CHARS]
    while waiting:
        if braces := re.search(r"\{([^{}]*)\}", glob := waiting.pop()):
            before, after = glob[: braces.start()], glob[braces.end() :]
            waiting += (f"{before}{choice}{after}" for choice in braces[1].split(","))
        else:
            yield glob


def _imports(path: str, text: str) -> list[str]:
    names = re.findall(r"(?<!\S)@([\w./-]+)(?!\S)", re.sub(CODE, "`", text)) if "@" in text else []
    folder = os.path.dirname(os.path.realpath(path))
    return [os.path.realpath(os.path.join(folder, name)) for name in names[:MAX_FILES]]


def _read(path: str, since: int | None, limit: int = MAX_FILE_BYTES) -> str:
    """A file's first bytes as text, without comments, which some hosts take out."""
    if since is not None and not ((stamp := files.stamp(path)) and stamp[1] <= since):
        return ""
    start = (files.read_text(path, MAX_FILE_BYTES) or "").encode()[:limit]
    text = start.decode(errors="ignore").partition(GENERATED)[0]
    first, *commented = "\n".join(text.removeprefix("\ufeff").splitlines()).split("<!--")
    return "".join([first, *(part.partition("-->")[2] for part in commented)])


def _collapsed(texts: Sequence[str]) -> str:
    return paths.nfc("\n".join(" ".join(text.split()) for text in texts))


def _join(folder: str, name: str) -> str:
    return os.path.join(folder, *name.split("/"))
