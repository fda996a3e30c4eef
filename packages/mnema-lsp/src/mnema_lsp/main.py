"""Starts the server on this process's standard input and output."""

import logging
import os
import sys
from typing import NoReturn

from mnema.sdk import Registry, git
from mnema_lsp import commands, handlers
from mnema_lsp.server import Server


def serve(registry: Registry) -> NoReturn:
    """Serve one editor until it leaves."""
    # An editor that `git commit` started has these, and they would lead git to that one project.
    for name in git.LOCATING:
        os.environ.pop(name, None)
    # The editor's folder may be deleted while the server runs.
    os.chdir(sys.prefix)
    if not os.environ.get("MNEMA_DEBUG"):
        # pygls would log a traceback for every refusal.
        logging.disable()
    server = Server(registry)
    handlers.register(server)
    commands.register(server)
    # Whatever a plugin prints must stay out of the protocol.
    wire = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    server.start_io(sys.stdin.buffer, wire)
    server.let_writes_finish()
    # An ordinary exit would wait for a plugin that hangs.
    os._exit(0 if server.was_shut_down else 1)
