"""A progress line on the terminal during long work. Nothing is shown anywhere else."""

import sys
import time

QUIET_SECONDS, REDRAW_SECONDS = 0.5, 0.1


class Progress:
    """Shows the percentage done of `total`, and clears its line when the `with` block ends."""

    def __init__(self, doing: str, total: int) -> None:
        self.doing, self.total, self.done = doing, max(total, 1), 0
        self._next = time.monotonic() + QUIET_SECONDS
        self._live, self._shown = sys.stderr is not None and sys.stderr.isatty(), False

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._shown:
            self._show("")

    def advance(self, amount: int) -> None:
        self.done += amount
        if self._live and time.monotonic() >= self._next:
            self._next, self._shown = time.monotonic() + REDRAW_SECONDS, True
            self._show(f"{self.doing}: {min(99, 100 * self.done // self.total)}%")

    def _show(self, line: str) -> None:
        print(f"\r{line:{len(self.doing) + 6}}\r", end="", file=sys.stderr, flush=True)
