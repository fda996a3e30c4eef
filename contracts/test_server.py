"""A call to mnema's MCP server lands in the record."""

import pytest

from scenes.day import PROPOSED, SCOPES, day

pytestmark = pytest.mark.parametrize("scope", SCOPES)


def proposals(project):
    return [(d["state"], d["which"]) for d in project.decisions() if d["title"] == PROPOSED]


@pytest.mark.holds("server")
def test_decision_is_proposed_under_the_agents_name(stage, driver, scope):
    project = stage(day, scope).project

    assert proposals(project) == [("proposed", driver.name)]
    project.mnema("verify")
    assert proposals(stage(day, None).project) == []


@pytest.mark.holds("server")
def test_tools_are_there_for_the_first_request(stage, driver, scope):
    assert driver.offers_server(stage(day, scope).session.requests[0])
    assert not driver.offers_server(stage(day, None).session.requests[0])
