"""`mnema correct`, `premortem`, `ruminate`, `replay` and `stats`."""

import os
from collections.abc import Iterator
from typing import Any

import click

from mnema.sdk import cli, text, wording
from mnema_features.history.cli import events
from mnema_features.learning import corrections, rumination
from mnema_features.learning import premortem as foresight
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
    said = tried, wrong_because, fix, when
    result = corrections.correct(
        cli.project(),
        cli.actor(which),
        *said,
        Cues(**cues),
        scope=scope,
        replaces=replaces,
        cwd=os.getcwd(),
    )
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
    found = foresight.premortem(cli.project(), cli.body(plan, stdin, body_file) or "", budget)
    cli.emit(found, as_json, lambda _: [found.text])


@click.group()
def ruminate() -> None:
    """Question what the evidence has turned against."""


@ruminate.command("list")
@cli.as_json
def listing(as_json: bool) -> None:
    """List the open flags."""
    found = rumination.queue(cli.project())
    rows = [(each.id, each.claim) for each in found.flags]
    cli.emit(found, as_json, lambda _: cli.table(rows) or ["Nothing is in doubt."])


@ruminate.command()
@click.argument("flag")
@cli.as_json
def show(flag: str, as_json: bool) -> None:
    """Lay out a claim, the evidence against it, and hard questions."""
    cli.emit(rumination.show(cli.project(), flag), as_json, _flag)


@ruminate.command()
@click.argument("flag")
@click.option(
    "--by",
    "--successor",
    "by",
    required=True,
    metavar="ID",
    help="The entry that succeeds the claim.",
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
    cli.emit(
        rumination.dismiss(cli.project(), cli.actor(which), flag, reason), as_json, cli.written
    )


@click.command("replay")
@click.argument("run")
@cli.as_json
def replay_run(run: str, as_json: bool) -> None:
    """Retell a past run, with what was learnt since."""
    cli.emit(replay(cli.project(), run), as_json, _replay)


@click.command("stats")
@cli.as_json
def show_stats(as_json: bool) -> None:
    """Show whether capture and recall are happening."""
    cli.emit(stats(cli.project()), as_json, _stats)


def _flag(flag: rumination.Flag) -> Iterator[str]:
    yield from (cli.Heading("The claim"), f"  {flag.claim}", *cli.block(flag.text))
    yield from (cli.Heading("The evidence against it"), *(f"  - {each}" for each in flag.evidence))
    yield from (cli.Heading("Questions"), *(f"  - {each}" for each in flag.questions))


def _replay(found: Replay) -> Iterator[str]:
    run = found.run
    yield cli.Heading(
        text.line(f"{run.goal or 'A run'} ({run.agent}, {run.at[:10]}): {run.status}")
    )
    yield from cli.block(run.summary) if run.summary else ()
    yield from events(found.events, "  ")
    for heading, items in (
        ("What it recorded, today", found.recorded),
        ("Learnt since", found.learnt_since),
    ):
        yield cli.Heading(heading)
        yield from [f"  {wording.cite(each)}" for each in items] or ["  nothing"]


def _stats(found: Stats) -> Iterator[str]:
    yield cli.Heading("Captured")
    week = found.captured_this_week
    rows = [
        (kind, f"{total:,}", f"{week.get(kind, 0):,} this week")
        for kind, total in sorted(found.captured.items())
    ]
    yield from cli.table(rows, "  ") or ["  nothing"]
    yield f"  {text.count(found.notes_without_cues, 'note')} without a cue"
    yield cli.Heading("Recalled")
    sessions = f"{found.sessions_with_recall} of the last {text.count(found.sessions, 'session')}"
    yield f"  {text.count(found.recalled, 'item')}, in {sessions}"
    yield cli.Heading("Most edited")
    yield from cli.table(((str(n), path) for path, n in found.most_edited.items()), "  ") or [
        "  nothing"
    ]
