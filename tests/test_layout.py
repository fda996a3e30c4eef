"""The shape of the packages, where import-linter cannot see it."""

import ast
import configparser
import re
import tomllib
from pathlib import Path

import pytest

PACKAGES = Path(__file__).parents[1] / "packages"
CORE = PACKAGES / "mnema-core/src/mnema"
FEATURES = PACKAGES / "mnema-features/src/mnema_features"
SATELLITES = [
    PACKAGES / f"mnema-{name}/src/mnema_{name}" for name in ("lsp", "meaning", "stacks", "witness")
]
HOSTS = [folder.name.removeprefix("mnema-hosts-") for folder in PACKAGES.glob("mnema-hosts-*")]
SQL = (
    r"\b(?:SELECT|WHERE|ORDER BY|INDEXED BY)\b|\.(?:rows|select_items|select_links)\(|events\.where"
)
# These run before a hook is a function, or never in a hook.
MAY_READ_THE_PROCESS = {
    *("environment.py", "hook.py", "hook_server/answering.py"),
    *("cli/__init__.py", "sdk/cli.py"),
}


def matching(pattern, folder, flags=0):
    """The source files under a folder that hold a pattern."""
    texts = {file: file.read_text(encoding="utf-8") for file in folder.rglob("*.py")}
    found = (file for file, text in texts.items() if re.search(pattern, text, flags))
    return {file.relative_to(folder).as_posix() for file in found}


def test_the_core_is_small():
    assert sum(file.read_bytes().count(b"\n") for file in CORE.rglob("*.py")) <= 16_900


def test_the_core_names_no_feature_and_no_host():
    # A cursor is also a place in a tail, and Gemini also a model API that the stand-in speaks.
    hosts = "|".join(host for host in HOSTS if host != "cursor")
    named = matching(rf"mnema_features|mnema_hosts|\b(?:{hosts})\b", CORE, re.IGNORECASE)

    assert {file for file in named if not file.startswith("testing/dialects/")} == set()


def test_all_sql_is_in_the_index():
    outside = {file for file in matching(SQL, PACKAGES) if "/mnema/index/" not in file}

    assert outside == set()


def test_a_hook_reads_the_environment_that_it_is_given():
    reading = r"os\.environ\b|os\.getenv|os\.getppid|os\.path\.expanduser"
    in_core = {file for file in matching(reading, CORE) if not file.startswith("testing/")}

    assert in_core <= MAY_READ_THE_PROCESS
    assert [host for host in HOSTS if matching(reading, PACKAGES / f"mnema-hosts-{host}")] == []


def test_each_feature_is_one_folder_and_one_entry_point():
    project = tomllib.loads((PACKAGES / "mnema-features/pyproject.toml").read_text())["project"]
    folders = sorted(file.parent.name for file in FEATURES.glob("*/__init__.py"))

    assert sorted(project["entry-points"]["mnema"].values()) == [
        f"mnema_features.{folder}.plugin" for folder in folders
    ]
    assert [file.name for file in FEATURES.glob("*.py")] == ["__init__.py"]


@pytest.mark.parametrize("folder", [CORE, FEATURES, *SATELLITES], ids=lambda folder: folder.name)
def test_each_module_says_what_it_is(folder):
    modules = [file for file in folder.rglob("*.py") if file.name != "__main__.py"]

    assert [file for file in modules if not ast.get_docstring(ast.parse(file.read_bytes()))] == []


def test_what_the_quick_tests_leave_out_is_run_with_the_slow_ones():
    tox = configparser.ConfigParser(interpolation=None)
    tox.read(PACKAGES.parent / "tox.ini", encoding="utf-8")
    left_out, run = (
        re.findall(r"tests/\S+", tox[f"testenv:{name}"]["commands"]) for name in ("tests", "faults")
    )

    assert left_out == run != []


def test_no_test_module_is_imported():
    importing = r"^\s*(?:from|import) (?:[\w.]+\.|[\w.]+ import (?:\w+, )*)?test_\w+"

    assert matching(importing, PACKAGES.parent / "tests", re.MULTILINE) == set()
    assert matching(importing, PACKAGES.parent / "contracts", re.MULTILINE) == set()
