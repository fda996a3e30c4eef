import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnema_features.adr import claims, dates, reading, rule_files, status
from mnema_features.adr.document import NotADecisionError


@pytest.mark.parametrize("name", ["govuk-aws", "madr", "log4brains"])
def test_public_collections(repo, shared, name):
    folder = shared / "adr-samples" / name
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    report = repo.json("decision", "import", *expected["folders"], "--dry-run", cwd=folder)
    found = {file["path"]: file for file in report["files"]}
    assert found.keys() == expected["files"].keys()
    for path, wanted in expected["files"].items():
        keys = wanted.keys() & {"adr", "title", "status", "date", "superseded_by", "amended_by"}
        assert {key: found[path][key] for key in keys} == {key: wanted[key] for key in keys}


@pytest.mark.parametrize(
    "head",
    [
        "# ADR-007: Title X\n\n**Status:** Accepted  \n**Date:** March 14th, 2024",
        "# 7 - Title X\n\n**Status**: ✅ Accepted | **Date**: 14/03/2024",
        "# Title X\n\n| Status | Date | Owner |\n|---|---|---|\n| Approved | 2024/3/14 | Ann |",
        "# Title X\n\n| | |\n|-|-|\n| **Status** | Accepted |\n| Date | 14 Mar 2024 |",
        "# Title X\n\n| Status | Accepted |\n|-|-|\n| Date | 03/14/2024 |",
        "Title X\n===\n\nDate\n---\n20240314\n\nStatus\n---\n~~Proposed~~ Accepted",
        "---\ntitle: Title X\nstatus: [accepted]\ndate: 2024-03-14T10:00:00Z\n---",
        "---\nnote: not: yaml\nstatus: accepted\ndate: 2024-03-14\n---\n# Title X",
        '+++\ntitle = "Title X"\nstatus = "accepted"\ndate = 2024-03-14\n+++',
        "#\u00a0Title\u00a0X\n\n-\u00a0Date:\u00a02024-03-14\n\n##Status\n\nAccepted",
        "\x1b[1m# Title X\x1b[0m\n\nStatus: Accepted\nDate: 2024-03-14",
        "# Architecture Decision Record\n\n## Title\n\nTitle X\n\nStatus: Accepted\nDate: 20240314",
        "# Title X\n\nDate: 20240314\n\n## Status\n\n- [ ] Draft\n- [x] Accepted\n- [ ] Rejected",
        "# Title X\n\n> Date: 2024-03-14\n\n## Status: Accepted",
        "# Title X\n\n**Status**\n\nAccepted\n\n**Date**\n\nThursday, 14 March 2024",
        "# 7. Title X\n\nDatum: 14. März 2024\n\n## Status\n\nAngenommen",
        "# Title X\n\n- Statut : Acceptée\n- Date : 14 mars 2024",
        "# Title X\n\n* Estado: Aceptado\n* Fecha: 14 de marzo de 2024",
        "# Title X\n\n* Situação: Aceita\n* Data: 14 de março de 2024",
        "# Title X\n\nStato: Accettato\nData: 14 marzo 2024",
        "# Title X\n\nStatus: Geaccepteerd\nDatum: 14 mrt. 2024",
        "# Title X\n\nStan: Przyjęta\nData: 14 marca 2024 r.",
        "# Title X\n\nStatus: Godkänd\nDatum: den 14 mars 2024",
        "# Title X\n\nStatus: Vedtaget\nDato: 14. marts 2024",
        "# Title X\n\nStatus: Godkjent\nDato: 14.03.2024",
        "# Title X\n\nTila: Hyväksytty\nPäivämäärä: 14. maaliskuuta 2024",
    ],
)
def test_styles(head):
    found = reading.read(f"{head}\n\n## Context\n\nStatus: rejected\n", "x.md")
    assert (found.title, found.status, found.date) == ("Title X", "accepted", "2024-03-14")
    assert found.rationale.endswith("## Context\n\nStatus: rejected")


@pytest.mark.parametrize(
    ("wanted", "spellings"),
    [
        ("superseded", "Ersetzt durch ADR-2;Remplacé par 2;Vervangen door ADR 2;Ersetzt;Korvattu"),
        ("superseded", "Zastąpiony przez ADR-2;Ersatt av 2;Accepted, superseded by ADR-2"),
        ("accepted", "Accepted, supersedes ADR-1;Partly superseded by 2;Akzeptiert, ersetzt ADR-1"),
        ("accepted", "Accepted (partially supersedes ADR-1)"),
        ("unknown", "Accepted, but later reverted;Accepted but since deprecated"),
        ("unknown", "Approved (withdrawn 2024-03)"),
        ("superseded", "Superseded by TBD"),
        ("rejected", "Rejected;Abgelehnt;Rejetée;Rechazado;Odrzucona;Afvist"),
        ("deprecated", "DEPRECATED;Veraltet;Obsolète;Verouderd;Föråldrad"),
        ("unknown", "Not accepted;on hold;Accepted?;proposed | accepted;Partly accepted"),
    ],
)
def test_statuses(wanted, spellings):
    found = {said: status.read([said]) for said in spellings.split(";")}
    assert found == dict.fromkeys(found, wanted)


@pytest.mark.parametrize("said", ["03/04/2024", "3-4-2024", "14/03/24", "2024-02-30", "May 2024"])
def test_unsure_date(said):
    with pytest.raises(ValueError, match=r"^is (ambiguous|not)"):
        dates.read(said)


@pytest.mark.parametrize(
    ("month", "names"),
    [
        (1, "Jan. Jänner janv. gennaio styczeń stycznia tammikuuta"),
        (3, "Mar March März Maerz Mrz. mrt março marts maaliskuuta"),
        (7, "July juil. luglio lipca heinäkuuta"),
        (9, "Sept setiembre września syyskuu"),
        (11, "nov listopad marraskuuta"),
    ],
)
def test_month_names(month, names):
    found = {name: dates.read(f"4 {name} 2024") for name in names.split()}
    assert found == dict.fromkeys(found, f"2024-{month:02}-04")


@pytest.mark.parametrize("word", ["jui", "sprint"])
def test_word_that_names_no_single_month_is_refused(word):
    with pytest.raises(ValueError, match="not a whole date"):
        dates.read(f"4 {word} 2024")


@pytest.mark.parametrize(("date", "loaded"), [("2024-05-14", "False"), ("14 May 2024", "True")])
def test_month_names_load_only_for_a_date_that_has_one(repo, date, loaded):
    script = f"import sys, {dates.__name__} as d; d.read({date!r}); print('babel' in sys.modules)"
    assert repo.run(sys.executable, "-c", script).out.strip() == loaded


def test_template_is_told_from_a_decision_about_templates():
    said = "# Use a template\n\nStatus: accepted\n"
    assert reading.read(said, "0004-use-a-template.md").number == 4
    with pytest.raises(NotADecisionError, match="template"):
        reading.read(said, "0000-vorlage.md")


def test_chosen_option_is_not_turned_down():
    said = '# DB\n## Considered Options\n* A\n* B\n## Decision Outcome\nChosen option: "B", as.'
    assert reading.read(said, "x.md").alternatives == "- A"


def test_hostile_structure():
    bomb = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(40))
    for matter in (bomb, f"deep: {'[' * 20_000}\n"):
        said = f"---\nstatus: accepted\n{matter}---\n# Deep\n\n{'>' * 9000} x\n\n{'[' * 9000}"
        assert reading.read(said, "x.md").status == "accepted"


@pytest.mark.parametrize(
    ("head", "wanted"),
    [
        ("> **Note:** This ADR has been superseded by ADR-17.\n\nStatus: Accepted", "superseded"),
        ("This ADR may be superseded by ADR-17.\n\nStatus: Accepted", "accepted"),
        ("Status: Proposed | **Accepted** | Deprecated", "unknown"),
    ],
)
def test_the_whole_head_bears_on_the_status(head, wanted):
    assert reading.read(f"# X\n\n{head}\n", "x.md").status == wanted


@pytest.mark.parametrize(
    ("above", "title"),
    [
        ("## Never do this", "Never do this: Push to main"),
        ("## Don'ts\n\n### Git", "Don'ts: Push to main"),
        ("## \u274c Examples", "\u274c Examples: Push to main"),
        ("## Deprecated patterns", "Deprecated patterns: Push to main"),
        ("## Git\n\nWe are careful. **Do not:**", "Do not: Push to main"),
        ("## Never\n\n## Git\n\nThis is not a long list.", "Push to main"),
    ],
)
def test_a_bullet_keeps_what_forbids_it(above, title):
    assert [each.title for each in rule_files.read(f"{above}\n\n- Push to main\n")] == [title]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Supersedes: ADR-0001", "supersedes"),
        ("Supersedes the earlier decision in ADR-1", "supersedes"),
        ("Supersedes ADR-1: Use read-only replicas", "supersedes"),
        ("Supersedes [ADR-1 Site sections](1.md), none of which holds", "supersedes"),
        ("Superseded by the decision in ADR-7", "by"),
        ("Superseded by ADR-7 Split the guide into sections", "by"),
        ("Supersedes: ADR-0001 (retry policy only)", "partly supersedes"),
        ("Supersedes the caching section of ADR-0003", "partly supersedes"),
        ("Supersedes section 3 of ADR-0015", "partly supersedes"),
        ("Supersedes ADR-0023 §2", "partly supersedes"),
        ("Supersedes [ADR-0009](0009-a.md) for new services only", "partly supersedes"),
        ("Replaces the cron job introduced in ADR-0017", "partly supersedes"),
        ("Replaces the cron job in [ADR-0017](0017-a.md)", "partly supersedes"),
        ("Accepted (section 3 superseded by ADR-0012)", "partly by"),
        ("The retry section is superseded by ADR-0012.", "partly by"),
        ("Superseded by ADR-12, except for the retry policy", "partly by"),
        ("Supersedes [ADR-0001 §3](0001-a.md)", "partly supersedes"),
        ("Supersedes [ADR-0001](0001-a.md#retries)", "partly supersedes"),
        ("Supersedes ADR-0001's retry policy", "partly supersedes"),
        ("Supersedes ADR-0001 with respect to caching", "partly supersedes"),
        ("Supersedes ADR-0001, for new services", "partly supersedes"),
        ("Supersedes point 2 of ADR-0001", "partly supersedes"),
        ("Accepted; the retry policy is superseded by ADR-0002", "partly by"),
        ("Superseded in part by ADR-0002", "partly by"),
        ("Superseded by ADR-0002 as part of the Q3 platform migration", "by"),
        ("Superseded by ADR-0002 (see section 3 for migration)", "by"),
        ("Superseded by ADR-0002: Make the database read only", "by"),
        ("Superseded by ADR-0002 (Use partial indexes)", "by"),
        ("This decision was later superseded on 14 March 2024 by ADR-2", "by"),
        ("[Superseded by ADR-2](0002-b.md)", "by"),
        ("Replaces 1 of our cron jobs", None),
        ("Supersedes: \u2014 (related: ADR-0001)", None),
        ("Supersedes: none (extends ADR-0001)", None),
        ("Supersedes: N/A. Related: ADR-0013", None),
        ("Superseded by: none, but see ADR-0012", None),
        ("Superseded by: not applicable", None),
        ("**Superseded by:** N/A", None),
        ("Superseded by: \u2014", None),
    ],
)
def test_only_a_whole_supersession_retires_a_record(line, wanted):
    found = reading.read(f"# X\n\n## Status\n\nAccepted\n\n{line}\n", "x.md")

    assert {relation for relation, _ in found.links} == {wanted} - {None}
    assert found.status == ("superseded" if wanted == "by" else "accepted")


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("# Log\n## ADR-1: A\nStatus: Accepted\n## ADR-2: B\nStatus: Rejected", "DECISIONS.md"),
        ("# Weekly meeting\n\nWe talked.", "2024-03-01-meeting.md"),
    ],
)
def test_other_pages_are_not_decisions(said, name):
    with pytest.raises(NotADecisionError):
        reading.read(said, name)


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ("Accepted. Supersedes ADR-3, amends ADR-1", ["3"]),
        ("Accepted. Builds on ADR-1 and supersedes ADR-3.", ["3"]),
        ("Accepted. Supersedes ADR-3 (see [ADR-1](1.md))", ["3"]),
        ("Accepted. Supersedes ADR-0001, 0003 and [Four](4.md)", ["0001", "0003", "4.md"]),
        ("Accepted. Supersedes ADR-1 (Queues, topics) and ADR-2 (Cron)", ["1", "2"]),
        ("Accepted\n\nSupersedes:\n\n- [One](1.md)\n- ADR-2\n\nRelated:\n\n- ADR-3", ["1.md", "2"]),
        ("Superseded by PR #2", []),
    ],
)
def test_only_the_verbs_own_objects_are_linked(lines, wanted):
    found = reading.read(f"# X\n\n## Status\n\n{lines}\n", "x.md")

    assert [pointer for _, pointer in found.links] == wanted


def test_a_record_may_have_headings_for_the_records_it_relates_to():
    said = "# Use uv\n\n- Status: accepted\n\n## Related\n\n### ADR-1\n\n### ADR-2\n"

    assert reading.read(said, "20240101-use-uv.md").status == "accepted"


PIECES = "Supersedes|superseded|by|ADR-|1|0002|-a|.md|[x](1.md#a)|(|)|,|.| | and |only|#|§|\ue000"


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14).map("".join))
def test_any_line_gives_well_formed_claims(line):
    for relation, _ in claims.read(f"Supersedes {line}") + claims.read(f"Superseded by {line}"):
        assert relation.removeprefix("partly ") in claims.RELATIONS
