"""A terminal for an interactive host, with a person who waits for words and presses keys."""

import fcntl
import os
import pty
import re
import select
import struct
import termios
import time
from collections.abc import Callable

PATIENCE = 60
ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)?|.)")


class Terminal:
    def __init__(self) -> None:
        self.near, self.far = pty.openpty()
        fcntl.ioctl(self.far, termios.TIOCSWINSZ, struct.pack("4H", 60, 200, 0, 0))
        self.drawn = b""

    def close(self) -> None:
        os.close(self.near)
        os.close(self.far)

    def shows(self, words: str) -> bool:
        """Whether the words were ever drawn. Spaces may be cursor moves, so they do not count."""
        return "".join(words.split()) in "".join(self.text().split())

    def text(self) -> str:
        return ESCAPES.sub("", self.drawn.decode(errors="replace"))

    def wait(self, condition: Callable[[], object], pressing: bytes = b"") -> None:
        """`pressing` is repeated each second, since a prompt ignores keys when it is new."""
        began = pressed = time.monotonic()
        while not condition():
            now = time.monotonic()
            if now > began + PATIENCE:
                raise TimeoutError(f"the terminal ends with:\n{self.text()[-3000:]}")
            if pressing and now > pressed + 1:
                pressed = now
                os.write(self.near, pressing)
            if select.select([self.near], [], [], 0.05)[0]:
                self.drawn += os.read(self.near, 1 << 16)
