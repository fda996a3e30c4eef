import sys

import pytest

from mnema_features.adr import reading
from mnema_features.adr.document import NotADecisionError

BODY = "\n\n## Context\n\nBecause.\n"


def with_status(lines, name="0001-x.md"):
    return reading.read(f"# X\n\n## Status\n\n{lines}{BODY}", name)


@pytest.mark.parametrize(
    ("lines", "status", "links"),
    [
        ("Superseded by\n[ADR-0002](0002-queue.md)", "superseded", [("by", "0002-queue.md")]),
        ("Superseded\nby ADR-2", "superseded", [("by", "2")]),
        ("Superseded by [ADR-2: Run jobs\nFrom a queue](2.md)", "superseded", [("by", "2.md")]),
        ("Accepted\nSupersedes ADR-2", "accepted", [("supersedes", "2")]),
        (
            "Accepted\n\nSupersedes ADR-2\nfor new services",
            "accepted",
            [("partly supersedes", "2")],
        ),
        (
            "Accepted\n\nThe retry table was later\nsuperseded by a setting.",
            "accepted",
            [("partly by", "a setting")],
        ),
        ("Accepted\n\nSupersedes: https://example.com/acme/shop/pull/2", "accepted", []),
        ("Accepted\n\nSupersedes: the form widget (before 3.1)", "accepted", []),
        ("Accepted\n\nReplaces Python 2", "accepted", []),
        ("Accepted\n\nSupersedes acme/shop#2", "accepted", []),
        ("Superseded by version 2", "superseded", [("by", "version 2")]),
        ("Superseded by https://example.com/0002-b.md", "superseded", [("by", "0002-b.md")]),
        ("Superseded by SEC-002", "superseded", [("by", "SEC-002")]),
        ("Superseded by SHOP-ADR-0007", "superseded", [("by", "SHOP-ADR-0007")]),
        ("已被 ADR-0002 取代", "superseded", [("by", "0002")]),
        ("已被 ADR-0002 部分取代", "accepted", [("partly by", "0002")]),
        ("已接受\n\n取代 ADR-0002", "accepted", [("supersedes", "0002")]),
        ("已接受\n\n重试策略已被 ADR-0002 取代", "accepted", [("partly by", "0002")]),
        ("[ADR-2](2.md) により置き換え済み", "superseded", [("by", "2.md")]),
        ("承認済み\n\nADR-0002 を置き換える", "accepted", [("supersedes", "0002")]),
        ("承認済み\n\nADR-0002 により置き換え予定", "accepted", []),
    ],
)
def test_status_and_links(lines, status, links):
    found = with_status(lines)
    assert (found.status, found.links) == (status, links)


@pytest.mark.parametrize(
    ("wanted", "spellings"),
    [
        (
            "rejected",
            "Rolled back in March;Reverted;Revoked;Cancelled;Undone;Rescinded;却下;已拒绝",
        ),
        ("accepted", "採択;承認済み (Accepted);採用;已接受;已采纳"),
        ("proposed", "提案中;草案;提议"),
        ("deprecated", "廃止;非推奨;已废弃;No longer valid"),
        ("unknown", "未承認;採用しない;未通过"),
    ],
)
def test_words_for_a_status(wanted, spellings):
    found = {said: with_status(said).status for said in spellings.split(";")}
    assert found == dict.fromkeys(found, wanted)


RST_FIELDS = (
    "=======\nTitle X\n=======\n\n:Status: Accepted\n:Date: 2024-03-14\n\nContext\n-------\n"
)
ADOC_TABLE = (
    '= Title X\n\n[cols="1,3"]\n|===\n|*Status*\n// or not\n|Accepted\n\n|Date\n|2024-03-14\n|==='
)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("x.md", "# Title X\n\n*14 March 2024*\n\n## Status\n\nAccepted"),
        ("x.md", "# Title X\n\n## Status\n\nAccepted\n\nThursday, 2024-03-14"),
        ("2024-03-14.x.md", "# Title X\n\nStatus: accepted"),
        ("0012-title-X.md", "---\nstage: accepted\nstart-date: 2024-03-14\n---\n# Overview\n\nA"),
        ("0012-title-X.md", "- Start Date: 2024-03-14\n- Stage: Released\n\n# Summary\n\n# Design"),
        ("x.md", "# Title X\n\n- 状态\uff1a已接受\n- 日期\uff1a2024年3月14日"),
        ("x.md", "# Title X\n\n日付: 2024/03/14\n\n## ステータス (Status)\n\n承認"),
        ("x.md", "# Title X\n\n## A subtitle\n\n|A|B|\n|-|-|\n|Status|Accepted|\n|Date|20240314|"),
        ("x.md", "# Decision record: Title X\n\nStatus: accepted\ndate: 2024-03-14"),
        ("0003-title-X.md", "# Shop decision record template\n\nStatus: accepted\nDate: 20240314"),
        (
            "x.rst",
            "1. Title X\n----------\n\nStatus\n======\n\n**Accepted**\n\nDate\n====\n20240314",
        ),
        ("x.rst", RST_FIELDS),
        ("x.adoc", "= ADR-7: Title X\n:status: accepted\n:revdate: 2024-03-14\n\n== Context"),
        ("x.adoc", "= Title X\n:s: Accepted\n\nDate:: 2024-03-14\n\n== Status\n\n{s}"),
        (
            "x.adoc",
            "= Title X\n\n////\nStatus: rejected\n////\n\n*Status:* Accepted +\nDate: 20240314",
        ),
        ("x.adoc", ADOC_TABLE),
    ],
)
def test_styles(name, said):
    found = reading.read(f"{said}\n", name)
    assert (found.title, found.status, found.date) == ("Title X", "accepted", "2024-03-14")


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("x.adoc", "xref:0002-b.adoc[ADR-2]"),
        ("x.adoc", "<<0002-b.adoc#,Queues>>"),
        ("x.rst", "`Queues <0002-b.rst>`_"),
        ("x.rst", ":doc:`0002-b`"),
    ],
)
def test_links_in_other_markup(name, link):
    title = "= X" if name.endswith("adoc") else "Xyz\n==="
    ((relation, pointer),) = reading.read(f"{title}\n\nStatus: Superseded by {link}\n", name).links
    assert (relation, pointer.partition(".")[0]) == ("by", "0002-b")


@pytest.mark.parametrize(
    "directive",
    [
        ".. include:: {}",
        ".. raw:: html\n   :file: {}",
        ".. csv-table::\n   :file: {}",
        "include::{}[]",
    ],
)
def test_no_directive_reads_a_file(tmp_path, directive):
    (other := tmp_path / "other.txt").write_text("Words of another file")
    title, name = ("Xyz\n===", "x.rst") if directive.startswith("..") else ("= X", "x.adoc")

    found = reading.read(f"{title}\n\nStatus: accepted\n\n{directive.format(other)}\n", name)

    assert "Words of another file" not in found.rationale
    assert any("line 5" in note or "line 6" in note for note in found.notes)


def test_docutils_loads_only_for_its_files(repo):
    script = f"import sys, {reading.__name__} as r; r.read('# X\\nStatus: open', 'x.md')"
    assert (
        repo.run(sys.executable, "-c", f"{script}; print('docutils' in sys.modules)").out[0] == "F"
    )


@pytest.mark.parametrize(
    ("name", "heading", "title", "own_id"),
    [
        ("SHOP-ADR-0007-tax", "SHOP-ADR-0007: Round tax", "Round tax", "SHOP-ADR-0007"),
        ("tokens", "[SEC-002] Rotate tokens", "Rotate tokens", "SEC-002"),
        ("sec-002-tokens", "Rotate tokens", "Rotate tokens", "SEC-002"),
        ("API-12-paging", "API-12 - Page by cursor", "Page by cursor", "API-12"),
        ("0004-text", "UTF-8: everywhere", "UTF-8: everywhere", "ADR-0004"),
        ("ISO-8601-dates", "ISO-8601 for dates", "ISO-8601 for dates", None),
        ("errors", "RFC 7807 for errors", "RFC 7807 for errors", None),
    ],
)
def test_own_ids(name, heading, title, own_id):
    found = reading.read(f"# {heading}\n\nStatus: accepted\n", f"{name}.md")
    assert (found.title, found.own_id) == (title, own_id)


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("SHOP-ADR-0000-template", "Shop - decision record template"),
        ("0000-shop-template", "Template for the shop"),
        ("adr-template-v2", "Short title"),
        ("new", "ADR template"),
        ("0000-テンプレート", "X"),
    ],
)
def test_templates(name, heading):
    with pytest.raises(NotADecisionError, match="template"):
        reading.read(f"# {heading}\n\nStatus: Accepted\n", f"{name}.md")


def test_an_embedded_image_is_left_out():
    found = with_status(f"Accepted{BODY}![flow](data:image/png;base64,{'QUJD' * 40_000})")
    assert "![flow](embedded)" in found.rationale
    assert "embedded image" in found.notes[0]


@pytest.mark.parametrize(
    ("head", "globs"),
    [
        ("---\nfiles: [src/a.py, 'web/*.{css,scss}']\n---\n# X", ["src/a.py", "web/*.{css,scss}"]),
        ("---\napplyTo: '**/*.ts, ./lib'\n---\n# X", ["**/*.ts", "./lib"]),
        ("---\npaths:\n  - **/*.ts\n  - *.py\n---\n# X", ["**/*.ts", "**/*.py"]),
        ("# X\n\n**Files:** `src/**`, `app/[id].tsx` and tests", ["src/**", "app/[id].tsx"]),
        ("# X\n\n| Paths | src/**, lib |\n|-|-|", ["src/**", "lib"]),
        ("# X\n\nPaths:\n\n- src/a\n- lib/b\n- Owner: Ann", ["src/a", "lib/b"]),
        ("# X\n\nScope: CI/CD\nApplies to: all services\nFiles: none", []),
        ("# X\n\n## Context\n\nFiles: src/a.py", []),
    ],
)
def test_scopes(head, globs):
    assert reading.read(f"{head}\n\n## Status\n\nAccepted\n", "x.md").governs == globs
