import os
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings

import systems
from mnema.plugins import scan
from mnema.registry import Registry
from workshop import Clone, Person

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")

pytest_plugins = ["mnema.testing.fixtures", "systems"]
# Only `tox -e editors` installs what these import.
collect_ignore = [] if find_spec("pytest_lsp") else ["editors", "lsp"]


@pytest.fixture(autouse=True)
def sandbox(sandbox):
    """No test sees the real home, or a variable that a host has set."""
    return sandbox


@pytest.fixture(autouse=True, scope="session")
def one_scan_of_the_plugins():
    """Each test's new home would have this process scan the same plugins again, often twice."""
    real, usual_path, scanned = scan.scan, [*sys.path], []

    def scan_once(disabled):
        if disabled or sys.path != usual_path:
            return real(disabled)
        if not scanned:
            registry, sources = real(disabled)
            scanned.extend([registry.dumps(), sources])
        return Registry.loads(scanned[0]), scanned[1]

    with mock.patch.object(scan, "scan", scan_once):
        yield


@pytest.fixture
def repo(request, tmp_path, sandbox):
    """A git repository with one commit or, for a `git_optional` test with no git, a folder."""
    if "git" in systems.MISSING and request.node.get_closest_marker("git_optional"):
        (folder := Clone(tmp_path / "the shop", sandbox)).write("README.md", "A shop.\n")
        return folder
    return Clone.create(tmp_path / "the shop", sandbox)


@pytest.fixture
def guarded(project):
    """ADR-1 refuses src/billing, ADR-2 asks about db, ADR-3 governs docs."""
    project.decide("Keep money as integer cents", "--refuses", "src/billing")
    project.decide("Migrations are reviewed", "--asks", "db")
    project.decide("Docs use plain words", "--governs", "docs")
    return project


@pytest.fixture
def teammate(tmp_path):
    return Person(tmp_path / "teammate")


SHARED = Path(os.environ.get("MNEMA_TEST_DATA") or Path(__file__).parents[2] / "shared").resolve()


@pytest.fixture
def shared():
    """Third-party test data, which is kept outside this repository."""
    if not (SHARED / "format").is_dir():
        pytest.skip("third-party test data is absent; point MNEMA_TEST_DATA at it")
    return SHARED


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets an editor that saves an expression of the file's `text`. Gives the drafts' folder."""
    drafts = tmp_path / "drafts"
    drafts.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(drafts))

    def use(saved, encoding="utf-8", code=0):
        script = tmp_path / "editor.py"
        save = f"open(sys.argv[1], 'wb').write(({saved}).encode({encoding!r}))" if saved else ""
        read = "text = open(sys.argv[1], 'rb').read().decode()"
        script.write_text(f"import sys\n{read}\n{save}\nsys.exit({code})")
        monkeypatch.setenv("VISUAL", f'"{sys.executable}" -S "{script}"')
        return drafts

    return use
