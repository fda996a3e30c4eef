"""The GitLab job's script in docs/guides/ci.md, in a clone made as its runner makes one."""

import os
import re
from pathlib import Path

import pytest
import yaml

from forge_api import serving
from ssh_keys import SIGNERS, tied
from workshop import SCRIPTS, Clone

PAGE = (Path(__file__).parents[2] / "docs/guides/ci.md").read_text(encoding="utf-8")
JOB = yaml.safe_load(re.search(r"```yaml\n(mnema:\n.*?)```", PAGE, re.S)[1])["mnema"]


@pytest.fixture
def gitlab(guarded, tmp_path):
    """The API's answers for a merge request that changes web/, which its target now guards."""
    guarded.commit()
    guarded.git("checkout", "-qb", "work")
    guarded.write("web/a")
    head = guarded.commit()
    guarded.git("clone", "-q", "--bare", ".", tmp_path / "ana/shop.git")
    guarded.git("checkout", "-q", "main")
    guarded.decide("Keep the site", "--refuses", "web")
    guarded.commit()
    guarded.git("clone", "-q", "--bare", ".", tmp_path / "team/shop.git")
    return {"": {"sha": head, "author": {"username": "ana"}}, "/reviewers": []} | approvals()


def approvals(*names):
    return {"/approvals": {"approved_by": [{"user": {"username": name}} for name in names]}}


@pytest.fixture
def job(gitlab, guarded, tmp_path):
    """Runs the job for a commit, in a project's pipeline."""

    def run(project, commit, **variables):
        build, url = Clone(tmp_path / "build", guarded.person), tmp_path / f"{project}.git"
        build.root.mkdir(exist_ok=True)
        guarded.git("push", "-qf", url, f"{commit}:refs/pipelines/9")
        build.git("init", "-q")
        depth = int(JOB["variables"]["GIT_DEPTH"])
        shallow = [f"--depth={depth}"] if depth else []
        build.git("fetch", *shallow, url.as_uri(), "+refs/pipelines/9:refs/pipelines/9")
        build.git("checkout", "-qf", commit)
        with serving("/api/v4/projects/3/merge_requests/7", gitlab) as address:
            variables |= {
                "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
                "CI_API_V4_URL": f"{address}/api/v4",
                "CI_COMMIT_SHA": commit,
                "CI_PROJECT_PATH": project,
                "CI_REPOSITORY_URL": url.as_uri(),
                "CI_MERGE_REQUEST_IID": "7",
                "CI_MERGE_REQUEST_PROJECT_ID": "3",
                "CI_MERGE_REQUEST_PROJECT_PATH": "team/shop",
                "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            }
            script = "\n".join(JOB["script"])
            return build.run("bash", "-eo", "pipefail", "-c", script, env=variables)

    return run


def test_a_forks_pipeline_is_judged_by_the_targets_rules_and_has_no_token(gitlab, job):
    gitlab |= approvals("ben")

    result = job("ana/shop", gitlab[""]["sha"])

    assert (result.code, "web/a changes" in result.out) == (1, True)


def test_whose_approval_counts(gitlab, job):
    head = gitlab[""]["sha"]

    def outcome(token="token"):
        return job("team/shop", head, MNEMA_GITLAB_TOKEN=token).out.splitlines()[-1]

    gitlab |= approvals("ana", "ben")
    assert outcome() == "OK: approved by ben"
    assert "an approval is needed" in outcome("expired")
    gitlab["/reviewers"] = [{"state": "requested_changes"}]
    assert "an approval is needed" in outcome()
    gitlab |= {"/reviewers": [], "": gitlab[""] | {"sha": "newer"}}
    assert "an approval is needed" in outcome()


def test_a_merge_train_judges_one_car_against_the_one_ahead(gitlab, guarded, job):
    guarded.write("db/ahead")
    ahead, head = guarded.commit(), gitlab[""]["sha"]
    guarded.git("merge", "-q", "--no-edit", head)
    gitlab |= approvals("ben")
    ends = {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ahead, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": head}

    result = job("team/shop", guarded.git("rev-parse", "HEAD"), MNEMA_GITLAB_TOKEN="token", **ends)

    assert (result.code, "web/a" in result.out, "db/ahead" in result.out) == (0, True, False)


@pytest.mark.needs("posix")
def test_the_targets_allowed_signers_bind_a_fork(guarded, job, teammate, tmp_path):
    guarded.write(SIGNERS, tied(guarded, "ana").line())
    guarded.git("push", "-q", tmp_path / "team/shop.git", f"{guarded.commit()}:refs/heads/main")
    guarded.decide("Logs", "--refuses", "logs")
    assert job("ana/shop", guarded.commit()).code == 0

    Clone(guarded.root, teammate).decide("Tests", "--refuses", "tests")
    assert "someone who is not listed" in job("ana/shop", guarded.commit()).out
