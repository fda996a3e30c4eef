"""The shipped skills are valid, and an agent may do all that they tell it to."""

import re
import shlex
from pathlib import Path

import pytest
import yaml

from mcp_client import serving
from mnema.plugin import BeforeCommand, BeforeWrite
from mnema_features.hosts.agent_skills import SHIPPED

SKILLS = {path.parent.name: path.read_text("utf-8") for path in Path(SHIPPED).glob("*/SKILL.md")}
AGENT = {"CLAUDECODE": "1"}
# What the skills leave to a person, or only speak of.
NOT_THE_AGENTS = {"mnema adopt", "mnema review", "mnema check trust"}
CALLS = {
    "bootstrap": {},
    "governing_rules": {"path": "src"},
    "record_decision": {"title": "Use SQLite", "rationale": "One file."},
    "record_correction": {"tried": "pip", "wrong_because": "We use uv", "fix": "uv add"},
    "capture_memory": {"content": "The tests share a database."},
}


def commands(text):
    """Those in a skill's blocks of shell, and those that its prose has the agent run."""
    found = re.findall(r"^(mnema .*)$|`(mnema [^`]+)`", text, re.MULTILINE)
    return [line or span for line, span in found if span not in NOT_THE_AGENTS]


def follow(clone, name):
    for command in commands(SKILLS[name]):
        assert clone.ask(BeforeCommand(command)).verdict is None, command
        said = clone.mnema(*shlex.split(command)[1:], env=AGENT)
    return said.out


@pytest.fixture
def shop(project):
    """ADR-1 is a proposed rule from AGENTS.md, and ADR-2 an accepted one."""
    project.write("AGENTS.md", "## Rules\n\n- Use httpx, never requests.\n- Never print.\n")
    project.write("src/app.py", "import requests\nprint(1)\n")
    project.commit()
    project.mnema("decision", "import", "AGENTS.md")
    project.mnema("decision", "accept", "ADR-2", "--note", "Agreed.")
    return project


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_meets_the_specification(name):
    before, front, body = SKILLS[name].split("---\n", 2)
    fields = yaml.safe_load(front)

    assert (before, list(fields), fields["name"]) == ("", ["name", "description"], name)
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)
    assert len(name) <= 64
    assert 0 < len(fields["description"]) <= 1024
    assert len(body) < 4500


def test_enforcing_proposes_guards_that_bind_only_once_accepted(shop):
    def verdict():
        return shop.ask(BeforeWrite(("src/new.py",), "import requests\n")).verdict

    assert "src/app.py:1: ADR-1" in follow(shop, "mnema-enforce-rules")
    assert verdict() is None
    waiting = shop.mnema("review", "--json").out
    assert "ADR-1" in waiting
    assert "ADR-3" in waiting

    shop.mnema("decision", "accept", "ADR-1", "--note", "Agreed.")
    assert verdict() == "refuse"


def test_recording_leaves_a_proposal_and_notes_that_come_back(shop):
    follow(shop, "mnema-what-to-record")

    assert "integer cents" in shop.mnema("decision", "list", "--state", "proposed").out
    assert "-p 1" in shop.mnema("recall", "the tests pass alone and fail together").out


def test_looking_into_silence_ends_with_a_cue(shop):
    follow(shop, "mnema-seems-silent")

    assert "a cent off" in shop.mnema("show", "ADR-1").out


def test_an_agent_may_call_each_tool_that_is_named(shop):
    named = set(re.findall(r"`([a-z]+(?:_[a-z]+)+|bootstrap)`", "".join(SKILLS.values())))

    assert named == set(CALLS)
    with serving(shop) as client:
        assert all(client.text(tool, **arguments) for tool, arguments in CALLS.items())
