"""A plugin's relations and switches work wherever the built-in ones do."""

import pytest

PLUGIN = """\
from mnema.plugin import Relation, Switch, hookimpl

@hookimpl
def mnema_register_relations(register):
    code = {"match": "banned:match", "parse": "banned:parse"}
    register(Relation("refuses-a-word", "refuses the word {}", "text", **code))

@hookimpl
def mnema_register_switches(register):
    register(Switch("word-count", "a count of the words", default=False, agent_may=("off",)))

def match(target, change):
    return False

def parse(project, typed, cwd):
    return typed.lower().split()
"""
WORD = ("--rel", "refuses-a-word")


@pytest.fixture
def with_plugin(project, tmp_path):
    """Runs a command in a process that has the plugin installed."""
    info = tmp_path / "site" / "banned-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: banned\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[mnema]\nbanned = banned\n")
    (info.parent / "banned.py").write_text(PLUGIN)
    return lambda *args: project.run("mnema", *args, env={"PYTHONPATH": str(info.parent)})


def test_a_relation_is_linked_shown_carried_and_unlinked(project, with_plugin):
    project.decide("Old")
    project.decide("New")
    assert "gives refuses-a-word no target" in with_plugin("link", "ADR-1", " ", *WORD).err
    assert "refuses the word todo" in with_plugin("link", "ADR-1", "TODO", *WORD).out

    carried = with_plugin("decision", "supersede", "ADR-1", "ADR-2", "--reason", "No.", "--carry")

    assert "ADR-2 refuses the word todo." in carried.out
    assert "not enforced" not in carried.out
    assert "refuses the word todo (not in force)" in with_plugin("show", "ADR-1").out
    assert "Retracted" in with_plugin("unlink", "ADR-2", "TODO", *WORD, "--reason", "No.").out
    assert project.json("show", "ADR-2")["links"] == []


def test_a_guard_whose_plugin_is_missing_is_a_persons_and_is_carried(project):
    project.decide("Old")
    project.decide("New")
    assert "no installed plugin knows it" in project.mnema("link", "ADR-1", "todo", *WORD).out
    supersede = "decision", "supersede", "ADR-1", "ADR-2", "--reason", "No.", "--carry"
    for command in (
        ("link", "ADR-2", "todo", *WORD),
        ("unlink", "ADR-1", "todo", *WORD, "--reason", "No."),
        supersede,
    ):
        assert "person's act" in project.mnema(*command, "--which", "bot", code=1).err

    assert "no installed plugin knows it" in project.mnema(*supersede).out

    assert [link["rel"] for link in project.json("show", "ADR-2")["links"]] == ["refuses-a-word"]
    assert "(not in force)" in project.mnema("show", "ADR-1").out


def test_a_switch_is_listed_and_set(with_plugin):
    def is_on():
        channels = with_plugin("switch", "--json").json["channels"]
        return next(row["on"] for row in channels if row["channel"] == "word-count")

    assert not is_on()
    assert "person's act" in with_plugin("switch", "on", "word-count", "--which", "bot").err
    assert with_plugin("switch", "on", "word-count").code == 0
    assert is_on()
