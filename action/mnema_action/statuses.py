"""The commit status. GitHub keeps a job's result for each event, but only the latest status."""

import os
import re
from typing import Any, NamedTuple

from mnema_action import ActionError, api

MAX_DESCRIPTION = 140
JUDGED_EVENTS = ("pull_request", "pull_request_review", "merge_group")
# Any other ending is an error: the run had something to judge, and did not.
STATES = {"success": "success", "failure": "failure", "cancelled": "pending"}
# How a relayed status's description starts, and no other's.
RELAYED = "The run ended in"


class Status(NamedTuple):
    """A status that the commit has had, and the run that it came from."""

    run: int
    state: str
    is_relayed: bool


def name() -> str:
    """The name of the status. It is empty unless the workflow asks for one."""
    return os.environ.get("INPUT_STATUS", "").strip()


def report(commit: str, state: str, description: str) -> bool:
    """Set the status from this run, if one is asked for. Returns whether it was set."""
    if not name():
        return False
    link = _link(os.environ["GITHUB_RUN_ID"], os.environ.get("GITHUB_RUN_ATTEMPT", "1"))
    try:
        _post(commit, state, description, link)
    except api.FAILURES as error:
        if state != "pending":
            print(
                f"::warning::The status was not set ({api.cause(error)}). It needs "
                "`statuses: write` and, for a fork, the `workflow_run` workflow in "
                "docs/guides/ci.md."
            )
        return False
    return True


def relay(run: Any) -> None:
    """Set the status for a finished run that could not, as a fork's token is read-only."""
    if not name():
        raise ActionError("On workflow_run, give the input `status`.")
    if run["conclusion"] == "skipped" or run["event"] not in JUDGED_EVENTS:
        return
    state = STATES.get(run["conclusion"], "error")
    link = _link(run["id"], run["run_attempt"])
    try:
        if _may_relay(run, _history(run["head_sha"])):
            _post(run["head_sha"], state, f"{RELAYED} {run['conclusion']}", link)
    except api.FAILURES as error:
        said = f"The status was not set ({api.cause(error)}); give the token `statuses: write`."
        raise ActionError(said) from None


def _may_relay(run: Any, history: list[Status]) -> bool:
    """Whether the way that a run ended may replace the commit's status."""
    direct = [status for status in history if not status.is_relayed]
    is_latest = all(status.run <= run["id"] for status in history)
    if run["conclusion"] == "success":
        # A job that can set the status passes whatever it finds, and a re-run may leave it out.
        return is_latest and not direct
    if any(status.run == run["id"] and status.state != "pending" for status in direct):
        return False
    # A re-run may have read the reviews anew, however old its number is.
    return is_latest or run["run_attempt"] > 1


def _history(commit: str) -> list[Status]:
    history = []
    for status in api.listed(f"commits/{commit}/statuses"):
        source = re.search(r"/runs/(\d+)/attempts/\d+$", status["target_url"] or "")
        if source and status["context"].casefold() == name().casefold():
            is_relayed = (status["description"] or "").startswith(RELAYED)
            history.append(Status(int(source[1]), status["state"], is_relayed))
    return history


def _link(run: object, attempt: object) -> str:
    repository = f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['GITHUB_REPOSITORY']}"
    return f"{repository}/actions/runs/{run}/attempts/{attempt}"


def _post(commit: str, state: str, description: str, link: str) -> None:
    plain = description.encode("ascii", "replace").decode()[:MAX_DESCRIPTION]
    status = {"context": name(), "state": state, "description": plain, "target_url": link}
    api.post(f"statuses/{commit}", status)
