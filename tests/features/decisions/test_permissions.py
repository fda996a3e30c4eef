"""An agent may propose a guard, but never set or loosen one."""

import pytest

REFUSES = ("--rel", "refuses-a-write")
BOT = ("--which", "bot")


@pytest.mark.parametrize(("flags", "env"), [(BOT, {}), ((), {"CLAUDECODE": "1"})])
def test_agent_neither_sets_nor_loosens_a_guard(guarded, flags, env):
    guarded.json("decision", "record", "Freeze lib", "Old.", "--refuses", "lib", *flags, env=env)
    guarded.commit()
    for command in (
        ("decision", "move", "accept", "ADR-4", "--note", "Yes."),
        ("decision", "record", "Ask me", "Why.", "--asks", "lib", "--accept", "Yes."),
        ("decision", "record", "Freeze lib", "Old.", "--accept", "Yes."),
        ("decision", "supersede", "ADR-1", "ADR-3", "--reason", "Old."),
        ("decision", "supersede", "ADR-2", "ADR-3", "--reason", "Old.", "--carry"),
        ("link", "ADR-3", "lib", *REFUSES),
        ("link", "ADR-3", "lib", *REFUSES, "--scope", "private"),
        ("unlink", "ADR-1", "src/billing", *REFUSES, "--reason", "Old."),
        ("switch", "off", "edit-refuses-a-write"),
        ("switch", "off", "edit-asks-a-person", "--scope", "global"),
        ("switch", "off", "private-rules", "--scope", "private"),
        ("host", "remove", "claude"),
    ):
        assert "person's act" in guarded.mnema(*command, *flags, env=env, code=1).err, command
    assert guarded.git("status", "--porcelain") == ""
    assert guarded.verdict("lib") == "none"

    guarded.mnema("decision", "move", "accept", "ADR-4", "--note", "Yes.")
    assert guarded.verdict("lib") == "refuse"


def test_agent_cannot_move_a_global_guard_from_outside_its_project(project):
    outside = {"cwd": "..", "code": 1}
    held = project.decide("Mine", "--scope", "global")
    proposed = project.decide("The agent's", "--scope", "global", *BOT, accept=False)
    project.mnema("link", held, "src", *REFUSES)
    project.mnema("link", proposed, "lib", *REFUSES, *BOT)

    project.mnema("decision", "move", "accept", proposed, "--note", "Yes.", *BOT, **outside)
    project.mnema("decision", "supersede", held, proposed, "--reason", "Old.", *BOT, **outside)

    assert (project.verdict("src"), project.verdict("lib")) == ("refuse", "none")


def test_agents_acceptance_is_marked_and_obeys_the_switch(project):
    project.decide("One", "--governs", "docs", *BOT)
    assert "accepted by agent bot" in project.mnema("brief").out
    project.decide("Two", *BOT, accept=False)
    project.mnema("switch", "off", "agent-accepts")
    for command in (
        ("decision", "move", "accept", "ADR-2", "--note", "Yes."),
        ("decision", "supersede", "ADR-1", "ADR-2", "--reason", "Old."),
        ("switch", "on", "agent-accepts"),
    ):
        assert "agent-accepts" in project.mnema(*command, *BOT, code=1).err


def test_a_refused_acceptance_names_no_decision_that_was_never_recorded(project):
    args = "decision", "record", "Freeze", "Why", "--refuses", "docs", "--which", "bot"

    said = project.mnema(*args, "--accept", "Yes", code=1).err
    assert "nothing was recorded" in said
    assert "ADR-" not in said
    project.mnema(*args)
    assert "accept ADR-1" in project.mnema(*args, "--accept", "Yes", code=1).err
