"""What the packages declare agrees with their code, and with each other."""

import ast
import configparser
import re
import runpy
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = sorted(path.parent.name for path in ROOT.glob("packages/*/pyproject.toml"))
DISTRIBUTIONS = {
    "re2": "google-re2",
    "markdown_it": "markdown-it-py",
    "mnema": "mnema-core",
    "nacl": "pynacl",
    "yaml": "pyyaml",
}
# Only a plugin's tests import `mnema.testing`, and they have pytest.
UNDECLARED = {"mnema-core": {"pytest"}}
# The grammar is loaded by its path, which is quicker than importing it.
UNIMPORTED = {"mnema-shell": {"tree-sitter-bash", "tree-sitter-powershell"}}


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def imported(package):
    """The other distributions that a package's source imports."""
    modules = []
    for file in (ROOT / "packages" / package / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.append(node.module)
    names = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    return {DISTRIBUTIONS.get(name, name.replace("_", "-")) for name in names} - {package}


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_declares_what_it_imports_and_no_more(package):
    own = project(ROOT / "packages" / package)
    extras = own.get("optional-dependencies", {})
    needs = own["dependencies"] + extras.get("runtime", []) + extras.get("sigstore", [])
    declared = {re.match(r"[\w-]+", need)[0] for need in needs}

    assert imported(package) - declared <= UNDECLARED.get(package, set())
    assert declared - imported(package) <= UNIMPORTED.get(package, set())


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_is_typed_and_has_the_one_version(package):
    version, own = project(ROOT)["version"], project(ROOT / "packages" / package)
    siblings = [need for need in own["dependencies"] if need.startswith("mnema")]

    assert own["version"] == version
    assert [need for need in siblings if not need.endswith(f"=={version}")] == []
    assert list(ROOT.glob(f"packages/{package}/src/*/py.typed"))


def test_the_build_hook_names_every_package():
    module = ast.parse((ROOT / "hatch_build.py").read_bytes())
    values = {node.targets[0].id: node.value for node in module.body if type(node) is ast.Assign}
    adapters = [f"mnema-hosts-{host}" for host in ast.literal_eval(values["HOSTS"])]

    satellites = [f"mnema-{name}" for name in ast.literal_eval(values["SATELLITES"])]
    others = [*ast.literal_eval(values["REQUIRED"]), *satellites, "mnema-meaning"]

    assert sorted([*others, *adapters]) == PACKAGES


@pytest.mark.parametrize(
    ("tag", "system", "machine", "python", "wanted"),
    [
        ("cp311-cp311-manylinux_2_28_x86_64", "linux", "x86_64", "3.11", True),
        ("cp314-cp314-macosx_14_0_arm64", "darwin", "arm64", "3.14", True),
        ("cp312-cp312-win_amd64", "win32", "AMD64", "3.12", True),
        ("cp311-cp311-musllinux_1_2_x86_64", "linux", "x86_64", "3.11", False),
        ("cp311-cp311-manylinux_2_17_x86_64", "linux", "x86_64", "3.11", False),
        ("cp311-cp311-manylinux_2_28_s390x", "linux", "s390x", "3.11", False),
        ("cp311-cp311-macosx_14_0_x86_64", "darwin", "x86_64", "3.11", False),
        ("cp313-cp313t-manylinux_2_28_x86_64", "linux", "x86_64", "3.13", False),
        ("cp315-cp315-manylinux_2_28_x86_64", "linux", "x86_64", "3.15", False),
    ],
)
def test_all_has_meaning_only_where_onnxruntime_has_a_wheel(
    tag, system, machine, python, wanted, monkeypatch
):
    monkeypatch.delenv("MNEMA_PIN_SIBLINGS", raising=False)
    monkeypatch.setattr("packaging.tags.sys_tags", lambda: [tag])
    metadata = {"version": "1"}
    runpy.run_path(str(ROOT / "hatch_build.py"))["Siblings"](str(ROOT), {}).update(metadata)
    there = {"sys_platform": system, "platform_machine": machine, "python_version": python}

    needs = map(Requirement, metadata["optional-dependencies"]["all"])
    taken = {need.name for need in needs if not need.marker or need.marker.evaluate(there)}

    assert "mnema-hosts-claude" in taken
    assert ("mnema-meaning" in taken) is wanted


def test_an_extra_gives_the_place_of_every_sibling_that_its_adapter_needs(monkeypatch):
    monkeypatch.delenv("MNEMA_PIN_SIBLINGS", raising=False)
    metadata, hook = {"version": "1"}, runpy.run_path(str(ROOT / "hatch_build.py"))
    hook["Siblings"](str(ROOT), {}).update(metadata)

    for host in hook["HOSTS"]:
        named = [*metadata["dependencies"], *metadata["optional-dependencies"][host]]
        placed = {need.name for need in map(Requirement, named) if need.url}
        needs = map(Requirement, project(ROOT / f"packages/mnema-hosts-{host}")["dependencies"])
        assert {need.name for need in needs if need.name.startswith("mnema")} <= placed


def test_tox_installs_every_package():
    tox = configparser.ConfigParser(interpolation=None)
    tox.read(ROOT / "tox.ini", encoding="utf-8")

    assert sorted(re.findall(r"packages/(\S+)", tox["testenv"]["deps"])) == PACKAGES
