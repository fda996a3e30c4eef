"""Help, suggestions, the two spellings of why, and words that look like subcommands."""

import pytest

from mnema import grammar
from mnema.sdk import installed_plugins
from mnema_features.terminal.cli import EVERYDAY
from released import interface


def test_help_leads_with_the_everyday_commands_and_names_all(repo):
    said, commands = repo.mnema("--help").out, interface.commands()
    first = said.split("\n\n")[2].splitlines()

    assert [line.split("  ")[1] for line in first[1:]] == [*EVERYDAY]
    assert {f"mnema {name}" for name in EVERYDAY} <= commands.keys()
    assert {word for name in commands for word in name.split()[1:2]} <= {
        *said.replace(",", "").split()
    }
    assert "Withdraw a note of your own." in repo.mnema("help", "--all").out
    assert repo.mnema("help", "task", "move").out == repo.mnema("task", "move", "-h").out


def test_help_works_without_the_plugin(repo):
    without = {"MNEMA_DISABLE_PLUGINS": "terminal"}

    assert "Withdraw a note of your own." in repo.mnema("--help", env=without).out


def test_a_mistyped_command_is_answered_with_the_one_meant(repo):
    for typed, meant in {
        "accept": "mnema decision accept",
        "amend": "mnema decision amend",
        "supercede": "mnema decision supersede",
        "decisions": "decision",
        "list": "mnema decision list",
        "decision acept": "accept",
        "decision ls": "list",
        "decision search": "mnema search",
        "notes list": "mnema notes",
        "help serach": "search",
    }.items():
        assert f"Did you mean {meant!r}" in repo.mnema(*typed.split(), code=1).err, typed
    assert "Did you mean" not in repo.mnema("xyzzy", code=1).err


def test_note_and_reason_go_together_on_every_command():
    spelt = [flags.keys() & {"--note", "--reason"} for flags in interface.commands().values()]

    assert {len(flags) for flags in spelt} == {0, 2}


@pytest.mark.parametrize("flag", ["--note", "--reason"])
def test_the_gate_reads_either_spelling(flag):
    parsed = grammar.parse(installed_plugins(), ["decision", "supersede", flag, "Why", "a", "b"])

    assert parsed.params == {"reason": "Why", "old": "a", "new": "b"}


def test_either_spelling_is_stored_as_the_move_needs(project):
    task = project.json("task", "create", "Ship")["id"]
    skill = project.json("skill", "create", "Release", "--body", "Tag it.")["id"]
    project.mnema("task", "guard", "cancel", task, "--note", "Late")
    project.mnema("task", "move", "cancel", task, "--note", "Late")
    project.mnema("skill", "move", "reject", skill, "--reason", "Thin")

    moves = [project.json("show", id)["history"][-1]["payload"] for id in (task, skill)]
    assert [move["fields"] for move in moves] == [{"reason": "Late"}, {"note": "Thin"}]


def test_a_word_meant_as_a_subcommand_is_recorded_only_after_two_dashes(project):
    before = project.json("status")["events"]
    for typed, meant in {
        "memory list": "notes",
        "memory --scope public ls": "notes",
        "memory show 1234": "show ID",
        "memory search dns": "search WORDS",
        "memory help": "memory --help",
        "memory add words": 'memory "TEXT"',
        "task create list": "task list",
        "decision record show ADR-1": "show ID",
        "key name show": "key list",
    }.items():
        assert f"`mnema {meant}`" in project.mnema(*typed.split(), code=1).err, typed
    assert project.json("status")["events"] == before

    project.mnema("memory", "--tag", "list", "--", "list")
    project.mnema("memory", "list the ports first", "--tag", "help")
    notes = project.json("notes")["notes"]
    assert {note["text"] for note in notes} == {"list", "list the ports first"}
