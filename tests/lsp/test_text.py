"""Recorded text stays text, and the editor's text is counted as the protocol says."""

import re

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from lsprotocol import types
from markdown_it import MarkdownIt

from mnema.sdk import regex
from mnema_lsp import acts, markdown
from mnema_lsp.documents import CODECS, Document, split

VIEWER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *("![i](http://x.test/i.png)", "[a](command:x)", "<img src=x>", "<http://x.test>", "[r]"),
    *("[r]: http://x.test", "<!--", "&lt;", "&#10;", "&#96;", "$(alert)", "http://x.test/", "word"),
    *("`", "``", "```", "~~~", "\\", "|", "|-|", "*", "_", "#", "# ", "> ", "- ", "1. ", "==="),
    *("\n", "\n\n", " ", "    ", "\r", "\u202e", "[", "]", "(", ")", "<", ">", "!"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
typed = st.text("a😀é\u0301\n\r\f\u2028 ", max_size=12)


@given(hostile)
@example("http://x.test/`<img src=x>`")
@example("`a``<img src=x>`")
@example("http://x.test/`` a`<img src=x> ``")
@example("`a`http://x.test/<img>")
@example("[`<img>`](http://x.test/)`<b>`")
def test_no_recorded_text_becomes_html_a_link_an_image_or_a_heading_of_ours(recorded):
    for written in (markdown.line(recorded), markdown.prose(recorded)):
        assert not re.search(r"<(?:a|img|b|h1|h2|!--)\b|\u202e", VIEWER.render(written)), written


@pytest.mark.parametrize(
    "recorded",
    [
        "[a]: http://x.test 'hidden'",
        "[a](http://x.test 'hidden')",
        "| a |\n|---|\n| b | hidden |",
        "```py hidden\nx\n```",
        "<!-- hidden -->",
        "> " * 40 + "hidden",
    ],
)
def test_no_word_is_hidden_from_the_person_who_accepts_it(recorded):
    assert "hidden" in re.sub("<[^>]*>", "", VIEWER.render(markdown.prose(recorded)))


def test_a_rationale_keeps_its_shape():
    recorded = (
        "# Context\n\nUse **one** `snake_case` name, as [the guide](https://x.test/g) says.\n\n"
        "1. First\n   - inner\n\n| a | b |\n|---|---|\n| `x\\|y` | 2 |\n\n```py\nx = 1\n```"
    )

    assert markdown.prose(recorded) == (
        "### Context\n\nUse **one** `snake_case` name, as the guide (`https://x.test/g`) says.\n\n"
        "1. First\n\n   - inner\n\n| a | b |\n|---|---|\n| x\\|y | 2 |\n\n```text\nx = 1\n```"
    )


@given(typed, typed, typed, typed, st.sampled_from(sorted(CODECS)))
def test_an_edit_lands_where_the_editor_made_it(before, gone, after, new, encoding):
    def end_of(text):
        *lines, last = re.split("\r\n|\r|\n", text)
        codec, unit = CODECS[encoding]
        return types.Position(len(lines), len(last.encode(codec)) // unit)

    cuts = (before, gone + after), (before + gone, after)
    # No position lies inside a CRLF.
    assume(not any(end.endswith("\r") and rest.startswith("\n") for end, rest in cuts))
    where = types.Range(end_of(before), end_of(before + gone))
    document = Document("untitled:1", split(before + gone + after), 1, encoding)

    assert document.within(where) == gone
    changed = document.changed([types.TextDocumentContentChangePartial(where, new)], 2)
    assert changed.lines == split(before + new + after)
    assert document.text == before + gone + after


@given(st.text("ab_é😀.\\^$*+?()[]{}|-/ \n\t\u00a0", min_size=1, max_size=12).filter(str.strip))
def test_the_pattern_for_a_selection_matches_it(selected):
    assert regex.search(acts.pattern_for(selected), f"({selected})")


@pytest.mark.parametrize(
    ("selected", "text", "matches"),
    [
        (" as any ", "a  as\n any;", True),
        ("as any", "has any", False),
        ("as any", "as anything", False),
        ("as any", "asany", False),
        ("f(a, b)", "f(a,b)", True),
    ],
)
def test_the_pattern_for_a_selection_takes_whole_words_and_any_spacing(selected, text, matches):
    assert regex.search(acts.pattern_for(selected), text) is matches
