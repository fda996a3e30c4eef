"""`mnema task`, `run` and `resume`."""

from collections.abc import Iterator

import click

from mnema.sdk import cli, moves, short, text
from mnema_features.work import runs, tasks, work

action = click.argument("action", type=click.Choice(list(moves.MOVES["task"])), metavar="ACTION")
limit = click.option(
    "--limit", type=click.IntRange(1, 1000), default=50, show_default=True, help="How many."
)


def proofs(command: cli.Command) -> cli.Command:
    note = click.option("--note", help="What was done: for complete and approve.")
    reason = click.option("--reason", help="Why: for block, cancel and reopen.")
    feedback = click.option("--feedback", help="What to change: for request_changes.")
    return note(reason(feedback(command)))


@click.group()
def task() -> None:
    """Create, move, hand off and list tasks."""


@task.command()
@click.argument("title")
@cli.scope("public")
@cli.writes
def create(title: str, scope: str, which: str | None, as_json: bool) -> None:
    """Create a task. It starts as DRAFT."""
    cli.emit(tasks.create(cli.project(), cli.actor(which), title, scope), as_json, cli.written)


@task.command()
@action
@click.argument("id")
@proofs
@cli.writes
def move(action: str, id: str, which: str | None, as_json: bool, **said: str | None) -> None:
    """Move a task to its next state. `task next` lists the actions open to it."""
    result = tasks.move(cli.project(), cli.actor(which), action, id, said)
    cli.emit(result, as_json, cli.written)


@task.command()
@click.argument("id", metavar="TASK")
@click.argument("giver", metavar="FROM")
@click.argument("taker", metavar="TO")
@click.option("--brief", metavar="TEXT", help="What the next agent needs to know.")
@cli.writes
def handoff(
    id: str, giver: str, taker: str, brief: str | None, which: str | None, as_json: bool
) -> None:
    """Record that a task passed from one agent to another."""
    result = tasks.handoff(cli.project(), cli.actor(which), id, giver, taker, brief)
    cli.emit(result, as_json, cli.written)


@task.command("next")
@click.argument("id")
@cli.as_json
def next_actions(id: str, as_json: bool) -> None:
    """List the moves open to a task."""
    cli.emit(tasks.next_actions(cli.project(), id), as_json, _next)


@task.command("list")
@click.option(
    "--state", type=click.Choice(work.STATES, case_sensitive=False), help="Only this state."
)
@cli.scope(None, "Only this tree.")
@limit
@cli.as_json
def task_list(state: str | None, scope: str | None, limit: int, as_json: bool) -> None:
    """List the tasks, unfinished ones first."""
    cli.emit(
        work.listing(cli.project(), state, scope, limit),
        as_json,
        lambda found: [*_tasks(*found)] or ['No tasks. To create one: mnema task create "TITLE"'],
    )


@task.command()
@action
@click.argument("id")
@proofs
@cli.which
@cli.as_json
def guard(action: str, id: str, which: str | None, as_json: bool, **said: str | None) -> None:
    """Say whether a move would be allowed, and exit 1 if not."""
    verdict = tasks.guard(cli.project(), action, id, said, cli.actor(which).which)
    line = f"Allowed: {verdict.state} to {verdict.to}"
    cli.emit(
        verdict, as_json, lambda _: [line if verdict.allowed else f"Refused: {verdict.reason}"]
    )
    cli.end(verdict.allowed)


@click.group()
def run() -> None:
    """Start, end and list runs of work."""


@run.command()
@click.option("--goal", metavar="TEXT", help="What the run is for.")
@cli.scope("private")
@cli.writes
def start(goal: str | None, scope: str, which: str | None, as_json: bool) -> None:
    """Start a run and print its id, which MNEMA_RUN selects."""
    result = runs.start(cli.project(), cli.actor(which), goal, scope)
    cli.emit(result, as_json, lambda started: [started.id])


@run.command()
@click.argument("id", required=False)
@click.option("--status", type=click.Choice(runs.STATUSES), required=True, help="How it went.")
@click.option("--summary", metavar="TEXT", help="What was done, and what is left.")
@cli.writes
def end(id: str | None, status: str, summary: str | None, which: str | None, as_json: bool) -> None:
    """End a run: the current one, unless ID is given."""
    result = runs.end(cli.project(), cli.actor(which), id, status, summary)
    cli.emit(result, as_json, cli.written)


@run.command("list")
@limit
@cli.as_json
def run_list(limit: int, as_json: bool) -> None:
    """List the runs, newest first."""
    cli.emit(
        runs.listing(cli.project(), limit),
        as_json,
        lambda found: [*_runs(*found)] or ['No runs. To start one: mnema run start --goal "GOAL"'],
    )


@click.command()
@cli.as_json
def resume(as_json: bool) -> None:
    """Show where the work stopped: recent runs and unfinished tasks."""
    cli.emit(work.resume(cli.project(), cli.actor()), as_json, _resume)


def _next(found: tasks.Next) -> list[str]:
    rows = [
        (each.action, f"to {each.to}", f"needs --{each.needs}" if each.needs else "")
        for each in found.actions
    ]
    return [f"It is {found.state}{'.' if rows else ', with no move left.'}", *cli.table(rows, "  ")]


def _resume(found: work.Resume) -> list[str]:
    lines: list[str] = []
    for heading, body in (
        ("Current run", [*_runs([found.run] if found.run else [], 0, "  ")]),
        ("Recent runs", [*_runs(found.runs, 0, "  ")]),
        ("Unfinished tasks", [*_tasks(found.tasks, found.omitted, "  ")]),
    ):
        lines += ["", cli.Heading(heading), *body] if body else []
    return lines[1:] or ["Nothing to resume: there is no run and no unfinished task."]


def _tasks(found: list[work.Task], omitted: int, indent: str = "") -> Iterator[str]:
    rows = [(short(each.id), each.state, each.scope, text.line(each.title, 120)) for each in found]
    for each, row in zip(found, cli.table(rows, indent), strict=True):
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
    for each, row in zip(found, cli.table(rows, indent), strict=True):
        yield row
        if each.summary:
            yield f"{indent}    {text.line(each.summary, 300)}"
    if omitted:
        yield f"{indent}and {omitted:,} more: mnema run list --limit N"
