"""Lenses, hovers, citations and pages."""

from urllib.parse import quote

import pytest
from lsprotocol import types

from lsp.editor import marks, span

APP = "src/app.py"


@pytest.fixture
def superseded(shop):
    """ADR-3 gave way to ADR-4, and that to ADR-5."""
    for title in ("Use REST", "Use GraphQL", "Use gRPC"):
        shop.decide(title)
    for old, new in (("ADR-3", "ADR-4"), ("ADR-4", "ADR-5")):
        shop.mnema("decision", "supersede", old, new, "--reason", "We moved on.")
    return shop


def test_a_governed_file_has_a_lens_that_opens_the_decision(editor):
    editor.open("db/one.sql")
    editor.open("README.md")

    [(title, command)] = editor.lenses("db/one.sql").items()
    editor.execute(command)

    assert title == "ADR-2 Migrations are reviewed (asks before a write)"
    assert "- It asks a person before writes to db\n" in editor.last_opened.read_text()
    assert editor.lenses("README.md") == {}


def test_many_decisions_share_a_lens_that_lists_them(shop, editor):
    for number in range(4):
        shop.decide(f"Rule {number}", "--governs", "src")
    editor.open(APP)

    lenses = editor.lenses(APP)
    editor.execute(lenses["2 more"])

    assert len(lenses) == 4
    listed = editor.last_opened.read_text()
    assert (listed.count("\n- ADR-"), "ADR-2" in listed) == (5, False)


def test_a_hover_has_the_rule_its_reason_and_what_was_turned_down(editor):
    editor.open(APP)

    card = editor.hover(APP, 2, 3)

    assert card == (
        "**ADR-1 Log, never print** · accepted by a person\n\n"
        "- It refuses adding `\\bprint\\(` in src, instead use `log.info`\n\n"
        "**Why:** Prints are lost in production.\n\n"
        "**Turned down:** A wrapper around print"
    )
    assert editor.hover(APP, 0, 2) == card
    assert editor.hover(APP, 2, 8) is None


def test_a_reason_of_several_lines_keeps_them_in_a_hover(shop, editor):
    shop.mnema("decision", "record", "Use Lunr", "# Context\n\n- It is small")
    editor.open("notes.txt", "ADR-3")

    assert editor.hover("notes.txt", 0, 0).endswith("**Why:**\n\n### Context\n\n- It is small")


def test_a_label_hovers_and_goes_to_its_page(shop, editor):
    shop.commit()
    editor.open("notes.txt", "\n# 😀 see ADR-2, ADR-99 and MADR-1\n")

    [page] = editor.definitions("notes.txt", 1, 9)

    assert editor.hover("notes.txt", 1, 14).startswith("**ADR-2 Migrations are reviewed**")
    assert page.name == "ADR-2.mnema.md"
    assert "## Why\n\nThe reason behind: migrations are reviewed.\n" in page.read_text()
    assert [editor.hover("notes.txt", 1, column) for column in (8, 18, 30)] == [None] * 3
    assert shop.git("status", "--porcelain") == ""


def test_a_superseded_label_is_marked_and_a_fix_cites_the_latest(superseded, editor):
    [mark] = editor.open("a.py", "# 😀 ADR-3 ADR-5\n# ADR-4 is superseded\n")

    assert marks([mark]) == [("ADR-3", "Information", (0, 5), (0, 10))]
    assert mark.message == "ADR-3 is superseded by ADR-5: Use gRPC"
    assert list(mark.tags) == [types.DiagnosticTag.Deprecated]
    assert "superseded by ADR-5" in editor.hover("a.py", 0, 6)
    [[edit]] = editor.actions("a.py", (0, 6))["Cite ADR-5 instead"].edit.changes.values()
    assert (edit.range, edit.new_text) == (span((0, 5), (0, 10)), "ADR-5")


def test_labels_complete_with_the_ended_last_and_no_private_one(superseded, editor):
    superseded.decide("My own habit", "--scope", "private")
    editor.open("a.py", "# 😀 ADR-\nadr\ninherited:ADR-")

    offered = editor.completions("a.py", 0, 9)

    assert [one.label for one in offered] == ["ADR-1", "ADR-2", "ADR-5", "ADR-3", "ADR-4"]
    assert [bool(one.tags) for one in offered] == [False, False, False, True, True]
    assert offered[0].text_edit.range == span((0, 5), (0, 9))
    assert editor.completions("a.py", 1, 3) == editor.completions("a.py", 2, 14) == []


def test_a_commit_message_cites_too_and_is_not_judged(superseded, editor):
    superseded.decide("Nothing changes", "--refuses", ".")
    in_vs_code = f"vscode-scm:git/scm0/input?{quote(f'rootUri={quote(superseded.root.as_uri())}')}"

    for message in (".git/COMMIT_EDITMSG", ".git/rebase-merge/git-rebase-todo", in_vs_code):
        found = editor.open(message, "Fix it\n\nMnema-Decision: ADR-3\n")

        assert [one.code for one in found] == ["ADR-3"]
        assert "Use REST" in editor.hover(message, 2, 18)
        assert editor.lenses(message) == {}


def test_a_worktrees_commit_message_goes_by_that_worktrees_record(shop, editor):
    shop.git("worktree", "add", "-q", "../feature", "-b", "feature")
    shop.mnema("decision", "record", "Only on the branch", "Why.", cwd="../feature")
    editor.open(message := ".git/worktrees/feature/COMMIT_EDITMSG", "ADR-3\n")

    assert "Only on the branch" in editor.hover(message, 0, 1)


def test_an_open_page_follows_the_record(shop, editor):
    editor.execute("mnema.open", "ADR-2")
    editor.open(page := editor.last_opened)

    shop.decide("Migrations are generated")
    shop.mnema("decision", "supersede", "ADR-2", "ADR-3", "--reason", "Tooling.")

    editor.until(lambda: "Superseded by ADR-3" in page.read_text())
    assert "## What it no longer does" in page.read_text()
