import importlib
import os
import shutil
from pathlib import Path

import pytest

from forge import Record
from mnema.project.project import Project
from mnema.sdk import installed_plugins
from mnema_features.site.site import build

PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
# With `--dist loadgroup`, each browser gets a process.
BROWSERS = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in PROGRAMS]


@pytest.fixture(scope="package", params=BROWSERS)
def shared_tab(request, tmp_path_factory):
    absent = pytest.fail if os.environ.get("CI") else pytest.skip
    if not (program := next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)):
        absent(f"{request.param} is not on PATH")
    try:
        browser = importlib.import_module(f"browser.{request.param}")
    except ImportError as error:
        absent(f"{error.name} is not installed; run `tox -e browser`")
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("home"))}
    with browser.launched(program, env) as tab:
        yield tab


@pytest.fixture
def tab(shared_tab):
    """No page may raise, break its policy or ask for anything but itself."""
    yield shared_tab
    assert shared_tab.complaints() == []


@pytest.fixture
def record(tmp_path):
    return Record(tmp_path / "shop" / ".mnema")


@pytest.fixture
def tail(record):
    """ADR-1 gave way to ADR-2, which guards; an agent proposed ADR-3."""
    made = record.tail()
    for id, title in (("1", "Money as floats"), ("2", "Money as cents")):
        made.decide(id, title)
        made.move(id, "accept")
    made.move("1", "supersede", "accepted", change={"by": "2"})
    made.link("2", "src/billing")
    made.link("2", "git push --force", "refuses-a-command")
    made.decide("3", "Cache prices", which="bot")
    made.note("note", "Staging resets nightly")
    return made


@pytest.fixture
def publish(record):
    """Build the page of `record`, with any more relations declared, and return its path."""

    def built(*relations):
        registry = installed_plugins()
        registry.relations |= {relation.name: relation for relation in relations}
        with Project(str(record.path.parent), registry) as project:
            return Path(build(project).path)

    return built
