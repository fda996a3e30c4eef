"""`mnema lsp` in a real Helix on a pseudo-terminal, with the settings of docs/guides/editors.md."""

import os
import select
import subprocess
import time

import pytest

from editors import manual

ROWS, COLUMNS, PATIENCE = 40, 160, 30
ESCAPE = "\x1b[27u"


class Helix:
    def __init__(self, terminal):
        import pyte

        self.terminal, self.screen = terminal, pyte.Screen(COLUMNS, ROWS)
        self.stream = pyte.ByteStream(self.screen)

    def type(self, keys):
        os.write(self.terminal, keys.encode())

    def shows(self, words):
        """Wait until some words are on the screen."""
        deadline = time.monotonic() + PATIENCE
        while words not in (shown := "\n".join(self.screen.display)):
            assert time.monotonic() < deadline, f"{words!r} is not in\n{shown}"
            if select.select([self.terminal], [], [], 0.1)[0]:
                self.stream.feed(os.read(self.terminal, 1 << 16))


@pytest.fixture
def helix(program, environment, project, sandbox):
    import termios

    hx = program("hx")
    (settings := sandbox.home / ".config/helix").mkdir(parents=True)
    (settings / "languages.toml").write_text(manual.settings("toml"), encoding="utf-8")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    options = {"cwd": manual.furnish(project).root, "env": environment | {"TERM": "xterm-256color"}}
    with subprocess.Popen(["setsid", "--ctty", hx, "src/app.py"], **options, **streams) as process:
        yield Helix(ours)
        process.kill()
    os.close(ours)
    os.close(theirs)


def test_a_violation_is_explained_and_a_proposal_is_accepted_from_the_list(helix, project):
    helix.shows("import os")
    helix.type(f"ox = '😀'; print(x){ESCAPE}?print\r")
    helix.shows("Log, never print.")
    helix.type(" k")
    helix.shows("Prints are lost in production.")

    helix.type(f"{ESCAPE}:lsp-workspace-command mnema.accept\r")
    helix.shows("ADR-2 Freeze the README")
    helix.type("/ADR-2\rgd")
    helix.shows("What it would do")
    helix.type(" a")
    helix.shows("Accept ADR-2")
    helix.type("\r")

    helix.shows("Accepted ADR-2")
    assert project.verdict("README.md") == "refuse"
