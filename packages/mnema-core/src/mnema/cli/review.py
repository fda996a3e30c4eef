"""`mnema review` and `mnema promote`."""

import sys

import click

from mnema.cli import door
from mnema.errors import MnemaError
from mnema.features.notes import review as reviewing
from mnema.project import citing


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Only list what waits, as JSON.")
def review(as_json: bool) -> None:
    """Go through waiting notes and proposals, one key each."""
    project, actor = door.project(), door.actor()
    waiting = reviewing.waiting(project)
    if as_json:
        door.emit({"waiting": waiting}, True, list)
        return
    reviewing.must_be_person(actor)
    for number, item in enumerate(waiting, 1):
        door.say(
            "",
            door.Heading(
                f"{number} of {len(waiting)}: {citing.name(item)} ({citing.standing(item)})"
            ),
        )
        door.say(*door.block("\n".join([item.text, *reviewing.details(project, item)])))
        choice = _choose((*reviewing.choices(item), "skip", "quit"))
        if choice == "quit":
            return
        try:
            if choice != "skip":
                door.say(*door.written(reviewing.decide(project, actor, item, choice)))
        except MnemaError as error:
            door.say(f"Left as it is: {error}")
    door.say("That was everything." if waiting else "Nothing is waiting.")


@click.command()
@click.argument("id")
@door.writes
def promote(id: str, which: str | None, as_json: bool) -> None:
    """Share a private note, correction or skill with the team."""
    door.emit(reviewing.promote(door.project(), door.actor(which), id), as_json, door.written)


def _choose(choices: tuple[str, ...]) -> str:
    keys = {each[0]: each for each in choices}
    door.say("  ".join(f"[{each[0]}]{each[1:]}" for each in choices))
    while key := click.getchar() if sys.stdin.isatty() else sys.stdin.read(1):
        if key.lower() in keys:
            return keys[key.lower()]
    return "quit"
