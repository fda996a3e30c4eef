"""The tests that every host adapter should pass. Needs pytest."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pytest

from mnema.hosts.host import Host
from mnema.plugins.cache import installed_plugins
from mnema.session.moments import BeforeWrite

TITLE = "Keep money as integer cents"
GRANTS = ('"allow"', '"approve"', '"auto_approve"')


class Workshop:
    """A throwaway project and home, with the real commands run in them."""

    def __init__(self, folder: Path) -> None:
        self.root, self.home = folder.resolve() / "a project", folder.resolve() / "a home"
        self.root.mkdir()
        self.home.mkdir()
        kept = {
            name: os.environ[name] for name in ("PYTHONPATH", "SYSTEMROOT") if name in os.environ
        }
        self.env = {
            **kept,
            "PATH": os.defpath,
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
        }

    def mnema(self, *args: str) -> str:
        return self.run(sys.executable, "-m", "mnema", *args)

    def hook(self, host: str, payload: Mapping[str, Any] | None) -> str:
        return self.run(sys.executable, "-m", "mnema.hook", host, stdin=json.dumps(payload))

    def run(self, *command: str, stdin: str = "") -> str:
        done = subprocess.run(
            command, input=stdin, cwd=self.root, env=self.env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def files(self) -> dict[Path, bytes]:
        """Everything outside mnema's own folders."""
        found = (path for top in (self.root, self.home) for path in top.rglob("*"))
        return {
            path: path.read_bytes()
            for path in found
            if path.is_file() and ".mnema" not in path.parts
        }


class Conformance:
    """Subclass this in a test module, and set `name` to the installed adapter's host."""

    name: str

    @pytest.fixture
    def host(self, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Host:
        monkeypatch.setenv("MNEMA_CACHE_DIR", str(tmp_path / "cache"))
        return installed_plugins().host(self.name)

    @pytest.fixture
    def shop(self, tmp_path: Path) -> Workshop:
        made = Workshop(tmp_path)
        made.mnema("init", "-y")
        return made

    def test_an_unknown_payload_means_nothing(self, host: Host) -> None:
        assert host.read({}) is None
        assert host.read({"hook_event_name": "Novel", "event": "novel", "cwd": "/"}) is None

    def test_install_is_portable_idempotent_and_reversible(
        self, host: Host, shop: Workshop
    ) -> None:
        for scope in dict.fromkeys((host.scope, "user")):
            before = shop.files()
            shop.mnema("host", "install", self.name, "--scope", scope)
            installed = shop.files()
            assert installed != before
            for path in (shop.root, shop.home, sys.prefix):
                assert not any(os.fsencode(path) in data for data in installed.values())
            shop.mnema("host", "install", self.name, "--scope", scope)
            assert shop.files() == installed
            shop.mnema("host", "remove", self.name, "--scope", scope)
            assert shop.files() == before

    def test_a_write_is_judged(self, host: Host, shop: Workshop) -> None:
        def write(path: str) -> str:
            return shop.hook(self.name, host.example(path, str(shop.root)))

        example = host.example("src/a.py", str(shop.root))
        if "refusal" not in host.channels:
            assert example is None, 'a host that hooks writes lists "refusal" in its channels'
            return
        call = host.read(example or {})
        assert call, "read() must understand what example() gives"
        paths = [
            path for each in call.moments if isinstance(each, BeforeWrite) for path in each.paths
        ]
        assert [Path(call.session.cwd, path) for path in paths] == [shop.root / "src/a.py"]
        shop.mnema(
            "decision",
            "record",
            TITLE,
            "Why.",
            "--refuses",
            "src",
            "--asks",
            "db",
            "--accept",
            "Yes.",
        )

        refused, held, free = map(write, ("src/a.py", "db/a.sql", "other.txt"))

        assert TITLE in json.dumps(json.loads(refused))
        assert TITLE in held, "a rule that asks must never pass in silence"
        assert ("mnema approve" in held) != call.session.can_ask
        assert free.strip() in ("", "{}")
        assert not any(grant in said for grant in GRANTS for said in (refused, held))
        for segment in shop.root.glob(".mnema/tails/*/0*.jsonl"):
            segment.write_bytes(b"not a record\n")
        assert "does not verify" in write("other.txt")
