"""`mnema task`, `run` and `resume`."""

from collections.abc import Iterator

import click

from mnema import text
from mnema.cli import door
from mnema.features import runs, tasks, work
from mnema.model.items import short
from mnema.model.moves import MOVES

action = click.argument("action", type=click.Choice(list(MOVES["task"])), metavar="ACTION")
limit = click.option(
    "--limit", type=click.IntRange(1, 1000), default=50, show_default=True, help="How many."
)


def proofs(command: door.Command) -> door.Command:
    note = click.option("--note", help="What was done: for complete and approve.")
    reason = click.option("--reason", help="Why: for block, cancel and reopen.")
    feedback = click.option("--feedback", help="What to change: for request_changes.")
    return note(reason(feedback(command)))


@click.group()
def task() -> None:
    """Create, move, hand off and list tasks."""


@task.command()
@click.argument("title")
@door.scope("public")
@door.writes
def create(title: str, scope: str, which: str | None, as_json: bool) -> None:
    """Create a task. It starts as DRAFT."""
    door.emit(tasks.create(door.project(), door.actor(which), title, scope), as_json, door.written)


@task.command()
@action
@click.argument("id")
@proofs
@door.writes
def move(action: str, id: str, which: str | None, as_json: bool, **said: str | None) -> None:
    """Move a task to its next state. `task next` lists the actions open to it."""
    result = tasks.move(door.project(), door.actor(which), action, id, said)
    door.emit(result, as_json, door.written)


@task.command()
@click.argument("id", metavar="TASK")
@click.argument("giver", metavar="FROM")
@click.argument("taker", metavar="TO")
@click.option("--brief", metavar="TEXT", help="What the next agent needs to know.")
@door.writes
def handoff(
    id: str, giver: str, taker: str, brief: str | None, which: str | None, as_json: bool
) -> None:
    """Record that a task passed from one agent to another."""
    result = tasks.handoff(door.project(), door.actor(which), id, giver, taker, brief)
    door.emit(result, as_json, door.written)


@task.command("next")
@click.argument("id")
@door.as_json
def next_actions(id: str, as_json: bool) -> None:
    """List the moves open to a task."""
    door.emit(tasks.next_actions(door.project(), id), as_json, _next)


@task.command("list")
@click.option(
    "--state", type=click.Choice(work.STATES, case_sensitive=False), help="Only this state."
)
@door.scope(None, "Only this tree.")
@limit
@door.as_json
def task_list(state: str | None, scope: str | None, limit: int, as_json: bool) -> None:
    """List the tasks, unfinished ones first."""
    door.emit(
        work.listing(door.project(), state, scope, limit),
        as_json,
        lambda found: [*_tasks(*found)] or ['No tasks. To create one: mnema task create "TITLE"'],
    )


@task.command()
@action
@click.argument("id")
@proofs
@door.which
@door.as_json
def guard(action: str, id: str, which: str | None, as_json: bool, **said: str | None) -> None:
    """Say whether a move would be allowed, and exit 1 if not."""
    verdict = tasks.guard(door.project(), action, id, said, door.actor(which).which)
    line = f"Allowed: {verdict.state} to {verdict.to}"
    door.emit(
        verdict, as_json, lambda _: [line if verdict.allowed else f"Refused: {verdict.reason}"]
    )
    door.end(verdict.allowed)


@click.group()
def run() -> None:
    """Start, end and list runs of work."""


@run.command()
@click.option("--goal", metavar="TEXT", help="What the run is for.")
@door.scope("private")
@door.writes
def start(goal: str | None, scope: str, which: str | None, as_json: bool) -> None:
    """Start a run and print its id, which MNEMA_RUN selects."""
    result = runs.start(door.project(), door.actor(which), goal, scope)
    door.emit(result, as_json, lambda started: [started.id])


@run.command()
@click.argument("id", required=False)
@click.option("--status", type=click.Choice(runs.STATUSES), required=True, help="How it went.")
@click.option("--summary", metavar="TEXT", help="What was done, and what is left.")
@door.writes
def end(id: str | None, status: str, summary: str | None, which: str | None, as_json: bool) -> None:
    """End a run: the current one, unless ID is given."""
    result = runs.end(door.project(), door.actor(which), id, status, summary)
    door.emit(result, as_json, door.written)


@run.command("list")
@limit
@door.as_json
def run_list(limit: int, as_json: bool) -> None:
    """List the runs, newest first."""
    door.emit(
        runs.listing(door.project(), limit),
        as_json,
        lambda found: [*_runs(*found)] or ['No runs. To start one: mnema run start --goal "GOAL"'],
    )


@click.command()
@door.as_json
def resume(as_json: bool) -> None:
    """Show where the work stopped: recent runs and unfinished tasks."""
    door.emit(work.resume(door.project(), door.actor()), as_json, _resume)


def _next(found: tasks.Next) -> list[str]:
    rows = [
        (each.action, f"to {each.to}", f"needs --{each.needs}" if each.needs else "")
        for each in found.actions
    ]
    return [
        f"It is {found.state}{'.' if rows else ', with no move left.'}",
        *door.table(rows, "  "),
    ]


def _resume(found: work.Resume) -> list[str]:
    lines: list[str] = []
    for heading, body in (
        ("Current run", [*_runs([found.run] if found.run else [], 0, "  ")]),
        ("Recent runs", [*_runs(found.runs, 0, "  ")]),
        ("Unfinished tasks", [*_tasks(found.tasks, found.omitted, "  ")]),
    ):
        lines += ["", door.Heading(heading), *body] if body else []
    return lines[1:] or ["Nothing to resume: there is no run and no unfinished task."]


def _tasks(found: list[work.Task], omitted: int, indent: str = "") -> Iterator[str]:
    rows = [(short(each.id), each.state, each.scope, text.line(each.title, 120)) for each in found]
    for each, row in zip(found, door.table(rows, indent), strict=True):
        yield row
        if each.why:
            yield f"{indent}    {text.line(each.why, 200)}"
        if last := each.handoff:
            between = f"from {text.line(last.from_agent, 40)} to {text.line(last.to_agent, 40)}"
            brief = f": {text.line(last.brief, 200)}" if last.brief else ""
            yield f"{indent}    handed {between}{brief}"
    if omitted:
        yield f"{indent}and {omitted:,} more: mnema task list --limit N"


def _runs(found: list[runs.Run], omitted: int, indent: str = "") -> Iterator[str]:
    rows = [
        (
            short(each.id),
            each.at[:16].replace("T", " "),
            each.status,
            text.line(each.agent, 40),
            text.line(each.goal or "", 120),
        )
        for each in found
    ]
    for each, row in zip(found, door.table(rows, indent), strict=True):
        yield row
        if each.summary:
            yield f"{indent}    {text.line(each.summary, 300)}"
    if omitted:
        yield f"{indent}and {omitted:,} more: mnema run list --limit N"
