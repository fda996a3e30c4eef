import pytest

from mnema_features.ci import summary
from mnema_features.ci.report import Report, Unpaged


@pytest.fixture
def work(project):
    project.decide("Keep cnets", "--refuses", "src", "--rule", "Use ints.")
    project.commit()
    project.git("switch", "-qc", "work")
    return project


def effects(report):
    return [(row["kind"], row["field"], row["old"], row["new"]) for row in report["record"]]


def test_an_amendment_and_a_renumbering_retire_no_guard(work):
    work.mnema("decision", "amend", "ADR-1", "--title", "Keep cents", "--alternatives", "Floats")
    work.mnema("decision", "renumber", "ADR-1", "--to", "5")
    work.mnema("decision", "amend", "ADR-5", "--rule", "Use floats.", "--which", "bot")
    work.mnema("decision", "retire", "ADR-5", "--reason", "Old", "--which", "bot")

    report, said = (
        work.json("ci", "--base", "main"),
        work.mnema("ci", "--base", "main", "--markdown").out,
    )

    assert report["findings"] == []
    assert effects(report) == [
        ("decision-amended", "title", "Keep cnets", "Keep cents"),
        ("decision-amended", "alternatives", None, "Floats"),
        ("decision-renumbered", "label", "ADR-1", "ADR-5"),
        ("change-proposed", "rule", "Use ints.", "Use floats."),
        ("change-proposed", None, None, None),
    ]
    assert '- ADR-5 "Keep cents": its title\n  - Old: "Keep cnets"\n  - New: "Keep cents"\n' in said
    assert 'bot proposes to retire it. Reason: "Old"' in said


def test_a_retirement_and_a_restoring_are_named(work):
    work.mnema("decision", "retire", "ADR-1", "--reason", "Billing left")
    retired = work.commit()
    first = work.json("ci", "--base", "main", code=1)
    work.mnema("decision", "restore", "ADR-1", "--reason", "It is back")

    second = work.json("ci", "--base", retired)

    assert [row["code"] for row in first["findings"]] == ["retired"]
    assert [row["kind"] for row in first["record"]] == ["decision-retired", "guard-removed"]
    assert [row["kind"] for row in second["record"]] == ["decision-restored", "guard-added"]
    assert "Billing left" in first["record"][0]["detail"]
    assert "It is back" in second["record"][0]["detail"]


def test_the_summary_gives_reasons_and_what_governs_the_changed_files(work):
    work.decide("Stream", "--rule", "Yield rows.", "--alternatives", "Paging", "--governs", "lib")
    for path in ("src/a.py", "src/b.py", "lib/c.py"):
        work.write(path)
    work.commit()

    said = work.mnema("ci", "--base", "main", "--markdown", code=1).out

    assert '"Yield rows."\n  - Why: "The reason behind: stream."\n  - Turned down: "Paging"' in said
    assert said.endswith(
        '### Decisions that govern the changed files\n\n- ADR-1 "Keep cnets": refuses writes to '
        'src\n  - Rule: "Use ints."\n  - Changed: src/a.py, src/b.py\n'
    )


def test_a_change_at_the_end_of_a_long_text_is_in_view(work):
    start = "Words and words. " * 200
    work.mnema("decision", "amend", "ADR-1", "--rationale", f"{start}Always.")
    base = work.commit()
    work.mnema("decision", "amend", "ADR-1", "--rationale", f"{start}Never.")

    old, new = work.mnema("ci", "--base", base).out.splitlines()[1:3]

    assert (old[-8:], new[-7:]) == ('Always."', 'Never."')


def test_the_summary_stays_under_a_forges_limit():
    unpaged = Unpaged(".", "tail", 1, "    A line of recorded text.\n" * 50_000)

    lines = [*summary.markdown(Report(True, None, None, 0, [], [], [], [], [], [unpaged]))]

    assert len("\n".join(lines)) < 1 << 20
    assert "cut here" in lines[-1]
