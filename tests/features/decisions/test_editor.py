"""A decision's texts, through an editor and back."""

from pathlib import Path

import pytest

from mnema.sdk import MnemaError, errors
from mnema_features.decisions.editor import Texts, editing

TEXTS = Texts("Use SQLite", "Keep one file.", "It is simple.", "Postgres.")


def edit(texts):
    with editing(texts) as edited:
        return edited


@pytest.mark.parametrize(
    "rationale",
    [
        "## Alternatives\n\nNone.\n\n# Title\n\n```sh\n# a comment\n```\n<!-- hidden -->",
        "# Rule <!-- mnema: what to do -->\nOne.\n# Rule <!-- mnema1: what to do -->\nTwo.",
        "\n    indented\r\nwith CRLF, a hard break  \nand blank lines\n\n",
        "می\u200cشود \u2028 \x0c 👩\u200d💻",
    ],
)
def test_any_rationale_survives_an_edit_of_the_title(editor, rationale):
    drafts = editor("text.replace('Use SQLite', 'Use\\nDuckDB')")
    given = TEXTS._replace(rationale=rationale)

    assert edit(given) == given._replace(title="Use DuckDB")
    assert list(drafts.iterdir()) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_crlf_and_a_byte_order_mark_are_taken(editor, encoding):
    editor("text.replace('Postgres.', '').replace('.\\n', '.\\n\\n').replace('\\n', '\\r\\n')")
    assert edit(TEXTS) == TEXTS._replace(alternatives="")

    editor("text.replace('It is', '    It\\r\\nis')", encoding)
    assert edit(TEXTS) == TEXTS._replace(rationale="    It\nis simple.")


@pytest.mark.parametrize(
    ("saved", "given", "said"),
    [
        (None, TEXTS, "not saved"),
        ("''", TEXTS, "left empty"),
        ("' \\n'", TEXTS, "left empty"),
        ("text", Texts(), "left empty"),
    ],
)
def test_an_unsaved_or_empty_file_stops_and_leaves_no_draft(editor, saved, given, said):
    drafts = editor(saved)

    with pytest.raises(MnemaError, match=said):
        edit(given)
    assert list(drafts.iterdir()) == []


@pytest.mark.parametrize(
    ("saved", "code", "said"),
    [
        ("text.replace('# Rule', 'Mine')", 0, "`# Rule .* must be there once"),
        ("'Mine' + text", 0, "above the first heading"),
        ("text + 'Mine'", 1, "the editor failed"),
    ],
)
def test_a_file_that_cannot_be_used_is_kept(editor, saved, code, said):
    editor(saved, code=code)

    with pytest.raises(MnemaError, match=said) as raised:
        edit(TEXTS)
    assert "Mine" in Path(str(raised.value).split("kept in ")[1]).read_text()


def test_a_refused_write_keeps_its_kind_of_error_and_names_the_draft(editor):
    editor("text.replace('simple', 'an hour of typing')")

    with pytest.raises(errors.LimitError, match=r"^too long\n") as raised, editing(TEXTS):
        raise errors.LimitError("too long")
    assert "an hour of typing" in Path(str(raised.value).split("kept in ")[1]).read_text()
