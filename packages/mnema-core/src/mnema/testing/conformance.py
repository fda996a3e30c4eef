"""The tests that every host adapter should pass. Needs pytest."""

import json
import os
import sys
from pathlib import Path

import pytest

from mnema.hosts.host import Host
from mnema.plugins.cache import installed_plugins
from mnema.session.moments import BeforeWrite
from mnema.testing.clone import Clone
from mnema.testing.fixtures import isolate

TITLE = "Keep money as integer cents"
GRANTS = ('"allow"', '"approve"', '"auto_approve"')


class Workshop:
    """The `shop` fixture: a `Clone` whose commands must succeed, and return what they print."""

    def __init__(self, clone: Clone) -> None:
        self.clone, self.root = clone, clone.root
        self.home, self.env = clone.person.home, clone.person.env

    def mnema(self, *args: str) -> str:
        return self.clone.mnema(*args).out

    def hook(self, host: str, payload: object) -> str:
        return self.clone.hook(host, payload).out

    def run(self, *command: str, stdin: str = "") -> str:
        return self.clone.run(*command, code=0, stdin=stdin).out

    def files(self) -> dict[Path, bytes]:
        """Everything outside mnema's own folders."""
        found = (path for top in (self.root, self.home) for path in top.rglob("*"))
        others = (path for path in found if path.is_file() and ".mnema" not in path.parts)
        return {path: path.read_bytes() for path in others}


class Conformance:
    """Subclass this in a test module, and set `name` to the installed adapter's host."""

    name: str

    @pytest.fixture
    def host(self, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Host:
        monkeypatch.setenv("MNEMA_CACHE_DIR", str(tmp_path / "cache"))
        return installed_plugins().host(self.name)

    @pytest.fixture
    def shop(self, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Workshop:
        shop = Workshop(Clone(tmp_path / "a project", isolate(tmp_path, monkeypatch)))
        shop.env["PATH"] = os.defpath
        shop.root.mkdir()
        shop.mnema("init", "-y")
        return shop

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
        writes = [moment for moment in call.moments if isinstance(moment, BeforeWrite)]
        paths = [Path(call.session.cwd, path) for moment in writes for path in moment.paths]
        assert paths == [shop.root / "src/a.py"]
        shop.clone.decide(TITLE, "--refuses", "src", "--asks", "db")

        refused, held, free = map(write, ("src/a.py", "db/a.sql", "other.txt"))

        assert TITLE in json.dumps(json.loads(refused))
        assert TITLE in held, "a rule that asks must never pass in silence"
        assert ("mnema approve" in held) != call.session.can_ask
        assert free.strip() in ("", "{}")
        assert not any(grant in said for grant in GRANTS for said in (refused, held))
        for segment in shop.root.glob(".mnema/tails/*/0*.jsonl"):
            segment.write_bytes(b"not a record\n")
        assert "does not verify" in write("other.txt")
