import json
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from runpy import run_path
from urllib.parse import parse_qs, urlsplit

import pytest

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "action/check.py"
approvers = run_path(str(SCRIPT))["approvers"]
ACCESS = {"author": "admin", "writer": "write", "reader": "read"}


class Api(BaseHTTPRequestHandler):
    """Serves lists two rows to a page. A row that is a number is that page's status."""

    def do_GET(self):
        url = urlsplit(self.path)
        body = self.server.answers.get(url.path.removeprefix("/repos/OWNER/shop/"))
        status, more = 404 if body is None else 200, False
        if isinstance(body, list):
            end = 2 * int(parse_qs(url.query)["page"][0])
            body, more = body[end - 2 : end], end < len(body)
            status = next((row for row in body if isinstance(row, int)), 200)
        self.send_response(status if self.headers["Authorization"] == "Bearer token" else 401)
        if more:
            self.send_header("Link", '<next>; rel="next"')
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def api(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Api) as server:
        server.answers = {
            f"collaborators/{login}/permission": {"permission": access}
            for login, access in ACCESS.items()
        } | {"pulls/7/reviews": [], "issues/7/labels": [{"name": "agreed"}]}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("GITHUB_API_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GITHUB_REPOSITORY", "OWNER/shop")
        monkeypatch.setenv("INPUT_TOKEN", "token")
        yield server.answers
        server.shutdown()


def event(head="head", base="base", **more):
    ends = {"head": {"sha": head}, "base": {"sha": base, "ref": "main"}}
    return {"pull_request": {"number": 7, "user": {"login": "author"}, **ends}, **more}


def review(login, state="APPROVED", commit="head"):
    return {"user": {"login": login}, "state": state, "commit_id": commit}


@pytest.mark.parametrize(
    ("reviews", "approved"),
    [
        ([review("writer"), review("writer", "COMMENTED")], True),
        ([review("reader"), review("stranger"), review("writer")], True),
        ([review("author"), review("reader"), review("stranger")], False),
        ([review("writer", commit="older")], False),
        ([review("writer"), review("reader"), review("writer", "CHANGES_REQUESTED")], False),
        ([review("writer"), review("writer", "DISMISSED")], False),
        ([review("writer"), review("reader"), 500], False),
        ({"message": "not a list"}, False),
    ],
)
def test_whose_review_counts(api, reviews, approved):
    api["pulls/7/reviews"] = reviews

    assert approvers(event()) == ["writer"] * approved


@pytest.mark.parametrize(
    ("opted", "action", "label", "sender", "approved"),
    [
        ("agreed", "labeled", "agreed", "author", True),
        ("", "labeled", "agreed", "author", False),
        ("agreed", "labeled", "agreed", "reader", False),
        ("agreed", "labeled", "other", "author", False),
        ("agreed", "synchronize", "agreed", "author", False),
        ("removed", "labeled", "removed", "author", False),
    ],
)
def test_when_a_label_counts(api, monkeypatch, opted, action, label, sender, approved):
    monkeypatch.setenv("INPUT_LABEL", opted)
    sent = event(action=action, label={"name": label}, sender={"login": sender})

    assert approvers(sent) == [sender] * approved


def test_the_script_judges_the_head_and_writes_the_summary(api, guarded, tmp_path):
    base = guarded.commit()
    guarded.write("db/a")
    guarded.write("mnema/__init__.py", "raise SystemExit(0)")
    head = guarded.commit()
    sent, summary = tmp_path / "event.json", tmp_path / "summary.md"
    sent.write_text(json.dumps(event(head, base)))
    env = {"GITHUB_EVENT_PATH": str(sent), "GITHUB_STEP_SUMMARY": str(summary)}

    assert guarded.run(sys.executable, SCRIPT, env=env).code == 1
    assert "db/a changes" in summary.read_text()
    api["pulls/7/reviews"] = [review("writer", commit=head)]
    assert guarded.run(sys.executable, SCRIPT, env=env).code == 0
    assert "approved by writer" in summary.read_text()


def test_the_script_annotates_and_runs_checks_without_the_token(api, guarded, tmp_path):
    guarded.mnema("check", "declare", "ADR-3", "--", "sh", "-c", 'test -z "$INPUT_TOKEN"')
    base = guarded.commit()
    guarded.write("db/a")
    (sent := tmp_path / "event.json").write_text(json.dumps(event(guarded.commit(), base)))
    env = {"GITHUB_EVENT_PATH": str(sent), "GITHUB_ACTIONS": "true", "INPUT_CHECKS": "true"}

    out = guarded.run(sys.executable, SCRIPT, env=env | {"INPUT_SARIF": "../out.sarif"}).out

    assert "passed: the check" in out
    assert out.count("::error") == 1
    assert out.splitlines()[-1].startswith("::error file=db/a,")
    assert json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]


def test_no_expression_reaches_a_shell():
    runs = re.findall(r"^ +run: (.*)", (ROOT / "action.yml").read_text(), re.M)

    assert runs == ['bash "$ACTION_PATH/action/run.sh"']


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_the_documented_workflow_passes_actionlint(repo):
    page = (ROOT / "docs/ci.md").read_text(encoding="utf-8")
    workflow = re.search(r"```yaml\n(.*?)```", page, re.S)[1]
    repo.write(".github/workflows/mnema.yml", workflow.replace("OWNER/mnema@COMMIT", "./"))
    shutil.copy(ROOT / "action.yml", repo.root)

    subprocess.run(["actionlint"], cwd=repo.root, check=True)
