"""A project that one person tries alone, after `mnema init --private`."""

import pytest

from harness.host import Host
from harness.project import Project, decision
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
@pytest.mark.parametrize("place", ["worktree", "subproject", "subfolder", "fromwt"])
def test_elsewhere(host, place):
    import copy

    project = host.project
    other = copy.copy(project)
    if place == "subproject":
        project.add("sub/x.txt")
        other.root = project / "sub"
        there = Host(host.driver, other)
        start_alone(there)
        host.trust()
        session = there.run(STEPS)
    elif place == "fromwt":
        other.root = project.root.with_name("second")
        project.git("worktree", "add", str(other.root))
        start_alone(Host(host.driver, other))
        session = Host(host.driver, other).run(STEPS)
    elif place == "subfolder":
        project.add("sub/x.txt")
        start_alone(host)
        session = host.run(STEPS, start="sub")
    else:
        start_alone(host)
        other.root = project.root.with_name("second")
        project.git("worktree", "add", str(other.root))
        session = Host(host.driver, other).run(STEPS)
    assert (
        CENTS.cited_in(session.after["refused"]),
        PROPOSED in [e["title"] for e in other.decisions()],
    ) == (True, True)
