"""What the plan of a prune says of the dates that other events would lose."""

import pytest

from mnema.sdk import MnemaError
from witness.stamp_steps import stamp


@pytest.fixture
def tails(project):
    """The tails of three commits after the first, oldest first. Each cites the one before."""
    project.commit()
    for title in "First", "Second", "Third":
        project.decide(title)
        project.commit()
    return project.json("tail", "list")["tails"][::-1]


def stamps(project, tail):
    return project.json("tail", "prune", tail["id"], "--dry-run")["stamps"]


def test_the_plan_counts_the_events_that_would_be_undated(project, calendar, tails):
    assert stamps(project, tails[-1]) == []
    stamp(project, calendar)
    project.commit()
    project.decide("Not stamped")

    older = sum(tail["events"] for tail in tails[:-1])
    assert stamps(project, tails[-1])[0] == f"No stamp would date {older} other events any more."
    assert "No stamp would date" in stamps(project, tails[-2])[0]
    assert stamps(project, project.json("tail", "list")["tails"][0]) == []
    said = project.mnema("tail", "prune", tails[-1]["id"], "--reason", "Why", code=1).out
    assert "A new stamp cannot give the old date back." in said


def test_an_older_stamp_keeps_its_dates(project, calendar, tails):
    stamp(project, calendar)
    project.commit()
    project.decide("Later")
    stamp(project, calendar)

    assert stamps(project, project.json("tail", "list")["tails"][0]) == []


def test_a_later_stamp_does_not_make_up_for_an_earlier(project, calendar, tails):
    project.git("switch", "-qc", "later", "HEAD~")
    project.decide("Later")
    project.commit()
    stamp(project, calendar)
    project.commit()
    project.git("switch", "-q", "main")
    stamp(project, calendar)
    project.commit()
    project.git("merge", "-q", "--no-edit", "later")

    assert stamps(project, tails[-1])[0].startswith("Only a later stamp would date")


def test_without_the_package_any_stamp_is_warned_of(project, calendar, tails, monkeypatch):
    def absent(name):
        raise MnemaError(name)

    monkeypatch.setattr("mnema_features.tails.dates.operation", absent)
    assert stamps(project, tails[-1]) == []
    stamp(project, calendar)

    assert "witness package" in stamps(project, tails[-1])[0]
