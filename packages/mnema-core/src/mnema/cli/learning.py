"""`mnema correct`, `premortem`, `ruminate`, `replay` and `stats`."""

import os
from collections.abc import Iterator
from typing import Any

import click

from mnema import text
from mnema.cli import door
from mnema.cli.notes import cued, replacing
from mnema.cli.reading import events
from mnema.features.learning import corrections, hindsight, rumination
from mnema.features.learning import premortem as foresight
from mnema.features.notes.cues import Cues
from mnema.project import citing


@click.command()
@click.option("--tried", required=True, metavar="TEXT", help="What was done.")
@click.option("--wrong-because", required=True, metavar="TEXT", help="Why it was wrong.")
@click.option("--fix", required=True, metavar="TEXT", help="What to do instead.")
@click.option("--when", metavar="CONTEXT", help="The work in which it happened.")
@cued
@replacing
@door.dated
@door.scope(None, "The tree to write to; private by default.")
@door.writes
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
        door.project(),
        door.actor(which),
        *said,
        Cues(**cues),
        scope=scope,
        replaces=replaces,
        cwd=os.getcwd(),
    )
    door.emit(result, as_json, door.written)


@click.command()
@click.argument("plan", required=False)
@click.option("--budget", type=int, default=800, show_default=True, help="In tokens, roughly.")
@door.long_text
@door.as_json
def premortem(
    plan: str | None, budget: int, stdin: bool, body_file: str | None, as_json: bool
) -> None:
    """Show how plans like this one failed, and the rules it touches."""
    found = foresight.premortem(door.project(), door.body(plan, stdin, body_file) or "", budget)
    door.emit(found, as_json, lambda _: [found.text])


@click.group()
def ruminate() -> None:
    """Question what the evidence has turned against."""


@ruminate.command("list")
@door.as_json
def listing(as_json: bool) -> None:
    """List the open flags."""
    found = rumination.queue(door.project())
    rows = [(each.id, each.claim) for each in found.flags]
    door.emit(found, as_json, lambda _: door.table(rows) or ["Nothing is in doubt."])


@ruminate.command()
@click.argument("flag")
@door.as_json
def show(flag: str, as_json: bool) -> None:
    """Lay out a claim, the evidence against it, and hard questions."""
    door.emit(rumination.show(door.project(), flag), as_json, _flag)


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
@door.writes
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
        door.project(), door.actor(which), flag, by, prediction, prompt, path, os.getcwd()
    )
    door.emit(result, as_json, door.written)


@ruminate.command()
@click.argument("flag")
@click.option("--reason", required=True, help="Why.")
@door.writes
def dismiss(flag: str, reason: str, which: str | None, as_json: bool) -> None:
    """Set a flag aside until there is new evidence."""
    door.emit(
        rumination.dismiss(door.project(), door.actor(which), flag, reason), as_json, door.written
    )


@click.command()
@click.argument("run")
@door.as_json
def replay(run: str, as_json: bool) -> None:
    """Retell a past run, with what was learnt since."""
    door.emit(hindsight.replay(door.project(), run), as_json, _replay)


@click.command()
@door.as_json
def stats(as_json: bool) -> None:
    """Show whether capture and recall are happening."""
    door.emit(hindsight.stats(door.project()), as_json, _stats)


def _flag(flag: rumination.Flag) -> Iterator[str]:
    yield from (door.Heading("The claim"), f"  {flag.claim}", *door.block(flag.text))
    yield from (door.Heading("The evidence against it"), *(f"  - {each}" for each in flag.evidence))
    yield from (door.Heading("Questions"), *(f"  - {each}" for each in flag.questions))


def _replay(found: hindsight.Replay) -> Iterator[str]:
    run = found.run
    yield door.Heading(
        text.line(f"{run.goal or 'A run'} ({run.agent}, {run.at[:10]}): {run.status}")
    )
    yield from door.block(run.summary) if run.summary else ()
    yield from events(found.events, "  ")
    for heading, items in (
        ("What it recorded, today", found.recorded),
        ("Learnt since", found.learnt_since),
    ):
        yield door.Heading(heading)
        yield from [f"  {citing.cite(each)}" for each in items] or ["  nothing"]


def _stats(found: hindsight.Stats) -> Iterator[str]:
    yield door.Heading("Captured")
    week = found.captured_this_week
    rows = [
        (kind, f"{total:,}", f"{week.get(kind, 0):,} this week")
        for kind, total in sorted(found.captured.items())
    ]
    yield from door.table(rows, "  ") or ["  nothing"]
    yield f"  {text.count(found.notes_without_cues, 'note')} without a cue"
    yield door.Heading("Recalled")
    sessions = f"{found.sessions_with_recall} of the last {text.count(found.sessions, 'session')}"
    yield f"  {text.count(found.recalled, 'item')}, in {sessions}"
    yield door.Heading("Most edited")
    yield from door.table(((str(n), path) for path, n in found.most_edited.items()), "  ") or [
        "  nothing"
    ]
