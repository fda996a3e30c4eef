"""Starts the server on this process's standard input and output."""

import logging
import os
import sys

from mnema.sdk import Registry, git
from mnema_lsp import commands, handlers
from mnema_lsp.server import Server


def serve(registry: Registry) -> None:
    """Serve one editor until it leaves."""
    # An editor that `git commit` started has these, and they would lead git to that one project.
    for name in git.LOCATING:
        os.environ.pop(name, None)
    if not os.environ.get("MNEMA_DEBUG"):
        # It would log a traceback for every refusal.
        logging.getLogger("pygls").setLevel(logging.CRITICAL)
    server = Server(registry)
    handlers.register(server)
    commands.register(server)
    # Whatever a plugin prints must stay out of the protocol.
    wire = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    server.start_io(sys.stdin.buffer, wire)
