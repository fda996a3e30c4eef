"""What is remembered of a session between hooks. It is disposable: losing it only repeats text."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from mnema import files, places

DAY = 86_400
KEPT_FOR = 14 * DAY


class SessionState:
    """Named sets of keys, kept in one file. With no name it lasts only as long as the object.

    `sent` holds the keys of the snippets that the model has, `warned` the warnings that the person
    has seen, `owed` the opening that could not be heard yet, and `windows` the sizes that the host
    has given for its context.
    """

    def __init__(self, name: str) -> None:
        self._path = places.state("sessions", files.slug(name)) if name else ""
        self.sets: dict[str, set[str]] = {}
        with suppress(OSError):
            stored = files.read(self._path) if name else None
            for line in (stored or b"").decode("utf-8", "replace").split("\n"):
                namespace, _, key = line.partition("\t")
                self.sets.setdefault(namespace, set()).add(key)
        self.sent, self.warned = Keys(self, "sent"), Keys(self, "warned")
        self.owed, self.windows = Keys(self, "owed"), Keys(self, "windows")

    def add(self, namespace: str, keys: set[str]) -> None:
        if new := keys - self.sets.setdefault(namespace, set()):
            self.sets[namespace] |= new
            self._write({namespace: new}, append=True)

    def clear(self, *namespaces: str) -> None:
        """Empty some of the sets, or all of them."""
        if held := [name for name in namespaces or self.sets if name and self.sets.get(name)]:
            self.sets = {name: keys for name, keys in self.sets.items() if name not in held}
            self._write(self.sets, append=False)

    def _write(self, sets: dict[str, set[str]], append: bool) -> None:
        lines = "".join(f"{name}\t{key}\n" for name, keys in sets.items() for key in keys)
        with suppress(OSError):
            if self._path:
                data = lines.encode("utf-8", "replace")
                files.write(self._path, data, append=append, sync=False, mode=0o600)


class Keys:
    """One set of one-line strings in a session's state."""

    def __init__(self, state: SessionState, namespace: str) -> None:
        self._state, self._namespace = state, " ".join(namespace.split())

    def __contains__(self, key: str) -> bool:
        return key.replace("\n", " ") in self._state.sets.get(self._namespace, ())

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._state.sets.get(self._namespace, ())))

    def add(self, *keys: str) -> None:
        self._state.add(self._namespace, {key.replace("\n", " ") for key in keys})

    def clear(self) -> None:
        self._state.clear(self._namespace)


def delete_old_sessions() -> None:
    """Delete the files of sessions long over, at most once a day."""
    folder, now = places.state("sessions"), time.time()
    marker = os.path.join(folder, ".swept")
    with suppress(OSError):
        swept = os.path.getmtime(marker) if os.path.exists(marker) else 0
        if os.path.isdir(folder) and now - swept > DAY:
            files.write(marker, b"", sync=False)
            for entry in list(os.scandir(folder)):
                if now - entry.stat().st_mtime > KEPT_FOR:
                    os.unlink(entry.path)
