"""`mnema task`, `mnema run` and `mnema resume`."""

from collections.abc import Iterator

import click

from mnema.sdk import cli, moves, short, text
from mnema_features.terminal.free_text import takes_text
from mnema_features.work import overview, run_state, runs, tasks
from mnema_features.work.options import as_needed

NO_TASKS = 'No tasks. To create one: mnema task create "TITLE"'
NO_RUNS = 'No runs. To start one: mnema run start --goal "GOAL"'

action = click.argument("action", type=click.Choice(list(moves.MOVES["task"])), metavar="ACTION")
limit = click.option(
    "--limit", type=click.IntRange(1, 1000), default=50, show_default=True, help="How many."
)


def proof_options(command: cli.Command) -> cli.Command:
    """The options that say why a task is moved."""
    note = click.option("--note", help="What was done: for complete and approve.")
    reason = click.option("--reason", help="Why: for block, cancel and reopen.")
    feedback = click.option("--feedback", help="What to change: for request_changes.")
    return note(reason(feedback(command)))


@click.group()
def task() -> None:
    """Create, move, hand off and list tasks."""


@task.command(cls=takes_text("task list"))
@click.argument("title")
@cli.scope("public")
@cli.writes
def create(title: str, scope: str, which: str | None, as_json: bool) -> None:
    """Create a task. It starts as DRAFT."""
    cli.emit(tasks.create(cli.project(), cli.actor(which), title, scope), as_json, cli.written)


@task.command()
@action
@click.argument("id")
@proof_options
@cli.writes
def move(action: str, id: str, which: str | None, as_json: bool, **proofs: str | None) -> None:
    """Move a task to its next state. `task next` lists the actions open to it."""
    proofs = as_needed("task", action, proofs)
    result = tasks.move(cli.project(), cli.actor(which), action, id, proofs)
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
    "--state", type=click.Choice(overview.STATES, case_sensitive=False), help="Only this state."
)
@cli.scope(None, "Only this tree.")
@limit
@cli.as_json
def task_list(state: str | None, scope: str | None, limit: int, as_json: bool) -> None:
    """List the tasks, unfinished ones first."""
    found = overview.listing(cli.project(), state, scope, limit)
    cli.emit(found, as_json, lambda _: [*_tasks(found)] or [NO_TASKS])


@task.command()
@action
@click.argument("id")
@proof_options
@cli.writes
def guard(action: str, id: str, which: str | None, as_json: bool, **proofs: str | None) -> None:
    """Say whether a move would be allowed, and exit 1 if not."""
    proofs = as_needed("task", action, proofs)
    verdict = tasks.guard(cli.project(), action, id, proofs, cli.actor(which).which)
    allowed, refused = f"Allowed: {verdict.state} to {verdict.to}", f"Refused: {verdict.reason}"
    cli.emit(verdict, as_json, lambda _: [allowed if verdict.allowed else refused])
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
@click.option("--status", type=click.Choice(run_state.STATUSES), required=True, help="How it went.")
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
    found = runs.listing(cli.project(), limit)
    cli.emit(found, as_json, lambda _: [*_runs(found.runs, found.omitted)] or [NO_RUNS])


@click.command()
@cli.as_json
def resume(as_json: bool) -> None:
    """Show where the work stopped: recent runs and unfinished tasks."""
    cli.emit(overview.resume(cli.project(), cli.actor()), as_json, _resume)


def _next(found: tasks.NextActions) -> list[str]:
    rows = [
        (move.action, f"to {move.to}", f"needs --{move.needs}" if move.needs else "")
        for move in found.actions
    ]
    return [f"It is {found.state}{'.' if rows else ', with no move left.'}", *cli.table(rows, "  ")]


def _resume(found: overview.Resume) -> list[str]:
    lines: list[str] = []
    for heading, section in (
        ("Current run", _runs([found.run] if found.run else [])),
        ("Recent runs", _runs(found.runs)),
        ("Unfinished tasks", _tasks(found)),
    ):
        if indented := [f"  {line}" for line in section]:
            lines += ["", cli.Heading(heading), *indented]
    return lines[1:] or ["Nothing to resume: there is no run and no unfinished task."]


def _tasks(found: overview.Tasks) -> Iterator[str]:
    rows = cli.table(
        ((short(one.id), one.state, one.scope, text.line(one.title, 120)) for one in found.tasks),
        headers=("Task", "State", "Tree", "Title"),
    )
    for task, row in zip(found.tasks, rows, strict=True):
        yield row
        if task.why:
            yield f"    {text.line(task.why, 200)}"
        if last := task.handoff:
            between = f"from {text.line(last.from_agent, 40)} to {text.line(last.to_agent, 40)}"
            brief = f": {text.line(last.brief, 200)}" if last.brief else ""
            yield f"    handed {between}{brief}"
    if found.omitted:
        yield f"and {found.omitted:,} more: mnema task list --limit N"


def _runs(found: list[runs.Run], omitted: int = 0) -> Iterator[str]:
    rows = []
    for run in found:
        agent, goal = text.line(run.agent, 40), text.line(run.goal or "", 120)
        rows.append((short(run.id), run.at[:16].replace("T", " "), run.status, agent, goal))
    lines = cli.table(rows, headers=("Run", "When", "State", "Agent", "Goal"))
    for run, row in zip(found, lines, strict=True):
        yield row
        if run.summary:
            yield f"    {text.line(run.summary, 300)}"
    if omitted:
        yield f"and {omitted:,} more: mnema run list --limit N"
