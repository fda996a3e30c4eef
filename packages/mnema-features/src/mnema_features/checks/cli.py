"""`mnema check`."""

import os
import shlex
from collections.abc import Iterator

import click

from mnema.sdk import cli, text
from mnema_features.checks import declaring, permissions, results, running

NO_CHECKS = "No check is in force. To declare one: mnema check declare ID --on PATH -- PROGRAM"


@click.group()
def check() -> None:
    """Declare, trust and run the commands that work must pass."""


@check.command()
@click.argument("id")
@click.argument("argv", metavar="-- PROGRAM [ARG...]", nargs=-1, required=True)
@click.option(
    "--on", metavar="PATH", multiple=True, help="Run it after changes here, not anywhere."
)
@click.option("--except", "excepted", metavar="PATH", multiple=True, help="But not here.")
@cli.writes
@cli.person_only(permissions.declare_command)
def declare(
    id: str,
    argv: tuple[str, ...],
    on: tuple[str, ...],
    excepted: tuple[str, ...],
    which: str | None,
    as_json: bool,
) -> None:
    """Give a decision a command that must pass before an agent finishes."""
    done = declaring.declare(cli.project(), cli.actor(which), id, argv, on, excepted, os.getcwd())
    cli.emit(done, as_json, cli.written)


@check.command()
@click.argument("id")
@click.option("--reason", help="Why.")
@cli.writes
@cli.person_only(permissions.withdraw_command)
def withdraw(id: str, reason: str | None, which: str | None, as_json: bool) -> None:
    """End a decision's check."""
    cli.emit(declaring.withdraw(cli.project(), cli.actor(which), id, reason), as_json, cli.written)


@check.command()
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--revoke", is_flag=True, help="Stop trusting it.")
@cli.writes
@cli.person_only("Trusting a check")
def trust(ids: tuple[str, ...], revoke: bool, which: str | None, as_json: bool) -> None:
    """Let the exact commands of some checks, or of all, run in this clone."""
    project, asks = cli.project(), cli.at_terminal() and not (revoke or as_json)
    done = [
        declaring.set_trust(project, one, not revoke)
        for one in declaring.named(project, ids)
        if not asks or click.confirm(f"Let `{text.visible(one.command)}` run here?")
    ]
    lines = [result.summary for result in done] or ["Nothing changed."]
    cli.emit(results.listing(project), as_json, lambda _: lines)


@check.command()
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--key", metavar="FILE", help="Sign the results with this checker's key.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=running.TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="How long each may take.",
)
@cli.as_json
def run(ids: tuple[str, ...], key: str | None, timeout: float, as_json: bool) -> None:
    """Run the trusted checks, and remember each result by the files' content."""
    done = results.run(cli.project(), cli.actor(), ids, timeout, key)
    cli.emit(done, as_json, _run)
    cli.end(done.ok)


@check.command("list")
@cli.as_json
def listing(as_json: bool) -> None:
    """List the checks, with whether each is trusted and how it last ended."""
    cli.emit(results.listing(cli.project()), as_json, _listing)


def _listing(found: results.CheckList) -> list[str]:
    rows = [
        (
            _label(state),
            "in force" if state.in_force else "proposed",
            state.result if state.trusted else "not trusted",
            _command(state),
            f"on {', '.join(state.on)}",
        )
        for state in found.checks
    ]
    return cli.table(rows, headers=("Decision", "State", "Result", "Command", "Paths")) or [
        NO_CHECKS
    ]


def _run(done: results.CheckRun) -> Iterator[str]:
    for state in done.checks:
        name = text.line(f"{_label(state)} `{_command(state)}`")
        if state.result == "skipped":
            how = f"a person trusts it with `mnema check trust {_label(state)}`"
            yield f"{name} was skipped: {state.failure}; {how}"
        else:
            yield f"{name} {state.failure or 'passed'}"
        if state.result == "failed" and state.output:
            yield from cli.block(state.output)
    if not done.checks:
        yield NO_CHECKS
    elif done.signed_at:
        yield f"The results are signed for {done.signed_at[:12]}. Commit .mnema to share them."


def _label(state: results.CheckState) -> str:
    return state.item.label if state.item else state.id


def _command(state: results.CheckState) -> str:
    return shlex.join([state.command, *state.args])
