"""The tools for notes, corrections and skills, and a plugin's tool that cannot be loaded."""

import plugin_site
from mcp_client import serving

BROKEN = """
@hookimpl
def mnema_register_tools(register):
    register(Tool("absent_module:odd"))
"""


def test_an_observation_is_recorded_and_retracted(guarded):
    with serving(guarded) as client:
        observed = {"about": "ADR-1", "topic": "Rounding", "text": "Halves go to the even cent."}
        note = client.json("record_observation", **observed, recall=["rounding"])["id"]
        shown = guarded.json("show", note)
        assert (shown["scope"], shown["which"]) == ("private", "claude")
        assert shown["body"] == observed["text"]
        assert shown["state"] != "retracted"

        client.json("retract_note", id=note, reason="They go up.")
        assert guarded.json("show", note)["state"] == "retracted"

        client.text("retract_note", refused=True, id="ADR-1", reason="Not a note.")
    assert guarded.verdict("src/billing/a.py") == "refuse"


def test_a_correction_is_recorded(project):
    mistake = {"tried": "Ran pip", "wrong_because": "It skips the lock file", "fix": "Run uv sync"}
    with serving(project) as client:
        correction = client.json("record_correction", **mistake, tags=["packaging"])["id"]

    shown = project.mnema("show", correction).out
    for words in mistake.values():
        assert words in shown
    assert project.json("show", correction)["which"] == "claude"


def test_a_skill_is_listed_while_it_is_adopted(project):
    with serving(project) as client:
        skill = client.json("create_skill", name="Release", body="Tag, then publish.")["id"]
        client.json("skill_transition", id=skill, action="review", note="Read.")
        assert project.json("show", skill)["state"] == "reviewed"
        assert "Release" not in client.text("skills")

        client.json("skill_transition", id=skill, action="adopt", note="Useful.")
        assert "Release" in client.text("skills")
        assert "Tag, then publish." in client.text("skills", id=skill)

        client.json("skill_transition", id=skill, action="deprecate", reason="Automated.")
        assert "Release" not in client.text("skills")


def test_a_tool_that_fails_to_import_is_skipped(guarded, tmp_path, monkeypatch, capfd):
    for name, value in plugin_site.install(tmp_path / "site", odd=BROKEN).items():
        monkeypatch.setenv(name, value)

    with serving(guarded) as client:
        assert "odd" not in [tool["name"] for tool in client.ask("tools/list")["tools"]]
        assert "ADR-1" in client.text("bootstrap")

    assert "mnema skipped the tool odd" in capfd.readouterr().err
