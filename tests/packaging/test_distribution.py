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
    needs = {"pytest", *pyproject(ROOT)["build-system"]["requires"]}
    for package in ROOT.glob("packages/*/pyproject.toml"):
        needs.update(pyproject(package.parent)["project"]["dependencies"])
    folder = tmp_path_factory.mktemp("third-party")
    run(*PIP, "wheel", "-w", folder, *(each for each in needs if not each.startswith("mnema")))
    return folder


@pytest.fixture
def pip(index, third_party, tmp_path):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "MNEMA_"))}
    environment = inherited | {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": f"http://127.0.0.1:{index.server_port}",
        "PIP_FIND_LINKS": third_party.as_uri(),
        "PIP_CACHE_DIR": str(tmp_path / "cache"),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "no_proxy": "127.0.0.1",
    }

    def pip(*arguments, cwd=tmp_path, command=PIP, **variables):
        run(*command, *arguments, cwd=cwd, env=environment | variables)

    return pip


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
def test_install_works_outside_the_checkout(source, clone, pip, index, tmp_path):
    target, home = tmp_path / "a venv", tmp_path / "home"
    venv.create(target, symlinks=os.name != "nt")
    home.mkdir()

    pip("--python", target, "install", "--no-compile", *source(clone, pip), cwd=clone)
    clone.rename(tmp_path / "moved")

    assert "pluggy" in index.asked
    assert [name for name in index.asked if name.startswith("mnema")] == []

    scripts = target / ("Scripts" if os.name == "nt" else "bin")
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment |= {"HOME": str(home), "USERPROFILE": str(home)}

    def mnema(*arguments):
        return run(scripts / "mnema", *arguments, cwd=home, env=environment)

    assert shutil.which("mnema-hook", path=scripts)
    assert pyproject(ROOT)["project"]["version"] in mnema("--version")
    assert "claude" in mnema("host", "list")
    assert "ADR-1" in mnema("tour")


def test_the_tutorials_plugins_install_and_work(clone, pip, tmp_path):
    target, home, project = (tmp_path / name for name in ("venv", "home", "project"))
    venv.create(target, symlinks=os.name != "nt")
    home.mkdir()
    project.mkdir()
    page = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    for name, source in re.findall(r"^```\w+\n# (\S+/\S+)\n(.*?)^```", page, re.M | re.S):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source, encoding="utf-8")
    pip("--python", target, "install", "--no-compile", clone, "pytest")
    pip("--python", target, "install", "--no-deps", tmp_path / "toy", tmp_path / "no-lockfiles")
    scripts = target / ("Scripts" if os.name == "nt" else "bin")
    options = {"cwd": project, "env": {"HOME": str(home), "PATH": os.defpath}}

    def hook(**payload):
        given = json.dumps({"id": "1", "dir": str(project), **payload})
        return subprocess.check_output(
            [scripts / "mnema-hook", "toy"], input=given, text=True, **options
        )

    assert "3 passed" in run(scripts / "pytest", tmp_path / "toy", **options)
    run(scripts / "mnema", "init", "-y", "--hosts", "toy", **options)
    assert "package manager" in json.loads(hook(on="start"))["say"]
    assert "web/yarn.lock is generated" in json.loads(hook(on="save", file="web/yarn.lock"))["stop"]
    assert hook(on="save", file="web/app.js") == ""
    assert "a guarded write was refused" in run(scripts / "mnema", "doctor", **options)
    absent = subprocess.run(
        [scripts / "mnema", "host", "install", "codex"], capture_output=True, text=True, **options
    )
    assert absent.returncode == 1
    assert f"{clone}[codex]" in absent.stderr


def test_installing_a_clone_again_takes_its_new_code(clone, pip, tmp_path):
    """With the pip that comes with Python, which is the one that a new user has."""
    builder = venv.EnvBuilder(with_pip=True)
    builder.create(tmp_path / "venv")
    bundled = builder.ensure_directories(tmp_path / "venv").env_exe, "-m", "pip"
    for number in range(2):
        (clone / "packages/mnema-core/src/mnema/marker.py").write_text(f"{number}")
        pip("wheel", "-w", tmp_path / str(number), ".", cwd=clone, command=bundled)
        [wheel] = tmp_path.glob(f"{number}/mnema_core*.whl")
        with ZipFile(wheel) as archive:
            assert archive.read("mnema/marker.py") == b"%d" % number
