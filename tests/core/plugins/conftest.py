import pytest

import plugin_site


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install plugins for every process that the test starts."""

    def run(**modules):
        site = tmp_path / "site"
        given = (
            plugin_site.install(site, **modules) if modules else plugin_site.install_tutorial(site)
        )
        for name, value in given.items():
            monkeypatch.setenv(name, value)

    return run
