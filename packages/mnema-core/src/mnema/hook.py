"""`mnema-hook HOST`: one payload in, one reply out, always before the deadline.

This runs on every edit. Keep its imports few: tests/test_hook_imports.py lists what it may load.
"""

import _thread
import gc
import json
import os
import sys
import time
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from mnema.hosts.host import Call, Host, Payload
    from mnema.session.answers import Reply

DEADLINE = 10.0
USAGE = "usage: mnema-hook HOST < PAYLOAD\nA host runs this; `mnema host install` sets that up."


class Exchange:
    def __init__(self, name: str) -> None:
        self.name = name
        # The payload, until the adapter has read it.
        self.waiting: Payload | None = None
        self.asked: tuple[Host, Payload, Call] | None = None
        self.answering = _thread.allocate_lock()
        # Whatever a plugin prints must not reach the host as our reply.
        self.stdout = os.dup(1)
        os.dup2(2, 1)

    def run(self) -> NoReturn:
        from mnema import places
        from mnema.errors import LimitError
        from mnema.hooks import payload
        from mnema.hooks.dispatch import dispatch
        from mnema.index.database import Database
        from mnema.plugins import cache

        Database.hurried = True
        try:
            given = self.waiting = payload.read(0)
        except LimitError as error:
            # There is no telling what the payload asks, and exit 2 is a refusal in every host.
            self.end(2 if any(places.roots(os.getcwd())) else 0, f"mnema refused: {error}")
        plan = cache.plan()
        try:
            host = cache.host(self.name, plan)
            if not (call := host.read(given)):
                self.end()
            self.asked = host, given, call
        finally:
            self.waiting = None
        self.answer(dispatch(host, call, plan))

    def watch(self, deadline: float) -> None:
        time.sleep(deadline)
        self.fail(f"mnema passed its deadline of {deadline:g} s")

    def fail(self, fault: str) -> NoReturn:
        """Answer by the last good index, if there is any telling what was asked."""
        try:
            from mnema.hooks.fallback import fallback, lone_host

            if given := self.waiting:
                host = lone_host(self.name)
                if call := host.read(given):
                    self.asked = host, given, call
            if self.asked:
                self.answer(fallback(self.asked[2], fault))
        finally:
            self.end(0, fault)

    def answer(self, reply: "Reply") -> NoReturn:
        assert self.asked
        host, given, _ = self.asked
        try:
            said = host.write(given, reply)
        except Exception as error:
            refused = reply.verdict is not None
            self.end(2 if refused else 0, reply.reason if refused else f"mnema: {error!r}")
        self.end(out=json.dumps(said).encode() + b"\n" if said else b"")

    def end(self, code: int = 0, error: str = "", out: bytes = b"") -> NoReturn:
        self.answering.acquire()
        try:
            while out:
                out = out[os.write(self.stdout, out) :]
            if error:
                os.write(2, error.encode("utf-8", "replace") + b"\n")
        finally:
            # Tearing the interpreter down would cost a third of a bare start.
            os._exit(code)


def main() -> NoReturn:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        print(USAGE, file=sys.stderr)
        sys.exit(0 if sys.argv[1:] in (["--help"], ["-h"]) else 1)
    if sys.getfilesystemencoding() != "utf-8":
        # A payload's paths are UTF-8 whatever the locale, and only a new interpreter can be told.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.disable()
    exchange = Exchange(sys.argv[1])
    try:
        deadline = float(os.environ.get("MNEMA_HOOK_DEADLINE") or DEADLINE)
    except ValueError:
        deadline = DEADLINE
    _thread.start_new_thread(exchange.watch, (deadline,))
    try:
        exchange.run()
    except Exception as error:
        exchange.fail(f"mnema-hook {exchange.name} failed: {type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
