import os
import shutil
from pathlib import Path

import pytest

from browser.tab import Tab
from forge import Record
from mnema.project.project import Project
from mnema.sdk import installed_plugins
from mnema_features.site.site import build

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="package")
def chromium(tmp_path_factory):
    absent = pytest.fail if os.environ.get("CI") else pytest.skip
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        absent("Chromium is not on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        absent("playwright is not installed; run `tox -e browser`")
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("home"))}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS, env=env)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def shared_tab(chromium):
    return Tab(chromium)


@pytest.fixture
def tab(shared_tab):
    """No page may raise, break its policy or ask for anything but itself."""
    shared_tab.complaints.clear()
    yield shared_tab
    assert shared_tab.complaints == []


@pytest.fixture
def new_tab(chromium):
    opened = []

    def new(**options):
        opened.append(Tab(chromium, **options))
        return opened[-1]

    yield new
    for tab in opened:
        tab.page.close()


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "shop" / ".mnema")


@pytest.fixture
def publish(record):
    """Build the page of `record`, with any more relations declared, and return its path."""

    def built(*relations):
        registry = installed_plugins()
        registry.relations |= {relation.name: relation for relation in relations}
        with Project(str(record.path.parent), registry) as project:
            return Path(build(project).path)

    return built
