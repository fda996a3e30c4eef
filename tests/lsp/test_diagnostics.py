import json
from pathlib import Path

import pytest
from pygls.uris import to_fs_path

from lsp.editor import marks
from workshop import Clone

APP = "src/app.py"
OLD = ("ADR-1", "Hint", (2, 0), (2, 6))


def test_a_new_violation_is_an_error_as_it_is_typed_and_an_old_one_a_hint(editor):
    assert marks(editor.open(APP)) == [OLD]
    assert marks(editor.edit(APP, (3, 0), "x = print")) == [OLD]

    new, old = editor.edit(APP, (3, 9), "(")

    assert marks([new, old]) == [("ADR-1", "Error", (3, 4), (3, 10)), OLD]
    assert new.message == "Log, never print. Instead use `log.info`."
    assert "stops nobody" in old.message
    page = Path(to_fs_path(new.code_description.href))
    assert page.read_text().startswith("# ADR-1 Log, never print\n")
    assert marks(editor.edit(APP, (3, 4), "", (3, 10))) == [OLD]


@pytest.mark.parametrize(
    "text",
    ["print('old')\n", "  print( 'old' )\n", "print(1)\n", "print('old')\nprint('old')\n", ""],
)
def test_an_error_is_shown_where_the_hook_refuses(shop, editor, text):
    given = {"file_path": str(shop / APP), "content": text}

    shown = [severity for _, severity, *_ in marks(editor.open(APP, text))]

    assert ("Error" in shown) == (shop.before_write(APP, tool_input=given).decision == "deny")


def test_a_violation_stays_new_when_it_is_saved_and_is_old_once_committed(shop, editor):
    shop.write(APP, "import os\n\nprint('old')\nprint('new')\n")
    assert marks(editor.open(APP)) == [("ADR-1", "Error", (3, 0), (3, 6)), OLD]

    shop.commit()

    editor.until(lambda: marks(editor.shown(APP)) == [OLD, ("ADR-1", "Hint", (3, 0), (3, 6))])


def test_of_two_equal_lines_the_one_that_was_typed_is_the_new_one(editor):
    editor.open(APP)

    assert marks(editor.edit(APP, (0, 0), "print('old')\n")) == [
        ("ADR-1", "Error", (0, 0), (0, 6)),
        ("ADR-1", "Hint", (3, 0), (3, 6)),
    ]


def test_a_renamed_file_keeps_its_old_violations_and_a_new_file_has_none(shop, editor):
    (shop / APP).rename(shop / "src/main é #1.py")

    assert marks(editor.open("src/main é #1.py")) == [OLD]
    assert marks(editor.open("src/unsaved.py", "print(2)")) == [("ADR-1", "Error", (0, 0), (0, 6))]


def test_a_link_and_a_submodules_file_go_by_the_commit_that_holds_their_text(shop, sandbox, editor):
    (library := Clone.create(shop.root.parent / "library", sandbox)).write("a.py", "print(1)\n")
    library.commit()
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "src/lib")
    (shop / "link.py").symlink_to(APP)
    shop.commit()

    assert marks(editor.open("link.py")) == [OLD]
    assert marks(editor.open("src/lib/a.py")) == [("ADR-1", "Hint", (0, 0), (0, 6))]
    shop.mnema("init", "-y", cwd="src/lib")
    shop.mnema("decision", "record", "The library's own", "Why.", cwd="src/lib")
    editor.open(message := ".git/modules/src/lib/COMMIT_EDITMSG", "ADR-1")
    assert "The library's own" in editor.hover(message, 0, 1)


def test_during_a_merge_what_either_side_committed_is_old(shop, editor):
    shop.git("switch", "-qc", "theirs")
    shop.write(APP, "import os\n\nprint('old')\nprint('theirs')\n")
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", "--no-ff", "--no-commit", "theirs")
    editor.open(APP)

    found = marks(editor.edit(APP, (4, 0), "print('mine')"))

    assert [(one[1], one[2][0]) for one in found] == [("Error", 4), ("Hint", 2), ("Hint", 3)]


def test_what_git_ignores_is_judged_from_when_it_was_opened(shop, editor):
    shop.write(".gitignore", "vendor\n")
    shop.write(vendored := "src/vendor/lib.py", "print(1)\n")

    assert [one[1] for one in marks(editor.open(vendored))] == ["Hint"]
    shop.write(vendored, "print(1)\nprint(2)")
    shop.commit()
    assert [one[1] for one in marks(editor.edit(vendored, (1, 0), "print(2)"))] == ["Error", "Hint"]


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_positions_count_the_units_that_the_editor_chose(shop, start, encoding, width):
    editor = start(shop.root, encoding=encoding)
    editor.open("src/new.py", "😀é print;\n")

    found = editor.edit("src/new.py", (0, width + 6), "(")

    assert marks(found) == [("ADR-1", "Error", (0, width + 1), (0, width + 7))]


@pytest.mark.parametrize(
    ("before", "start_of_match"),
    [
        ("\ufeffx ", (0, 3)),
        ("a\r\nb\r\n ", (2, 1)),
        ("a\rb\r ", (2, 1)),
        ("\f\n'\u2028\x85\x1c'; ", (1, 7)),
        ("'cafe\u0301 e\u0301'; ", (0, 12)),
        ("'👩‍👩‍👧'; ", (0, 12)),
        ("x" * 5000 + "😀 ", (0, 5003)),
    ],
    ids=["bom", "crlf", "cr", "not-line-breaks", "nfd", "joined-emoji", "long-line"],
)
def test_a_range_is_right_in_a_file_as_people_save_it(editor, before, start_of_match):
    line, character = start_of_match
    editor.open("src/new.py", f"{before}print1)\n")

    found = editor.edit("src/new.py", (line, character + 5), "(")

    assert marks(found) == [("ADR-1", "Error", start_of_match, (line, character + 6))]


def test_a_pattern_of_code_is_marked_whole_and_one_that_asks_is_a_warning(shop, editor):
    rule = "--rel=asks-about-content", "--syntax=python", "--example=eval(x)"
    shop.mnema("link", "ADR-2", "eval($$$)", *rule)

    found = editor.open("tool.py", "# eval(a)\nx = '😀' + eval(\n  '😀')\n")

    assert marks(found) == [("ADR-2", "Warning", (1, 11), (2, 7))]


def test_a_notebook_is_marked_at_the_line_of_its_json(editor):
    text = json.dumps({"cells": [{"cell_type": "code", "source": ["print(1)"]}]}, indent=1)

    assert marks(editor.open("src/a.ipynb", text)) == [("ADR-1", "Error", (5, 0), (5, 14))]


def test_a_missing_requirement_is_marked_on_the_first_line(shop, editor):
    shop.mnema("link", "ADR-2", "SPDX", "--rel=requires-content", "--in=lib")

    [found] = editor.open("lib/new.py", "import os\n")

    assert marks([found]) == [("ADR-2", "Error", (0, 0), (0, 9))]
    assert "lacks `SPDX`" in found.message


def test_a_guarded_file_has_one_notice_however_many_guard_it(shop, editor):
    shop.decide("The schema is frozen", "--refuses", "db")
    shop.decide("Tables are not dropped", "--refuses", "db/*.sql")

    [notice] = editor.open("db/one.sql")

    assert marks([notice]) == [("ADR-4", "Information", (0, 0), (0, 0))]
    assert notice.message == (
        "Agents may not write this file. Tables are not dropped. Also guarded by ADR-3."
    )


def test_a_generated_file_names_its_command(shop, editor):
    shop.mnema("link", "ADR-2", "api.ts", "--rel=refuses-a-write", "--generated-by=make api")

    [notice] = editor.open("api.ts", "export {}\n")

    assert marks([notice])[0][:2] == ("ADR-2", "Warning")
    assert notice.message.startswith("This file is generated by `make api`")


def test_a_guard_on_new_files_leaves_a_committed_one_alone(shop, editor):
    shop.mnema("link", "ADR-1", "*.md", "--rel=refuses-a-write", "--new-files")
    shop.write("NOTES.md", "Notes.\n")

    assert editor.open("README.md") == []
    assert editor.open("NOTES.md")[0].message.startswith("Agents may not create a file here.")


def test_a_proposal_and_a_guard_that_is_switched_off_mark_nothing(shop, editor):
    shop.decide("The README is frozen", "--refuses", "README.md", accept=False)
    assert editor.open("README.md") == []
    assert editor.open("db/one.sql") != []

    shop.mnema("switch", "off", "edit-asks-a-person", "--reason", "A trial.")

    editor.until(lambda: editor.shown("db/one.sql") == [])


def test_a_broken_record_is_named_in_place_of_its_rules(shop, editor):
    segment = shop.segments()[0]
    segment.write_bytes(segment.read_bytes().replace(b"never print", b"often print"))

    [notice] = editor.open(APP)

    assert "does not verify" in notice.message
    assert (editor.lenses(APP), editor.actions(APP)) == ({}, {})
    assert editor.hover(APP, 0, 0) is None


def test_a_file_past_the_limit_says_so_and_many_violations_are_cut(editor):
    [notice] = editor.open("src/large.py", "print(1)\n" + "x" * (4 << 20))
    many = editor.open("src/many.py", "print(1)\n" * 2000)

    assert "over 4 MiB" in notice.message
    assert len(many) == 500


def test_fast_typing_ends_on_the_last_text_and_closing_takes_the_marks_back(editor):
    editor.open(APP)
    for column, letter in enumerate("print(1); " * 30):
        editor.edit(APP, (3, column), letter, wait=False)

    assert len(editor.diagnostics(APP)) == 31
    editor.shut(APP)
    editor.until(lambda: editor.shown(APP) == [])
