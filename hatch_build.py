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
from packaging.tags import sys_tags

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
    "pi",
    "cline",
)
# Each is named here even if a sibling needs it, since siblings name each other only by version.
REQUIRED = ("mnema-shell", "mnema-core", "mnema-features")
# Each is an extra, and the package mnema-NAME.
SATELLITES = ("lsp", "stacks", "witness")
MEANING = "mnema-meaning"
# Where onnxruntime has a wheel. It has no source distribution, so elsewhere `all` goes without it.
HAS_RUNTIME = (
    "python_version < '3.15' and platform_python_implementation == 'CPython' and ("
    "(sys_platform == 'linux' and (platform_machine == 'x86_64' or platform_machine == 'aarch64'))"
    " or (sys_platform == 'darwin' and platform_machine == 'arm64')"
    " or (sys_platform == 'win32' and platform_machine == 'AMD64'))"
)
RUNTIME_TAG = re.compile(r"cp\d+-cp\d+-(manylinux_2_28_\w+|macosx_14_0_arm64|win_amd64)")
PIP_CLONE = re.compile(r"pip-(install|req-build|wheel|download)-")


class Siblings(MetadataHookInterface):
    """Fills in the dependencies, an extra for each host and satellite, and `all`."""

    def update(self, metadata: dict[str, Any]) -> None:
        root, version = Path(self.root).resolve(), metadata["version"]
        extras = {host: [requirement(root, f"mnema-hosts-{host}", version)] for host in HOSTS}
        extras |= {name: [requirement(root, f"mnema-{name}", version)] for name in SATELLITES}
        extras["all"] = [package for extra in extras.values() for package in extra]
        extras["vscode"] += extras["copilot"]  # Its adapter needs that one.
        extras["meaning"] = [requirement(root, MEANING, version, "[runtime]")]
        if may_have_runtime():
            extras["all"].append(f"{extras['meaning'][0]} ; {HAS_RUNTIME}")
        metadata["dependencies"] = [requirement(root, name, version) for name in REQUIRED]
        metadata["optional-dependencies"] = extras


def may_have_runtime() -> bool:
    """False on what no marker can tell: musl, an old glibc or macOS, or a free-threaded Python.

    Wheels that are built to travel say nothing of the machine that built them.
    """
    travels = bool(os.environ.get("MNEMA_PIN_SIBLINGS"))
    return travels or any(RUNTIME_TAG.fullmatch(str(tag)) for tag in sys_tags())


def requirement(root: Path, name: str, version: str, extra: str = "") -> str:
    """The requirement for a sibling, in the first form that applies."""
    if os.environ.get("MNEMA_PIN_SIBLINGS") or not (root / "packages").is_dir():
        return f"{name}{extra}=={version}"
    if origin := pip_origin(root):
        return f"{name}{extra} @ git+{origin}#subdirectory=packages/{name}"
    # pip reads a last segment such as mnema-core as a name and version, and caches it for good.
    return f"{name}{extra} @ {(root / 'packages' / name).as_uri()}/."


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
