"""The text that a tool's edits would leave in a file."""

import json

import pytest

from mnema.policy.edits import change_by
from mnema.session.moments import Edit


def edit(old, new, **options):
    return Edit("a", new, old, **options)


@pytest.fixture
def after(tmp_path):
    def change(text, *edits):
        if text is not None:
            (tmp_path / "a").write_bytes(text.encode())
        return change_by(edits, str(tmp_path / "a"))

    return change


EDITS = {
    "whole file": ("a\n", edit(None, "b"), "b"),
    "added to no file": (None, edit("", "b\n"), "b\n"),
    "added after a line end": ("aa\n", edit("", "b\n"), "aa\nb\n"),
    "added after none": ("a\na", edit("", "b\n"), "a\na\nb\n"),
    "added after one letter": ("a", edit("", "b"), "a\nb"),
    "nothing added": ("a", edit("", ""), "a"),
    "once": ("a a", edit("a", "b"), "b a"),
    "everywhere": ("a a", edit("a", "b", everywhere=True), "b b"),
    "a line's start first": ("-a\na\n", edit("a", "b"), "-a\nb\n"),
    "the first line's start": ("a\na", edit("a", "b"), "b\na"),
    "else inside a line": ("1 ab 2", edit("ab", "c"), "1 c 2"),
    "LF for CRLF": ("a\r\nb\r\nc", edit("a\nb", "d\ne"), "d\r\ne\r\nc"),
    "LF among CRLF": ("a\nb\r\n", edit("a\nb", "d\ne"), "d\ne\r\n"),
    "spacing on the first line": ("a  b\nc\n", edit("a b\n", "d\n"), "d\nc\n"),
    "spacing further down": ("1\n2\n3\n a\n b\n4", edit("a\nb", "c"), "1\n2\n3\nc\n4"),
    "spacing on the last line": ("1\na  b", edit("a b", "c"), "1\nc"),
    "past an anchor": ("a\nf:\na\n", edit("a", "b", after=("f:",)), "a\nf:\nb\n"),
    "on the anchor's line": ("a\n\na f:\n", edit("a", "b", after=("f:",)), "a\n\nb f:\n"),
    "a whole line at the anchor": ("1\nf\nf\n", edit("\nf", "+", after=("f",)), "1\nf+\n"),
    "past two anchors": ("g\na\nf\na\ng\na", edit("a", "b", after=("f", "g")), "g\na\nf\na\ng\nb"),
    "an anchor on the first line": ("a\na", edit("a", "b", after=("a",)), "b\na"),
    "an absent anchor": ("a\nf\na", edit("a", "b", after=("f", "g")), "a\nf\nb"),
    "only before the anchor": ("a\nf\n", edit("a", "b", after=("f",)), "b\nf\n"),
    "no place": ("a\n\n", edit("b", "c"), None),
    "spacing alone is no place": ("a\n\nb", edit("  ", "c"), None),
    "part of a line is no loose place": ("a  bc", edit("a b", "d"), None),
}


@pytest.mark.parametrize("case", EDITS)
def test_an_edit_is_placed(after, case):
    text, made, expected = EDITS[case]

    assert after(text, made).new == expected


def test_edits_with_no_place_are_kept_as_fragments(after):
    change = after("a", edit("b", "c"), edit("a", "d"))

    assert (change.old, change.new, change.fragments) == ("a", None, ("b\na", "c\nd"))


def test_a_whole_text_makes_up_for_an_earlier_edit_with_no_place(after):
    assert after("a", edit("b", "c"), edit(None, "d")).new == "d"


CELLS = [{"id": "x", "cell_type": "code", "source": []}, {"cell_type": "raw", "source": []}]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"cell": "x"}, [("code", 2), ("raw", 0)]),
        ({"cell": "cell-1"}, [("code", 0), ("raw", 2)]),
        ({"cell": "x", "cell_type": "markdown"}, [("markdown", 2), ("raw", 0)]),
        ({"cell": ""}, [("code", 0), ("raw", 0), ("code", 2)]),
    ],
)
def test_a_cell_is_found_by_id_or_number_or_added(after, options, expected):
    new = after(json.dumps({"cells": CELLS}), edit(None, "é\nb", **options)).new
    cells = json.loads(new)["cells"]

    assert [(cell["cell_type"], len(cell["source"])) for cell in cells] == expected
    assert ["é\n", "b"] in [cell["source"] for cell in cells]
    assert "é" in new


@pytest.mark.parametrize("text", ["{", "{}", "[]", '{"cells": [1]}', "[" * 5000], ids=len)
def test_a_cell_of_no_notebook_is_a_fragment(after, text):
    assert after(text, edit(None, "b", cell="x")).fragments == ("", "b")
