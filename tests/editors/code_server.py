"""code-server with the extension installed, and the Chromium that shows its windows."""

import json
import os
import re
import shlex
from contextlib import contextmanager
from urllib.parse import quote

from playwright.sync_api import sync_playwright

from browser.chromium import FLAGS
from editors.workbench import Workbench, until
from harness.sandbox import Sandbox
from workshop import SCRIPTS, Person

SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "git.openRepositoryInParentFolders": "never",
    "security.workspace.trust.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "window.confirmBeforeClose": "never",
    "workbench.quickOpen.closeOnFocusLost": False,
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
# Relative, since conda-forge's launcher splits its arguments at spaces.
FOLDERS = ("--user-data-dir", "data", "--extensions-dir", "extensions", "--config", "config.yaml")
OPTIONS = ("--auth", "none", "--disable-telemetry", "--disable-update-check")


@contextmanager
def launched(root, program, vsix):
    """`program` gives the path of a program by its name."""
    sandbox, code_server = Sandbox(root), program("code-server")
    # With another Node first on PATH, no extension activates.
    path = os.pathsep.join([os.path.dirname(program("node")), "/usr/bin", "/bin"])
    sandbox.environment |= Person(sandbox.home).env | {"PATH": path}
    (root / "mnema.vsix").write_bytes(vsix.read_bytes())
    sandbox.run([code_server, *FOLDERS, "--install-extension", "mnema.vsix"], root)

    log = root / "code-server.log"
    serve = [code_server, *FOLDERS, *OPTIONS, "--bind-addr", "127.0.0.1:0"]
    with (
        log.open("w") as output,
        sandbox.start(serve, root, stdout=output, stderr=output),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=program("chromium"), args=FLAGS, env=sandbox.environment
        )
        url = until(lambda: re.search(r"listening on (http://\S+)", log.read_text()))[1]
        yield CodeServer(root, Person(sandbox.home), browser, url)
        browser.close()


class CodeServer:
    def __init__(self, root, person, browser, url):
        self.root, self.person, self.url = root, person, url
        self.context = browser.new_context(viewport={"width": 1280, "height": 760})
        # Where `uv tool` puts it, which is not on PATH.
        self.mnema = person.home / ".local/bin/mnema"
        self.mnema.parent.mkdir(parents=True)
        self._runs = root / "runs"

    def install_mnema(self, first=""):
        """Install mnema behind a script, which notes each run and then does what `first` says."""
        note = f'echo "$@" >> {shlex.quote(str(self._runs))}'
        start = f'exec {shlex.quote(str(SCRIPTS / "mnema"))} "$@"'
        self._runs.write_text("")
        self.mnema.write_text(f"#!/bin/sh\n{note}\n{first}\n{start}\n")
        self.mnema.chmod(0o755)

    def runs(self):
        """The arguments of each run of mnema since it was installed."""
        return self._runs.read_text().splitlines()

    @contextmanager
    def window(self, folder, settings=None, keys=()):
        """A window on a folder, with more user settings and key bindings."""
        user = self.root / "data/User"
        user.mkdir(parents=True, exist_ok=True)
        (user / "settings.json").write_text(json.dumps(SETTINGS | (settings or {})))
        (user / "keybindings.json").write_text(json.dumps(keys))
        page = self.context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        try:
            page.goto(f"{self.url}?folder={quote(str(folder))}")
            window = Workbench(page)
            window.activity.wait_for()
            yield window
        finally:
            # For whoever has to find out why a test failed.
            page.screenshot(path=folder.parent / "window.png")
            # Leaving the page ends its extension host, which would otherwise wait to reconnect.
            page.goto("about:blank")
            page.close()
