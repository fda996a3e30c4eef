import os
import shutil
import tomllib

import pytest

# The tutorial's own test runs in a process that has its adapter installed.
collect_ignore = ["tutorial"]


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    """Makes a plugin's project folder look installed to each process that the test starts."""
    site = tmp_path / "site"
    monkeypatch.setenv("PYTHONPATH", os.fspath(site))

    def install(folder):
        project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
        ((name, package),) = project["entry-points"]["mnema"].items()
        shutil.copytree(folder / package, site / package)
        info = site / f"{package}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[mnema]\n{name} = {package}\n")

    return install
