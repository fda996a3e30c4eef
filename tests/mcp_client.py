"""A real MCP client for the tests, and a credential to try on the tools."""

import json
import subprocess
from contextlib import contextmanager

from workshop import SCRIPTS

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


@contextmanager
def serving(clone, name="claude-code"):
    """A client, known to the server as `name`, of `mnema mcp` running in a checkout."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([SCRIPTS / "mnema", "mcp"], cwd=clone.root, **pipes) as server:
        try:
            yield Client(server, name)
            server.stdin.close()
            assert server.wait(30) == 0
        finally:
            server.kill()


class Client:
    """Speaks MCP over a server's standard streams. `greeting` is its answer to `initialize`."""

    def __init__(self, server, name):
        self.server, self.last_id = server, 0
        identity = {"capabilities": {}, "clientInfo": {"name": name, "version": "1"}}
        self.greeting = self.ask("initialize", protocolVersion="2025-11-25", **identity)
        self.send(method="notifications/initialized")

    def send(self, **message):
        self.server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.server.stdin.flush()

    def ask(self, method, **params):
        """Send a request, and return its result."""
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return json.loads(self.server.stdout.readline())["result"]

    def text(self, tool, refused=False, **arguments):
        """Call a tool, and assert that it is refused or not, as expected."""
        result = self.ask("tools/call", name=tool, arguments=arguments)
        assert result.get("isError", False) == refused, result
        return result["content"][0]["text"]

    def json(self, tool, **arguments):
        return json.loads(self.text(tool, **arguments))
