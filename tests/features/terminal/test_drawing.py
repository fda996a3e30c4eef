"""What a terminal shows, and that a pipe gets none of it."""

import re
import sys

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from mnema.sdk import cli, short, text
from mnema_features.terminal.drawing import draw
from terminals import at_terminal, script

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
WHY = "# Context\n\nFloats **drift**.\n\n- See [the post](https://example.com/a)"


def test_a_terminal_gets_headers_colour_and_markdown_and_a_pipe_does_not(project):
    id = project.json("decision", "record", "Use [red]cents :smile:", WHY, "--accept", "Yes.")["id"]
    row = f"ADR-1  {short(id)}  accepted  Use [red]cents :smile:\n"

    listed, shown = at_terminal(project, "decision", "list"), at_terminal(project, "show", id)

    assert "\x1b[32maccepted" in listed
    assert click.unstyle(listed).split() == ["DECISION", "ID", "STATE", "TITLE", *row.split()]
    assert "\x1b[1mdrift\x1b[0m" in shown
    assert "  │  • See the post (https://example.com/a)\n" in click.unstyle(shown)
    assert project.mnema("decision", "list", env={"FORCE_COLOR": "1"}).out == row
    assert "    Floats **drift**.\n" in project.mnema("show", id).out
    assert at_terminal(project, "show", id, env={"NO_COLOR": "1"}) == click.unstyle(shown)
    for plain in ({"TERM": "dumb"}, {"CLAUDECODE": "1"}):
        assert at_terminal(project, "decision", "list", env=plain) == row
    assert at_terminal(project, "show", id, "--json") == project.mnema("show", id, "--json").out


def test_only_what_does_not_fit_is_paged(project, tmp_path):
    project.decide("Use cents")
    paged = tmp_path / "paged"
    pager = script(tmp_path, f"open({str(paged)!r}, 'wb').write(sys.stdin.buffer.read())")

    whole = at_terminal(project, "show", "ADR-1", env={"PAGER": pager})
    assert not paged.exists()
    assert at_terminal(project, "show", "ADR-1", size=(80, 5), env={"PAGER": pager}) == ""
    assert paged.read_text(encoding="utf-8") == whole
    for unfit in ("", "no-such-pager", "'unclosed"):
        assert at_terminal(project, "show", "ADR-1", size=(80, 5), env={"PAGER": unfit}) == whole


def test_rich_is_not_loaded_for_a_pipe(project):
    run = "import sys; from mnema.cli import run; run(['status']); sys.exit('rich' in sys.modules)"

    assert "Decisions" in project.run(sys.executable, "-c", run, code=0).out


@pytest.mark.parametrize(
    "source",
    [
        "<!-- secret -->",
        "a <b title='secret'>b</b>",
        "[//]: # (secret)",
        "[a](b 'secret')",
        "![a](secret/b.png)",
        "[a](https://secret.example)",
        "```sh secret\nls\n```",
        "| a |\n|---|\n| b | secret |",
        ">" * 40 + " secret",
        "&#27;[2J &#8238; [secret](&#8238;) \x1b]8;;x\x07",
    ],
)
def test_markdown_hides_nothing_and_makes_no_escape(source):
    shown = COLOUR.sub("", draw(cli.block(source, markdown=True), 80, colour=True))

    assert "secret" in shown
    assert text.visible(shown) == shown


@pytest.mark.parametrize("source", ["src/**/*.py and lib/**/*.py", "Keep __init__.py empty"])
def test_a_path_is_not_taken_for_emphasis(source):
    assert draw(cli.block(source, markdown=True), 80, colour=False) == f"  │ {source}\n"


PIECES = ["\n", "\n\n", " ", "# ", "> ", "- ", "1. ", "```", "`", "|", "---", "**", "[", "](", ")"]
PIECES += ["\x1b[31m", "\r", "\t", "[/]", "&#10;", "理由", "History", "w" * 50, "<kbd>", "\\"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.integers(40, 120))
def test_recorded_text_fits_and_never_begins_a_line(words, width):
    rows = cli.table([("ADR-1", words, words)], headers=("Decision", "State", "Title"))
    heading = cli.Heading(text.line(f"ADR-1 {words}"))
    quoted = cli.block(words) + cli.block(words, markdown=True)
    drawn = [draw(lines, width, colour=True) for lines in (quoted, rows, [heading])]
    block, table, headed = (COLOUR.sub("", one).splitlines() for one in drawn)

    assert all(line.startswith("  │") for line in block)
    assert all(line.startswith("  ") for line in headed[1:])
    assert [line[0] for line in table if line[:1].strip()] == ["D", "A"]
    for line in block + table + headed:
        assert cell_len(line) <= width
        assert text.visible(line) == line


def test_a_command_to_copy_stays_on_one_line():
    command = f"git restore {'folder/' * 12} --source HEAD"
    lines = [cli.Heading("record"), f"  {'Some words. ' * 5}To mend it: {command}"]

    assert f"    {command}" in draw(lines, 60, colour=False).splitlines()
