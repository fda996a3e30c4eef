"""Plugins for the tests: a folder that, once on PYTHONPATH, counts as installed."""

import re
from pathlib import Path
from textwrap import dedent

TUTORIAL = Path(__file__).parents[1] / "docs/guides/plugins.md"
HEADER = "from mnema.plugin import *\n"


def install(site, **modules):
    """Install each module's source as a plugin of that name. Returns the variables to run with."""
    for name, source in modules.items():
        declare(site, name, name)
        (site / f"{name}.py").write_text(HEADER + dedent(source), encoding="utf-8")
    return variables(site)


def install_tutorial(site):
    """Install the policy plugins of docs/guides/plugins.md, as they are written there."""
    page = TUTORIAL.read_text(encoding="utf-8")
    for name, source in re.findall(r"^```python\n# [^/\s]+/(\S+)\n(.*?)^```", page, re.M | re.S):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(source, encoding="utf-8")
    declare(site, "no-lockfiles", "no_lockfiles")
    declare(site, "long-files", "long_files")
    return variables(site)


def declare(site, name, module):
    info = site / f"{module}-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[mnema]\n{name} = {module}\n")


def variables(site):
    return {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
