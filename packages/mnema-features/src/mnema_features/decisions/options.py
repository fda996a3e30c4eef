"""The arguments of a command that takes several decisions."""

from collections.abc import Callable

import click

from mnema.sdk import cli


def selecting(all_means: str) -> Callable[[cli.Command], cli.Command]:
    """The `ids` and `every` that `selection.select` reads."""
    ids = click.argument("ids", metavar="[ID|RANGE]...", nargs=-1)
    every = click.option("--all", "every", is_flag=True, help=all_means)
    return lambda command: ids(every(command))
