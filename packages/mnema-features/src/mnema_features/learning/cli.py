"""`mnema correct`, `premortem`, `ruminate`, `replay` and `stats`."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import click

from mnema.sdk import cli, text, wording
from mnema_features.history.cli import events
from mnema_features.learning import corrections, rumination
from mnema_features.learning.premortem import run_premortem
from mnema_features.learning.replay import Replay, replay
from mnema_features.learning.stats import Stats, stats
from mnema_features.recall.cues import Cues
from mnema_features.recall.options import cued, replacing


@click.command()
@click.option("--tried", required=True, metavar="TEXT", help="What was done.")
@click.option("--wrong-because", required=True, metavar="TEXT", help="Why it was wrong.")
@click.option("--fix", required=True, metavar="TEXT", help="What to do instead.")
@click.option("--when", metavar="CONTEXT", help="The work in which it happened.")
@cued
@replacing
@cli.dated
@cli.scope(None, "The tree to write to; private by default.")
@cli.writes
def correct(
    tried: str,
    wrong_because: str,
    fix: str,
    when: str | None,
    replaces: str | None,
    scope: str | None,
    which: str | None,
    as_json: bool,
    **cues: Any,
) -> None:
    """Record a mistake and its fix."""
    mistake = corrections.Mistake(tried, wrong_because, fix, when)
    project, actor, cwd = cli.project(), cli.actor(which), os.getcwd()
    result = corrections.correct(project, actor, mistake, Cues(**cues), cwd, scope, replaces)
    cli.emit(result, as_json, cli.written)


@click.command()
@click.argument("plan", required=False)
@click.option("--budget", type=int, default=800, show_default=True, help="In tokens, roughly.")
@cli.long_text
@cli.as_json
def premortem(
    plan: str | None, budget: int, stdin: bool, body_file: str | None, as_json: bool
) -> None:
    """Show how plans like this one failed, and the rules it touches."""
    found = run_premortem(cli.project(), cli.body(plan, stdin, body_file) or "", budget)
    cli.emit(found, as_json, lambda _: [found.text])


@click.group()
def ruminate() -> None:
    """Question what the evidence has turned against."""


@ruminate.command("list")
@cli.as_json
def list_flags(as_json: bool) -> None:
    """List the open flags."""
    found = rumination.open_flags(cli.project())
    rows = [(flag.id, flag.claim) for flag in found.flags]
    lines = cli.table(rows, headers=("Flag", "Claim"))
    last = "Next: mnema ruminate show FLAG" if lines else "Nothing is in doubt."
    cli.emit(found, as_json, lambda _: [*lines, last])


@ruminate.command()
@click.argument("flag")
@cli.as_json
def show(flag: str, as_json: bool) -> None:
    """Lay out a claim, the evidence against it, and hard questions."""
    cli.emit(rumination.show(cli.project(), flag), as_json, _flag_lines)


@ruminate.command()
@click.argument("flag")
@click.option(
    "--by", "--successor", required=True, metavar="ID", help="The entry that succeeds the claim."
)
@click.option("--prediction", required=True, help="What will now be seen.")
@click.option("--prompt", help="A prompt that must bring the successor back.")
@click.option("--path", help="A path that must.")
@cli.writes
def resolve(
    flag: str,
    by: str,
    prediction: str,
    prompt: str | None,
    path: str | None,
    which: str | None,
    as_json: bool,
) -> None:
    """Answer a flag with a successor and a prediction."""
    result = rumination.resolve(
        cli.project(), cli.actor(which), flag, by, prediction, prompt, path, os.getcwd()
    )
    cli.emit(result, as_json, cli.written)


@ruminate.command()
@click.argument("flag")
@click.option("--reason", required=True, help="Why.")
@cli.writes
def dismiss(flag: str, reason: str, which: str | None, as_json: bool) -> None:
    """Set a flag aside until there is new evidence."""
    result = rumination.dismiss(cli.project(), cli.actor(which), flag, reason)
    cli.emit(result, as_json, cli.written)


@click.command("replay")
@click.argument("run")
@cli.as_json
def replay_run(run: str, as_json: bool) -> None:
    """Retell a past run, with what was learnt since."""
    cli.emit(replay(cli.project(), run), as_json, _replay_lines)


@click.command("stats")
@cli.as_json
def show_stats(as_json: bool) -> None:
    """Show what is captured, sent to agents and opened."""
    cli.emit(stats(cli.project()), as_json, _stats_lines)


def _flag_lines(flag: rumination.Flag) -> Iterator[str]:
    yield from (cli.Heading("The claim"), f"  {flag.claim}", *cli.block(flag.text))
    yield from (cli.Heading("The evidence against it"), *(f"  - {line}" for line in flag.evidence))
    yield from (cli.Heading("Questions"), *(f"  - {line}" for line in flag.questions))


def _replay_lines(found: Replay) -> Iterator[str]:
    run = found.run
    heading = f"{run.goal or 'A run'} ({run.agent}, {run.at[:10]}): {run.status}"
    yield cli.Heading(text.line(heading))
    if run.summary:
        yield from cli.block(run.summary)
    yield from events(found.events, "  ")
    yield from _section(
        "What it recorded, today", ([wording.cite(item)] for item in found.recorded)
    )
    yield from _section("Learnt since", ([wording.cite(item)] for item in found.learnt_since))


def _stats_lines(found: Stats) -> Iterator[str]:
    captured = [
        (kind, f"{total:,}", f"{found.captured_this_week.get(kind, 0):,} this week")
        for kind, total in sorted(found.captured.items())
    ]
    yield from _section("Captured", captured)
    yield f"  {text.count(found.notes_without_cues, 'note')} without a cue"
    sessions = f"{found.sessions_with_recall} of the last {text.count(found.sessions, 'session')}"
    yield from _section("Recalled", [[f"{text.count(found.recalled, 'item')}, in {sessions}"]])
    sent = [
        (
            one.moment,
            text.count(one.replies, "time") if one.replies else "",
            text.count(one.items, "item"),
            text.count(one.tokens, "token") if one.replies else "",
            f"{one.opened:,} then opened",
        )
        for one in found.sent
    ]
    yield from _section("Sent", sent)
    if found.tokens:
        yield f"  About {text.count(found.tokens, 'token')} in all, estimated at four bytes each."
    unopened = ((text.count(one.times, "time"), one.label, one.title) for one in found.never_opened)
    yield from _section("Most sent, and never opened", unopened)
    yield from _section("Most edited", ((str(n), path) for path, n in found.most_edited.items()))


def _section(heading: str, rows: Iterable[Iterable[str]]) -> list[str]:
    return [cli.Heading(heading), *(cli.table(rows, "  ") or ["  nothing"])]
