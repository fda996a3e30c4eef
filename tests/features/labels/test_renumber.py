import re
import shlex

import pytest

from workshop import said


def labels(clone):
    return {row["title"]: row["label"] for row in clone.json("decision", "list")["decisions"]}


def clash_in_ci(clone, base="main"):
    report = clone.json("ci", "--base", base)
    return [row["message"] for row in report["findings"] if row["code"] == "label"]


@pytest.fixture
def forked(project):
    """On the branch `topic`, whose ADR-1 is older than that of `main`."""
    project.commit()
    project.git("switch", "-qc", "topic")
    project.decide("Use a queue", "--refuses", "queue")
    project.commit()
    project.git("switch", "-q", "main")
    project.decide("Use cents")
    project.decide("Use UTC")
    project.commit()
    project.git("switch", "-q", "topic")
    return project


@pytest.fixture
def merged(forked):
    forked.git("switch", "-q", "main")
    forked.git("merge", "-q", "--no-edit", "topic")
    return forked


def test_a_clash_is_pointed_out_until_the_later_decision_moves(merged):
    def pointers():
        opening = said(merged.hook("session-start-startup")).text
        printed = (merged.mnema(command, code=None).out for command in ("status", "doctor"))
        return ["mnema decision renumber ADR-1" in words for words in (opening, *printed)]

    assert pointers() == [True] * 3
    assert len(clash_in_ci(merged)) == 1
    id = merged.json("why", "queue")["rules"][0]["id"]

    done = merged.json("decision", "renumber", "ADR-1")

    assert (done["id"], done["label"]) == (id, "ADR-3")
    assert "came later to the default branch" in done["notes"][0]
    assert labels(merged) == {"Use cents": "ADR-1", "Use UTC": "ADR-2", "Use a queue": "ADR-3"}
    assert "ADR-3" in merged.before_write("queue/a.py").reason
    assert (pointers(), clash_in_ci(merged)) == ([False] * 3, [])
    assert "labelled" not in merged.mnema("verify").out
    assert not merged.json("decision", "renumber", "ADR-1")["created"]
    merged.decide("Use Python")
    assert labels(merged)["Use Python"] == "ADR-4"


def test_with_no_default_branch_the_newer_moves(merged):
    merged.git("branch", "-m", "main", "work")

    done = merged.mnema("decision", "renumber", "adr-1").out

    assert '"Use cents" is now ADR-3' in done
    assert "is the newer" in done


def test_ci_warns_before_the_merge_with_advice_that_works_on_the_branch(forked):
    forked.git("branch", "-m", "main", "release")
    [message] = clash_in_ci(forked, "release")
    assert message.startswith("once merged, ADR-1 names 2 decisions")

    forked.mnema(*shlex.split(re.search("`mnema (.*)`", message)[1]))

    assert (labels(forked), clash_in_ci(forked, "release")) == ({"Use a queue": "ADR-3"}, [])


def test_ci_does_not_move_the_default_branchs_decision_while_it_is_merged_in(forked):
    forked.git("merge", "-q", "--no-commit", "main")
    [finding] = forked.json("ci", "--staged")["findings"]

    forked.mnema(*shlex.split(re.search("`mnema (.*)`", finding["message"])[1]))

    assert labels(forked)["Use a queue"] == "ADR-3"


def test_on_a_branch_the_next_number_is_free_on_the_default_branch_too(forked):
    assert forked.json("decision", "renumber", "ADR-1")["label"] == "ADR-3"
    assert "a merge will clash" in forked.mnema("decision", "renumber", "ADR-3", "--to", "2").out


def test_a_chosen_number_must_be_a_free_one(merged):
    for number, why in (("2", "has that number"), ("0", "no number"), ("x", "no number")):
        assert why in merged.mnema("decision", "renumber", "ADR-1", "--to", number, code=1).err

    assert merged.json("decision", "renumber", "ADR-1", "--to", "ADR-40")["label"] == "ADR-40"


def test_an_agent_only_proposes_it_for_what_a_person_accepted(merged):
    before = labels(merged)

    done = merged.mnema("decision", "renumber", "ADR-1", "--which", "bot").out

    assert "Proposed to renumber" in done
    assert labels(merged) == before
    export = "export", "--format", "json"
    assert "proposes-change" in merged.mnema(*export).out
    merged.mnema("decision", "renumber", "ADR-1")
    assert "proposes-change" not in merged.mnema(*export).out


def test_an_export_follows_the_number_and_an_import_still_finds_its_decision(project):
    project.write("adr/0001-sqlite.md", "# 1. Use SQLite\n\n## Decision\n\nIt is one file.\n")
    project.mnema("decision", "import", "adr")
    project.mnema("export", "--format", "madr")

    done = project.mnema("decision", "renumber", "ADR-1", "--to", "7").out

    assert "adr/0001-sqlite.md, which keeps its name" in done
    project.mnema("export", "--format", "madr")
    assert [file.name for file in (project / "docs/decisions").iterdir()] == ["0007-use-sqlite.md"]
    project.mnema("decision", "import", "adr")
    assert labels(project) == {"Use SQLite": "ADR-7"}
