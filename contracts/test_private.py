"""A project that one person tries alone, after `mnema init --private`."""

from copy import copy

import pytest

from harness.host import Host
from harness.project import decision
from harness.steps import Write
from scenes.day import PROPOSE, PROPOSED
from scenes.shop import CENTS

STEPS = {"refused": Write("src/billing/new.py"), "propose": PROPOSE}


def start_alone(host):
    host.project.batch(
        ["init", "--private", "--hosts", host.driver.name],
        decision(CENTS.title, CENTS.why, "--refuses", "src/billing"),
    )
    host.trust()


def test_a_private_guard_refuses_and_git_sees_nothing(host):
    project = host.project
    start_alone(host)

    session = host.run(STEPS)

    assert CENTS.title in session.opening
    assert CENTS.cited_in(session.after["refused"])
    assert project.read("src/billing/new.py") is None
    assert {each["title"]: each["scope"] for each in project.decisions()}[PROPOSED] == "private"
    assert project.git("status", "--porcelain") == ""


@pytest.mark.hosts("claude")
def test_local_settings_reach_a_linked_worktree(host):
    start_alone(host)
    second = copy(host.project)
    second.root = host.project.root.with_name("second")
    host.project.git("worktree", "add", str(second.root))

    session = Host(host.driver, second).run(STEPS)

    assert CENTS.cited_in(session.after["refused"])
    assert PROPOSED in [each["title"] for each in second.decisions()]
    assert second.git("status", "--porcelain") == ""
