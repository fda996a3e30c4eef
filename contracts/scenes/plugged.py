"""Three sessions with the plugin, which the host's own command installs from a copy of this clone.

The first has the plugin alone, and the second the project's and the user's install as well. The
third is at a terminal, once the Python package cannot be found.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from drivers.claude import Claude
from drivers.codex import Codex
from harness import releases
from harness.host import Host
from harness.project import MNEMA
from harness.session import Session
from harness.steps import Mcp, Steps, Write
from harness.terminal import Terminal
from scenes import shop
from witness.witness import LOG

ROOT = Path(__file__).parents[2]
SHIPPED = (
    ".claude-plugin gemini-extension.json qwen-extension.json hooks skills plugins "
    "packages/mnema-core/pyproject.toml"
)
INSTALL = {
    "claude": [("plugin", "install", "mnema", "--marketplace", "{}")],
    "codex": [("plugin", "marketplace", "add", "{}"), ("plugin", "add", "mnema@mnema")],
    "copilot": [("plugin", "marketplace", "add", "{}"), ("plugin", "install", "mnema@mnema")],
    "gemini": [("extensions", "install", "{}", "--consent")],
    "qwen": [("extensions", "install", "{}:mnema", "--consent")],
}
PLUGIN_TOOLS = "mcp__plugin_mnema_mnema"
CLONE = "a clone"
VISITS = ("alone", "beside")


class ClaudeWithPlugin(Claude):
    """Claude Code names a plugin's tools after the plugin too."""

    def arguments(self, prompt, url):
        return [word.replace("mcp__mnema", PLUGIN_TOOLS) for word in super().arguments(prompt, url)]

    def calls(self, action, project):
        calls = super().calls(action, project)
        return [replace(call, name=call.name.replace("mcp__mnema", PLUGIN_TOOLS)) for call in calls]


class CodexAtTerminal(Codex):
    """Codex takes its model's address from its arguments, at a terminal too."""

    def configure(self, home, url):
        self.url = url
        return super().configure(home, url)

    def interactive(self, prompt):
        return self.arguments(prompt, self.url)[1:]


def plugged(host: Host) -> dict[str, Any]:
    project, sandbox, name = host.project, host.project.sandbox, host.driver.name
    shop.found(project)
    install(host, sandbox.home.with_name(CLONE))
    host.trust()
    # On PATH, where `uv tool install` and pipx put them.
    scripts = [sandbox.home.with_name("bin") / script for script in ("mnema", "mnema-hook")]
    for script in scripts:
        script.symlink_to(MNEMA.with_name(script.name))
    sandbox.environment["PYTHONPATH"] = str(ROOT / "contracts/witness")
    alone = replace(host, driver=ClaudeWithPlugin()) if name == "claude" else host
    seen: dict[str, Any] = {"alone": visit(alone, "alone")}
    seen["doctor"] = json.loads(project.mnema("doctor", "--json"))["findings"]
    project.batch(*(["host", "install", name, "--scope", scope] for scope in ("project", "user")))
    host.trust()
    seen["beside"] = visit(host, "beside")
    for script in (*scripts, *(sandbox.home / ".mnema/bin").iterdir()):
        script.unlink()
    return seen | {"without": without_the_package(host)}


def install(host: Host, clone: Path) -> None:
    for path in SHIPPED.split():
        (clone / path).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / path).is_dir() else shutil.copy)(ROOT / path, clone / path)
    sandbox, program = host.project.sandbox, releases.program(host.driver)
    variables = host.driver.configure(sandbox.home, "http://127.0.0.1")
    if host.driver.name == "gemini":  # It asks whether the clone is trusted.
        (sandbox.home / ".gemini/trustedFolders.json").write_text(
            json.dumps({str(clone): "TRUST_FOLDER"})
        )
    if host.driver.name == "codex":  # As docs/guides/install.md advises: a plugin cannot set it.
        (sandbox.home / ".codex").mkdir()
        (sandbox.home / ".codex/config.toml").write_text("mcp_optional_startup_grace_ms = 10000\n")
    for words in INSTALL[host.driver.name]:
        sandbox.run([program, *(word.format(clone) for word in words)], sandbox.home, variables)


def without_the_package(host: Host) -> Terminal:
    """The terminal, once a guarded write has gone ahead."""
    host = replace(host, driver=CodexAtTerminal()) if host.driver.name == "codex" else host
    with host.attend({"write": Write("src/billing/without.py")}) as terminal:
        terminal.wait(lambda: host.project.read("src/billing/without.py"))
        terminal.wait(lambda: terminal.shows("mnema doctor --fix"))
        return terminal


def visit(host: Host, name: str) -> Session:
    steps: Steps = {
        "refused": Write(f"src/billing/{name}.py"),
        "governed": Write(f"docs/{name}.md"),
        "propose": Mcp("record_decision", {"title": f"Keep it {name}", "rationale": "It works."}),
    }
    log = host.project.sandbox.home / LOG
    log.write_text("")
    session = host.run(steps)
    session.results["moments"] = [json.loads(line) for line in log.read_text().splitlines()]
    return session
