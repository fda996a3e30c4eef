"""From a key in a 2,000-line file to its diagnostics, under 50 rules about content."""

import itertools
import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import content
from bench import Bench, table

# Each case: how many of the rules are patterns of code, and the old violations in the file.
CASES = {
    "50 regular expressions": (0, ""),
    "The same, with 100 old violations to hint at": (0, "banned48(1)\n" * 100),
    "10 of the 50 are patterns of code": (10, ""),
    "The same, and one has an old violation, so the file is parsed": (10, "banned0(1)"),
    "The same, and all ten have one": (10, "".join(f"banned{n}(1)\n" for n in range(10))),
    "All 50 are patterns of code, and each has one": (
        50,
        "".join(f"banned{n}(1)\n" for n in range(50)),
    ),
}
# A line in the middle of the file, which gets a new violation.
LINE, TYPED = 1003, "banned48(0)"


def main(runs: int) -> None:
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        ruled = {count: content.project(Path(folder, str(count)), count) for count in (0, 10, 50)}
        for name, (count, violations) in CASES.items():
            bench, text = ruled[count], content.long_file(violations)
            (bench.root / content.PATH).write_text(text)
            bench.commit(".")
            with _session(bench, text) as editor:
                expected = 1 + violations.count("banned")
                rows[name] = [bench.cell(partial(editor.type_a_key, expected), runs)]
    table(["From the key to its diagnostics"], rows)


class Editor:
    """The least of a client, so that what is timed is the server."""

    def __init__(self, to_server: IO[bytes], from_server: IO[bytes], uri: str) -> None:
        self.to_server, self.from_server, self.uri = to_server, from_server, uri
        self.versions = itertools.count(1)

    def send(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.to_server.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.to_server.flush()

    def receive(self) -> Any:
        length = int(self.from_server.readline().split()[1])
        while self.from_server.readline().strip():
            pass
        return json.loads(self.from_server.read(length))

    def type_a_key(self, expected: int) -> None:
        """Add a digit to the new violation, so that no text is judged twice."""
        version, at = next(self.versions), {"line": LINE, "character": len(TYPED) - 1}
        change = {"range": {"start": at, "end": at}, "text": str(version % 10)}
        document = {"uri": self.uri, "version": version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        while (said := self.receive().get("params", {})).get("version") != version:
            pass
        if len(said["diagnostics"]) != expected or said["diagnostics"][0]["severity"] != 1:
            raise SystemExit(f"there should be {expected} diagnostics, an error first: {said}")


@contextmanager
def _session(bench: Bench, text: str) -> Iterator[Editor]:
    command, piped = [bench.scripts / "mnema", "lsp"], subprocess.PIPE
    lines = text.split("\n")
    lines[LINE] = TYPED
    with subprocess.Popen(command, env=bench.env, stdin=piped, stdout=piped) as server:
        editor = Editor(server.stdin, server.stdout, (bench.root / content.PATH).as_uri())
        editor.send("initialize", {"capabilities": {}, "rootUri": bench.root.as_uri()}, id=1)
        editor.receive()
        editor.send("initialized", {})
        opened = {"uri": editor.uri, "languageId": "python", "version": 0, "text": "\n".join(lines)}
        editor.send("textDocument/didOpen", {"textDocument": opened})
        yield editor
        server.kill()
