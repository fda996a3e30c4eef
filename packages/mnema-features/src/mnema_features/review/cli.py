"""`mnema review` and `mnema promote`."""

import sys

import click

from mnema.sdk import MnemaError, cli, wording
from mnema_features.review import permissions
from mnema_features.review import review as reviewing


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Only list what waits, as JSON.")
@cli.person_only(permissions.review_command)
def review(as_json: bool) -> None:
    """Go through waiting notes and proposals, one key each."""
    project, actor = cli.project(), cli.actor()
    waiting = reviewing.waiting(project)
    if as_json:
        cli.emit({"waiting": waiting}, True, list)
        return
    for number, item in enumerate(waiting, 1):
        cli.say(
            "",
            cli.Heading(
                f"{number} of {len(waiting)}: {wording.name(item)} ({wording.standing(item)})"
            ),
        )
        cli.say(*cli.block("\n".join([item.text, *reviewing.details(project, item)])))
        choice = _choose((*reviewing.choices(item), "skip", "quit"))
        if choice == "quit":
            return
        try:
            if choice != "skip":
                cli.say(*cli.written(reviewing.decide(project, actor, item, choice)))
        except MnemaError as error:
            cli.say(f"Left as it is: {error}")
    cli.say("That was everything." if waiting else "Nothing is waiting.")


@click.command()
@click.argument("id")
@cli.writes
@cli.person_only("Promoting")
def promote(id: str, which: str | None, as_json: bool) -> None:
    """Share a private note, correction or skill with the team."""
    cli.emit(reviewing.promote(cli.project(), cli.actor(which), id), as_json, cli.written)


def _choose(choices: tuple[str, ...]) -> str:
    keys = {each[0]: each for each in choices}
    cli.say("  ".join(f"[{each[0]}]{each[1:]}" for each in choices))
    while key := click.getchar() if sys.stdin.isatty() else sys.stdin.read(1):
        if key.lower() in keys:
            return keys[key.lower()]
    return "quit"
