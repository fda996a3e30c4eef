"""`mnema review` and `mnema promote`."""

import sys
from collections.abc import Sequence

import click

from mnema.sdk import MnemaError, cli, wording
from mnema_features.review import permissions, promotion
from mnema_features.review.review import card, decide, waiting_items


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Only list what waits, as JSON.")
@cli.person_only(permissions.review_command)
def review(as_json: bool) -> None:
    """Go through waiting notes and proposals, one key each."""
    project, actor = cli.project(), cli.actor()
    found = waiting_items(project)
    if as_json:
        cli.emit(found, as_json, lambda _: ())
        return
    for number, item in enumerate(found.waiting, 1):
        shown, name = card(project, item), f"{wording.name(item)} ({wording.standing(item)})"
        cli.say("", cli.Heading(f"{number} of {len(found.waiting)}: {name}"))
        cli.say(*cli.block(shown.text))
        choice = _ask([*shown.choices, "skip", "quit"])
        if choice == "quit":
            return
        try:
            if choice != "skip":
                cli.say(*cli.written(decide(project, actor, item, choice)))
        except MnemaError as error:
            cli.say(f"Left as it is: {error}")
    cli.say("That was everything." if found.waiting else "Nothing is waiting.")


@click.command()
@click.argument("id")
@cli.writes
@cli.person_only("Promoting")
def promote(id: str, which: str | None, as_json: bool) -> None:
    """Share a private note, correction, skill or decision with the team."""
    cli.emit(promotion.promote(cli.project(), cli.actor(which), id), as_json, cli.written)


def _ask(choices: Sequence[str]) -> str:
    """The choice whose first letter is pressed, or "quit" at the end of the input."""
    by_key = {choice[0]: choice for choice in choices}
    cli.say("  ".join(f"[{key}]{choice[1:]}" for key, choice in by_key.items()))
    while key := click.getchar() if sys.stdin.isatty() else sys.stdin.read(1):
        if key.lower() in by_key:
            return by_key[key.lower()]
    return "quit"
