"""Each way of installing gives a working mnema without asking an index for our names.

The installs see only an empty index on loopback that notes what it is asked for, so even a
failing test cannot fetch a stranger's package.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import tomllib
import venv
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).resolve().parents[2]
PIP = (sys.executable, "-m", "pip")
UV = (sys.executable, "-m", "uv", "pip")
RELEASED = "abc5778"

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def run(*command, **options):
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", **options
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def pyproject(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))


class EmptyIndex(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.add(self.path.strip("/"))
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture
def index():
    with ThreadingHTTPServer(("127.0.0.1", 0), EmptyIndex) as server:
        server.asked = set()
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def third_party(tmp_path_factory):
    """A folder with a wheel of everything that our packages need from others."""
    needs = {"pip", "pytest", *pyproject(ROOT)["build-system"]["requires"]}
    for package in ROOT.glob("packages/*/pyproject.toml"):
        own = pyproject(package.parent)["project"]
        needs.update(own["dependencies"], *own.get("optional-dependencies", {}).values())
    folder = tmp_path_factory.mktemp("third-party")
    run(*PIP, "wheel", "-w", folder, *(need for need in needs if not need.startswith("mnema")))
    return folder


@pytest.fixture
def pip(index, third_party, tmp_path):
    """Runs an installer that sees only the empty index, and fails if it asks for our names."""
    dropped = ("PIP_", "UV_", "MNEMA_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    environment = inherited | {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": f"http://127.0.0.1:{index.server_port}",
        "PIP_FIND_LINKS": third_party.as_uri(),
        "PIP_CACHE_DIR": str(tmp_path / "cache"),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "UV_NO_CONFIG": "1",
        "UV_DEFAULT_INDEX": f"http://127.0.0.1:{index.server_port}",
        "UV_FIND_LINKS": third_party.as_uri(),
        "UV_CACHE_DIR": str(tmp_path / "uv-cache"),
        "no_proxy": "127.0.0.1",
    }

    def pip(*arguments, cwd=tmp_path, command=PIP, **variables):
        run(*command, *arguments, cwd=cwd, env=environment | variables)
        assert [name for name in index.asked if name.startswith("mnema")] == []

    return pip


@pytest.fixture(scope="module")
def bundled_pip(tmp_path_factory):
    """The pip that comes with Python, which is the one that a new user has."""
    builder, folder = venv.EnvBuilder(with_pip=True), tmp_path_factory.mktemp("bundled")
    builder.create(folder)
    return builder.ensure_directories(folder).env_exe, "-m", "pip"


class Installation:
    """A new virtual environment, with a home and a project folder to use it in."""

    def __init__(self, folder):
        self.venv, home, self.project = folder / "a venv", folder / "home", folder / "project"
        venv.create(self.venv, symlinks=os.name != "nt")
        home.mkdir()
        self.project.mkdir()
        self.scripts = self.venv / ("Scripts" if os.name == "nt" else "bin")
        env = {"HOME": str(home), "USERPROFILE": str(home), "PATH": os.defpath}
        if os.name == "nt":
            env |= {name: os.environ[name] for name in ("PATH", "SYSTEMROOT")}
        self.options = {"cwd": self.project, "env": env}

    def run(self, script, *arguments):
        return run(self.scripts / script, *arguments, **self.options)

    def hook(self, host, payload):
        command = [self.scripts / "mnema-hook", host]
        return subprocess.check_output(
            command, input=json.dumps(payload), text=True, **self.options
        )

    def guard_billing(self):
        self.run("mnema", "init", "-y", "--hosts", "claude")
        self.run("mnema", "decision", "record", "Keep money as cents", "Float sums drift.")
        self.run("mnema", "decision", "move", "accept", "ADR-1", "--note", "Agreed.")
        self.run("mnema", "link", "ADR-1", "billing", "--rel", "refuses-a-write")

    def verdict_on_billing(self):
        payload = {
            "hook_event_name": "PreToolUse",
            "tool_name": "Write",
            "tool_input": {"file_path": "billing/a.py"},
            "cwd": str(self.project),
        }
        reply = json.loads(self.hook("claude", payload))["hookSpecificOutput"]
        assert "ADR-1" in reply["permissionDecisionReason"]
        return reply["permissionDecision"]

    def files(self, package):
        """What is installed of an import package, folders included."""
        [folder] = self.venv.glob(f"**/site-packages/{package}")
        return contents(folder)


def contents(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*"))
    return {path for path in paths if "__pycache__" not in path.parts}


@pytest.fixture
def target(tmp_path):
    return Installation(tmp_path)


@pytest.fixture
def clone(tmp_path):
    """The work tree as it is now, committed to a repository of its own."""
    folder = tmp_path / "clone"
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    unconfigured = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    git = ("git", "-C", folder, "-c", "user.name=Ada", "-c", "user.email=ada@example.com")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *arguments, env=unconfigured)
    return folder


def from_clone(clone, pip):
    return [".[claude]"]


def from_git_url(clone, pip):
    return [f"mnema[claude] @ git+{clone.as_uri().replace('file:///', 'file://localhost/')}"]


def from_wheels(clone, pip):
    dist = clone / "dist"
    pip("wheel", "--no-deps", "-w", dist, clone, *clone.glob("packages/*"), MNEMA_PIN_SIBLINGS="1")
    wheels = list(dist.glob("mnema*.whl"))
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            [metadata] = (name for name in archive.namelist() if name.endswith("/METADATA"))
            headers = archive.read(metadata).decode().partition("\n\n")[0]
        assert " @ " not in headers, f"{wheel.name} names a sibling by location"
    return wheels


@pytest.mark.parametrize("source", [from_clone, from_git_url, from_wheels])
@pytest.mark.parametrize("installer", ["pip", "bundled-pip", "uv"])
def test_install_works_outside_the_checkout(
    installer, source, clone, pip, bundled_pip, index, target, tmp_path
):
    wanted = source(clone, pip)
    index.asked.clear()
    if installer == "uv":
        pip("install", "--python", target.venv, *wanted, cwd=clone, command=UV)
    else:
        command = PIP if installer == "pip" else bundled_pip
        pip("--python", target.venv, "install", "--no-compile", *wanted, cwd=clone, command=command)
    clone = clone.rename(tmp_path / "moved")

    assert "pluggy" in index.asked
    for name in ("core", "shell", "features", "hosts-claude"):
        [package] = clone.glob(f"packages/mnema-{name}/src/*")
        assert target.files(package.name) == contents(package)
    assert pyproject(ROOT)["project"]["version"] in target.run("mnema", "--version")
    assert json.loads(target.run("mnema", "host", "list", "--json"))["broken"] == {}
    assert '"permissionDecision": "deny"' in target.run("mnema", "tour")


@pytest.mark.parametrize(("tool", "source"), [("uv tool", from_git_url), ("pipx", from_clone)])
def test_a_tool_installer_gives_both_scripts(tool, source, clone, pip, target, tmp_path):
    target.scripts = tmp_path / "bin"
    folders = {"UV_TOOL_DIR": "tools", "PIPX_HOME": "tools", "PIPX_MAN_DIR": "man"}
    folders |= {"UV_TOOL_BIN_DIR": "bin", "PIPX_BIN_DIR": "bin", "PIPX_COMPLETION_DIR": "man"}
    variables = {name: str(tmp_path / folder) for name, folder in folders.items()}
    variables |= {"UV_PYTHON": sys.executable, "PIPX_DEFAULT_BACKEND": "pip"}
    command = sys.executable, "-m", *tool.split()

    pip("install", *source(clone, pip), cwd=clone, command=command, **variables)
    clone.rename(tmp_path / "moved")

    target.guard_billing()
    assert target.verdict_on_billing() == "deny"
    assert f"{tool} uninstall mnema" in target.run("mnema", "uninstall", "--dry-run")


@pytest.mark.parametrize(("installer", "extra"), [("uv", "all"), ("bundled-pip", "meaning")])
def test_an_extra_brings_the_models_libraries(installer, extra, clone, pip, bundled_pip, target):
    if installer == "uv":
        pip("install", "--python", target.venv, f".[{extra}]", cwd=clone, command=UV)
    else:
        wanted = "install", "--no-compile", f".[{extra}]"
        pip("--python", target.venv, *wanted, cwd=clone, command=bundled_pip)

    status = json.loads(target.run("mnema", "model", "--json"))

    assert (status["installed"], status["problem"]) == (False, None)


def test_an_upgrade_leaves_nothing_stale_and_guards_at_once(clone, pip, target, tmp_path):
    released = tmp_path / "released"
    run("git", "clone", "--no-checkout", ROOT, released)
    run("git", "checkout", RELEASED, cwd=released)
    pip("--python", target.venv, "install", "--no-compile", ".[claude]", cwd=released)
    target.guard_billing()
    assert target.verdict_on_billing() == "deny"

    pip("--python", target.venv, "install", "--no-compile", ".[claude]", cwd=clone)

    assert target.verdict_on_billing() == "deny"
    assert target.files("mnema") == contents(clone / "packages/mnema-core/src/mnema")
    assert list(target.venv.glob("**/site-packages/mnema*-0.1.0.dist-info")) == []
    assert json.loads(target.run("mnema", "host", "list", "--json"))["broken"] == {}
    assert "a guarded write was refused" in target.run("mnema", "doctor")


def test_the_core_and_an_adapter_guard_without_the_features(clone, pip, target):
    pip("install", "--python", target.venv, ".[claude]", cwd=clone, command=UV)
    target.guard_billing()

    pip("uninstall", "--python", target.venv, "mnema-features", command=UV)

    assert target.verdict_on_billing() == "deny"


def test_the_tutorials_plugins_install_and_work(clone, pip, target, tmp_path):
    page = (ROOT / "docs/guides/plugins.md").read_text(encoding="utf-8")
    for name, source in re.findall(r"^```\w+\n# (\S+/\S+)\n(.*?)^```", page, re.M | re.S):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source, encoding="utf-8")
    plugins = tmp_path / "toy", tmp_path / "no-lockfiles"
    pip("--python", target.venv, "install", "--no-compile", clone, "pytest")
    pip("--python", target.venv, "install", "--no-deps", *plugins)

    def hook(**payload):
        return target.hook("toy", {"id": "1", "dir": str(target.project), **payload})

    assert "3 passed" in target.run("pytest", tmp_path / "toy")
    target.run("mnema", "init", "-y", "--hosts", "toy")
    assert "package manager" in json.loads(hook(on="start"))["say"]
    assert "web/yarn.lock is generated" in json.loads(hook(on="save", file="web/yarn.lock"))["stop"]
    assert hook(on="save", file="web/app.js") == ""
    assert "a guarded write was refused" in target.run("mnema", "doctor")
    install_codex = [target.scripts / "mnema", "host", "install", "codex"]
    absent = subprocess.run(install_codex, capture_output=True, text=True, **target.options)
    assert absent.returncode == 1
    assert f"{clone}[codex]" in absent.stderr


def test_installing_a_clone_again_takes_its_new_code(clone, pip, bundled_pip, tmp_path):
    for number in range(2):
        (clone / "packages/mnema-core/src/mnema/marker.py").write_text(f"{number}")
        pip("wheel", "-w", tmp_path / str(number), ".", cwd=clone, command=bundled_pip)
        [wheel] = tmp_path.glob(f"{number}/mnema_core*.whl")
        with ZipFile(wheel) as archive:
            assert archive.read("mnema/marker.py") == b"%d" % number
