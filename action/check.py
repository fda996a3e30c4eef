"""Asks GitHub who approved a pull request's head commit, then runs `mnema ci`."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from http.client import HTTPException
from itertools import count
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

# As on GitHub, a comment leaves its author's earlier verdict standing.
VERDICTS = ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")
SWITCHES = {"INPUT_NOTES": "notes-need-approval", "INPUT_CHECKS": "run-checks"}


def get(path: str) -> tuple[Any, bool]:
    """An answer about this repository, and whether it has a next page."""
    url = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/{path}"
    request = Request(url, headers={"Accept": "application/vnd.github+json"})
    request.add_unredirected_header("Authorization", f"Bearer {os.environ['INPUT_TOKEN']}")
    with urlopen(request, timeout=30) as answer:
        return json.load(answer), 'rel="next"' in answer.headers.get("Link", "")


def listed(path: str) -> Iterator[Any]:
    """The rows of every page of a list."""
    for page in count(1):
        rows, more = get(f"{path}?per_page=100&page={page}")
        if not isinstance(rows, list):
            raise ValueError(f"{path} is not a list")
        yield from rows
        if not more:
            return


def may_write(login: str) -> bool:
    """Whether someone has write access to the repository."""
    try:
        answer, _ = get(f"collaborators/{quote(login, safe='')}/permission")
    except HTTPError as error:
        if error.code == 404:
            return False
        raise
    return answer["permission"] in ("admin", "write")


def reviewers(pull: Any) -> list[str]:
    """Those with write access, bar the author, whose latest review approves the head commit."""
    latest = {
        review["user"]["login"]: review
        for review in listed(f"pulls/{pull['number']}/reviews")
        if review["user"] and review["state"] in VERDICTS
    }
    return [
        login
        for login, review in latest.items()
        if review["state"] == "APPROVED"
        and review["commit_id"] == pull["head"]["sha"]
        and login.casefold() != pull["user"]["login"].casefold()
        and may_write(login)
    ]


def labellers(event: Any, label: str) -> list[str]:
    """Who approved by a label. It names no commit, so it counts only in the run that it starts."""
    if not label or event.get("action") != "labeled" or event["label"]["name"] != label:
        return []
    standing = [held["name"] for held in listed(f"issues/{event['pull_request']['number']}/labels")]
    login = event["sender"]["login"]
    return [login] if label in standing and may_write(login) else []


def approvers(event: Any) -> list[str]:
    """Everyone whose approval counts. Nobody's does if GitHub cannot say."""
    try:
        label = os.environ.get("INPUT_LABEL", "").strip()
        return reviewers(event["pull_request"]) + labellers(event, label)
    except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
        cause = f"HTTP {error.code}" if isinstance(error, HTTPError) else type(error).__name__
        print(
            f"::warning::GitHub could not say who approved ({cause}), so no approval counts. "
            "Give the token `pull-requests: read`, and run this again."
        )
        return []


def base(pull: Any) -> str:
    """The base branch as fetched: the event's commit may predate a rule."""
    branch = f"refs/remotes/origin/{pull['base']['ref']}"
    known = subprocess.run(["git", "show-ref", "--verify", "--quiet", branch]).returncode == 0
    return branch if known else str(pull["base"]["sha"])


def main() -> int:
    """Judge the pull request of this run, and return the exit code."""
    with open(os.environ["GITHUB_EVENT_PATH"], encoding="utf-8") as file:
        event = json.load(file)
    if not (pull := event.get("pull_request")):
        print("::error::Run the mnema Action on pull_request and pull_request_review events.")
        return 1
    options = [f"--base={base(pull)}", f"--head={pull['head']['sha']}"]
    for variable, name in SWITCHES.items():
        if (given := os.environ.get(variable, "").lower() or "false") not in ("true", "false"):
            print(f"::error::Set {name} to true or false.")
            return 1
        if given == "true":
            options.append(f"--{name}")
    options += [f"--approved-by={login}" for login in approvers(event)]
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        options.append(f"--markdown={summary}")
    if sarif := os.environ.get("INPUT_SARIF"):
        options.append(f"--sarif={sarif}")
    # A check runs the pull request's own code, which has no need of the token.
    variables = {name: value for name, value in os.environ.items() if name != "INPUT_TOKEN"}
    with tempfile.TemporaryDirectory() as folder:
        annotations = Path(folder, "annotations")
        annotations.touch()
        # The output quotes recorded text, which the runner must not take for its own commands.
        resume = secrets.token_hex(16)
        print(f"::stop-commands::{resume}", flush=True)
        command = [sys.executable, "-I", "-m", "mnema", "ci", *options]
        command.append(f"--annotations={annotations}")
        done = subprocess.run(command, stderr=subprocess.STDOUT, env=variables)
        print(f"::{resume}::", flush=True)
        sys.stdout.buffer.write(annotations.read_bytes())
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
