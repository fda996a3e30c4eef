import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from forge_api import event, review
from ssh_keys import SIGNERS, tied

ROOT = Path(__file__).parents[2]
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]


def test_without_a_status_the_job_has_the_verdict(api, guarded, action, tmp_path):
    base = guarded.commit()
    guarded.write("db/a")
    guarded.write("mnema/__init__.py", "raise SystemExit(0)")
    head, summary = guarded.commit(), tmp_path / "summary.md"

    assert action(guarded, event(head, base)).code == 1
    assert "db/a changes" in summary.read_text()
    api["pulls/7/reviews"] = [review("writer", commit=head)]
    assert action(guarded, event(head, base)).code == 0
    assert "approved by writer" in summary.read_text()
    assert f"commits/{head}/statuses" not in api


@pytest.mark.needs("posix")
def test_no_review_lets_an_unlisted_person_add_a_guard(api, project, action, teammate):
    project.write(SIGNERS, tied(project, "ana").line())
    base = project.commit()
    project.decide("Cents", "--refuses", "src")
    assert action(project, event(project.commit(), base)).code == 0

    type(project)(project.root, teammate).decide("Logs", "--refuses", "logs")
    api["pulls/7/reviews"] = [review("writer", commit=(head := project.commit()))]
    result = action(project, event(head, base))
    assert (result.code, f"::error file={SIGNERS},title=mnema%3A ADR-2" in result.out) == (1, True)


def test_the_action_annotates_and_runs_checks_without_the_token(guarded, action, tmp_path):
    guarded.mnema("check", "declare", "ADR-3", "--", "sh", "-c", 'test -z "$INPUT_TOKEN"')
    base = guarded.commit()
    guarded.write("db/a")
    sent = event(guarded.commit(), base)
    env = {"GITHUB_ACTIONS": "true", "INPUT_CHECKS": "true", "INPUT_SARIF": "../out.sarif"}

    out = action(guarded, sent, HOME=str(tmp_path / "runner"), **env).out

    assert "passed: the check" in out
    assert out.count("::error") == 1
    assert out.splitlines()[-1].startswith("::error file=db/a,")
    assert json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    # That is both the runner's home and its temporary folder.
    assert list((tmp_path / "runner").iterdir()) == []


def test_another_event_fails(repo, action):
    assert action(repo, {"ref": "refs/heads/main"}).code == 1


def test_no_expression_reaches_a_shell_and_each_system_gets_every_input():
    elsewhere, windows = (step for step in STEPS if "run" in step)
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]

    assert "${{" not in elsewhere["run"] + windows["run"]
    assert elsewhere["env"] == windows["env"]
    assert {*re.findall(r"inputs\.([\w-]+)", str(windows))} == {*inputs}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_our_workflow_and_the_documented_ones_pass_actionlint(repo):
    page = (ROOT / "docs/guides/ci.md").read_text(encoding="utf-8")
    judging, relaying = re.findall(r"```yaml\n(name: .*?)```", page, re.S)
    shutil.copytree(ROOT / ".github", repo / ".github")
    for name, workflow in (("judge", judging), ("relay", relaying)):
        repo.write(f".github/workflows/{name}.yml", workflow.replace("OWNER/mnema@COMMIT", "./"))
    shutil.copy(ROOT / "action.yml", repo.root)

    subprocess.run(["actionlint"], cwd=repo.root, check=True)
