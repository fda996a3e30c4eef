import pytest

from mnema.errors import MnemaError
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.transaction import Transaction
from mnema.sdk import installed_plugins
from mnema_features.work import runs


@pytest.fixture
def opened(project):
    with Project.find(str(project.root), installed_plugins()) as found:
        yield found


def start(project, *options, **more):
    return project.mnema("run", "start", *options, **more).out.strip()


def statuses(project):
    return {run["id"]: run["status"] for run in project.json("run", "list")["runs"]}


def test_a_run_is_private_and_ends_once(project):
    project.commit()
    id = start(project, "--goal", "Ship", "--which", "codex")
    assert project.json("resume")["run"]["status"] == "open"

    project.mnema("run", "end", "--status", "blocked", "--summary", "Left: the tests")

    (run,) = project.json("resume")["runs"]
    expected = {"id": id, "goal": "Ship", "status": "blocked", "summary": "Left: the tests"}
    assert run == {**expected, "agent": "codex", "at": run["at"]}
    assert project.json("show", id)["body"] == "blocked: Left: the tests"
    assert "already ended" in project.mnema("run", "end", id, "--status", "ok", code=1).err
    assert "no run" in project.mnema("run", "end", "--status", "ok", code=1).err
    assert project.git("status", "--porcelain") == ""


def test_the_current_run_is_the_one_named_owned_or_unowned(project):
    named, unowned = start(project), start(project)
    owned = start(project, env={"MNEMA_RUN": "session"})
    project.mnema("run", "end", "--status", "ok", env={"MNEMA_RUN": "another"}, code=1)

    for status, env in (
        ("ok", {"MNEMA_RUN": named}),
        ("failed", {}),
        ("abandoned", {"MNEMA_RUN": "session"}),
    ):
        project.mnema("run", "end", "--status", status, env=env)

    assert statuses(project) == {named: "ok", unowned: "failed", owned: "abandoned"}
    assert project.json("run", "list", "--limit", 1)["omitted"] == 2


def test_a_teammates_run_is_not_current(project, teammate):
    id = start(project, "--scope", "public")
    project.commit()
    theirs = project.clone("theirs", teammate)

    theirs.mnema("run", "end", "--status", "ok", code=1)

    assert statuses(theirs) == {id: "open"}


@pytest.mark.parametrize("outcome", [None, "okay", "ok, mostly", "OK", "all ok: yes", "open"])
def test_a_foreign_outcome_is_not_a_success(opened, outcome):
    id = runs.start(opened, Actor()).id
    with Transaction(opened, Actor()) as transaction:
        transaction.add("private", "run.ended", id, {"outcome": outcome})

    assert [(run.status, run.summary) for run in runs.recent(opened, 5)] == [("unknown", outcome)]


def test_a_goal_changes_and_changes_back(opened):
    actor = Actor("claude", "session")
    for goal in ("One", "Two", "Three", "Two", "One"):
        assert runs.track(opened, actor, goal, None, None).created
        assert [run.goal for run in runs.recent(opened, 5)] == [goal]
    assert not runs.track(opened, actor, "One", None, None).created


@pytest.mark.parametrize(
    "given",
    [(None, None, None), ("Goal", None, "Done"), (None, "ok", None), ("Goal", "fine", None)],
)
def test_tracking_refuses_what_it_cannot_keep(opened, given):
    with pytest.raises(MnemaError, match=r"goal|status"):
        runs.track(opened, Actor("claude"), *given)

    assert runs.recent(opened, 5) == []
