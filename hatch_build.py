"""Points the `mnema` distribution at its sibling packages without asking an index.

Our names on PyPI are not ours, so each sibling is named by location. Wheels meant to travel
together are built with MNEMA_PIN_SIBLINGS=1 and name each other by version.
"""

import os
import re
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from hatchling.metadata.plugin.interface import MetadataHookInterface

HOSTS = (
    "claude",
    "codex",
    "gemini",
    "opencode",
    "copilot",
    "qwen",
    "vscode",
    "cursor",
    "antigravity",
    "droid",
    "goose",
)
# Each is named here even if a sibling needs it, since siblings name each other only by version.
REQUIRED = ("mnema-shell", "mnema-core", "mnema-features")
PIP_CLONE = re.compile(r"pip-(install|req-build|wheel|download)-")


class Siblings(MetadataHookInterface):
    """Fills in the dependencies, and an extra for each host."""

    def update(self, metadata: dict[str, Any]) -> None:
        root, version = Path(self.root).resolve(), metadata["version"]
        extras = {host: [requirement(root, f"mnema-hosts-{host}", version)] for host in HOSTS}
        extras["all"] = [adapter for extra in extras.values() for adapter in extra]
        metadata["dependencies"] = [requirement(root, name, version) for name in REQUIRED]
        metadata["optional-dependencies"] = extras


def requirement(root: Path, name: str, version: str) -> str:
    """The requirement for a sibling, in the first form that applies."""
    if os.environ.get("MNEMA_PIN_SIBLINGS") or not (root / "packages").is_dir():
        return f"{name}=={version}"
    if origin := pip_origin(root):
        return f"{name} @ git+{origin}#subdirectory=packages/{name}"
    # pip reads a last segment such as mnema-core as a name and version, and caches it for good.
    return f"{name} @ {(root / 'packages' / name).as_uri()}/."


def pip_origin(root: Path) -> str | None:
    """URL@COMMIT if this is pip's own clone, which pip deletes while caching our wheel."""
    named_by_pip = PIP_CLONE.match(root.name) or PIP_CLONE.match(root.parent.name)
    if not named_by_pip or not (root / ".git").exists():
        return None
    url = git(root, "remote", "get-url", "origin")
    if url.startswith("/"):
        url = Path(url).as_uri()
    if "://" not in url:
        url = "ssh://" + url.replace(":", "/", 1)
    if url.startswith("http") and urlsplit(url).username:
        return None
    return f"{url.replace('file:///', 'file://localhost/')}@{git(root, 'rev-parse', 'HEAD')}"


def git(root: Path, *args: str) -> str:
    return subprocess.check_output(["git", *args], cwd=root, text=True).strip()
