"""What a session has been sent. It is disposable: losing it only repeats some text."""

import os
import time

from mnema import files, places

KEPT_FOR = 14 * 86_400


class Notebook:
    """A set of keys in a file. With no name it lasts only as long as the process."""

    def __init__(self, name: str) -> None:
        self.path = places.home("sessions", files.slug(name)) if name else ""
        try:
            held = files.read(self.path) if name else None
        except OSError:
            held = None
        self.keys = set((held or b"").decode("utf-8", "replace").split("\n"))

    def __contains__(self, key: str) -> bool:
        return _flat(key) in self.keys

    def add(self, *keys: str) -> None:
        if new := [key for key in map(_flat, keys) if key not in self.keys]:
            self.keys.update(new)
            self._write(new, append=True)

    def keep(self, keys: set[str]) -> None:
        if self.keys - keys - {""}:
            self.keys &= keys
            self._write(sorted(self.keys), append=False)

    def _write(self, keys: list[str], append: bool) -> None:
        data = "".join(f"{key}\n" for key in keys).encode("utf-8", "replace")
        try:
            if self.path:
                files.write(self.path, data, append=append, sync=False, mode=0o600)
        except OSError:
            return


def sweep() -> None:
    """Delete the files of sessions long over, at most once a day."""
    folder, now = places.home("sessions"), time.time()
    swept = os.path.join(folder, ".swept")
    try:
        if os.path.isdir(folder) and now - (files.stamp(swept) or (0, 0))[1] / 1e9 > 86_400:
            files.write(swept, b"", sync=False)
            for entry in list(os.scandir(folder)):
                if now - entry.stat().st_mtime > KEPT_FOR:
                    os.unlink(entry.path)
    except OSError:
        return


def _flat(key: str) -> str:
    return key.replace("\n", " ")
