"""`mnema.testing` as a plugin's author uses it: from a test suite of their own."""

import sys

FIXTURES = """
import os

from mnema.plugin import BeforeCommand, BeforeWrite, SessionOpen

pytest_plugins = ["mnema.testing.fixtures"]


def test_the_real_environment_is_hidden(project, tmp_path):
    assert os.environ["HOME"] == str(tmp_path / "author")
    assert "CODEX_HOME" not in os.environ


def test_other_tests_keep_their_environment():
    assert "CODEX_HOME" in os.environ


def test_commands(project):
    decision = project.decide("Keep cents", "--refuses", "src")
    project.write("src/a.py", "x")

    assert project.commit() == project.git("rev-parse", "HEAD")
    assert project.git("status", "--short") == ""
    assert project.json("show", decision)["title"] == "Keep cents"
    assert "ADR-9" in project.mnema("show", "ADR-9", code=1).err


def test_moments(project):
    project.decide("Keep cents", "--refuses", "src", "--asks", "db")

    assert "Keep cents" in project.ask(SessionOpen()).text
    assert project.ask(BeforeWrite(("src/a.py",))).verdict == "refuse"
    assert project.ask(BeforeCommand("echo x > db/a.sql")).verdict == "ask"
    assert project.ask(BeforeWrite(("db/a.sql",)), can_ask=False).verdict == "refuse"
    assert project.ask(BeforeWrite(("a.py",))).verdict is None
"""
CONFORMANCE = """
import json

from mnema.testing.conformance import Conformance


class TestClaude(Conformance):
    name = "claude"

    def test_the_shop_returns_text(self, host, shop):
        shop.mnema("decision", "record", "Cents", "Why.", "--refuses", "src", "--accept", "Yes.")
        shop.env["GREETING"] = "hello"

        assert "Cents" in shop.mnema("why", "src")
        assert json.loads(shop.hook(self.name, host.example("src/a.py", str(shop.root))))
        assert shop.run("sh", "-c", "echo $GREETING $HOME $CODEX_HOME") == f"hello {shop.home}\\n"
"""


def run_suite(repo, source, *options):
    repo.write("test_mine.py", source)
    options += ("-q", "-W", "error", "--basetemp", repo.root.parent / "inner")
    return repo.run(sys.executable, "-m", "pytest", *options, env={"CODEX_HOME": str(repo / "no")})


def test_the_fixtures_work_in_another_suite(repo):
    done = run_suite(repo, FIXTURES)

    assert done.code == 0, done.out
    assert "4 passed" in done.out


def test_a_conformance_subclass_can_add_tests(repo):
    done = run_suite(repo, CONFORMANCE, "-k", "returns_text")

    assert done.code == 0, done.out
    assert "1 passed" in done.out


def test_importing_needs_no_pytest(repo):
    script = "import sys; sys.modules['pytest'] = None; from mnema.testing import Clone"

    assert repo.run(sys.executable, "-c", script).err == ""
