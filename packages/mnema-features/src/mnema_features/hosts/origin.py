"""Where this installation came from, so that more can be added without asking an index."""

import json
import os
import shlex
import sys
from typing import Any


def extras() -> list[str]:
    """The hosts that the `mnema` distribution has a package for."""
    found = _distribution()
    names = found.metadata.get_all("Provides-Extra", []) if found else []
    return [name for name in names if name != "all"]


def adding(extra: str) -> str:
    """The pip command that adds or repairs a host's package, from where mnema was installed."""
    from importlib.util import find_spec
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    found = _distribution()
    source = json.loads((found and found.read_text("direct_url.json")) or "{}")
    url, python = source.get("url", ""), shlex.quote(sys.executable)
    pip = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    path = url2pathname(urlsplit(url).path)
    if "vcs_info" in source:
        url = url.replace("file:///", "file://localhost/")
        return f'{pip} "mnema[{extra}] @ git+{url}@{source["vcs_info"]["commit_id"]}"'
    if "dir_info" in source and os.path.isdir(path):
        return f"{pip} {shlex.quote(f'{path}[{extra}]')}"
    return f'in a clone of mnema, run {pip} ".[{extra}]"'


def _distribution() -> Any:
    from importlib.metadata import distributions

    return next(iter(distributions(name="mnema")), None)
