"""Where this installation came from, so that more can be added without asking an index."""

import json
import os
import shlex
import sys
from importlib.metadata import Distribution, distributions
from importlib.util import find_spec
from urllib.parse import urlsplit

TOOLS = {"uv-receipt.toml": "uv tool", "pipx_metadata.json": "pipx"}
AGAIN = {"uv tool": "--reinstall", "pipx": "--force"}
# The extras that are no hosts. Each installs the package mnema-NAME.
SATELLITES = ("lsp", "meaning", "stacks", "witness")


def extras() -> list[str]:
    """The hosts that the `mnema` distribution has a package for."""
    root = _root_distribution()
    names = root.metadata.get_all("Provides-Extra", []) if root else []
    return [name for name in names if name not in ("all", *SATELLITES)]


def tool_installer() -> str:
    """The command, such as "uv tool", that manages this environment. Empty for a plain one."""
    found = (tool for file, tool in TOOLS.items() if os.path.exists(os.path.join(sys.prefix, file)))
    return next(found, "")


def install_command(extra: str | None = None) -> str:
    """The command that installs mnema again from where it came, with a host's extra."""
    # It loads http and ssl, which no other command here needs.
    from urllib.request import url2pathname

    root = _root_distribution()
    source = json.loads((root and root.read_text("direct_url.json")) or "{}")
    url, python = source.get("url", ""), shlex.quote(sys.executable)
    pip = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    wanted = [extra] if extra else []
    if tool := tool_installer():
        # It keeps only what its last install named.
        pip, wanted = f"{tool} install {AGAIN[tool]}", sorted({*wanted, *_installed_extras()})
    path, suffix = url2pathname(urlsplit(url).path), f"[{','.join(wanted)}]" if wanted else ""
    if "vcs_info" in source:
        url = url.replace("file:///", "file://localhost/")
        return f'{pip} "mnema{suffix} @ git+{url}@{source["vcs_info"]["commit_id"]}"'
    if "dir_info" in source and os.path.isdir(path):
        return f"{pip} {shlex.quote(path + suffix)}"
    return f'in a clone of mnema, run {pip} ".{suffix}"'


def _installed_extras() -> list[str]:
    held = {one.name for one in distributions()}
    hosts = [name for name in extras() if f"mnema-hosts-{name}" in held]
    return hosts + [name for name in SATELLITES if f"mnema-{name}" in held]


def _root_distribution() -> Distribution | None:
    return next(iter(distributions(name="mnema")), None)
