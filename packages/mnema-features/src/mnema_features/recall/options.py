"""The command-line options that several features share with recall."""

import click

from mnema.sdk import cli

# Settings for a command whose argument may start with a dash.
ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

include_raw = click.option("--include-raw", "raw", is_flag=True, help="Include quarantined text.")
replacing = click.option("--replaces", metavar="ID", help="The note that this one replaces.")


def cued(command: cli.Command) -> cli.Command:
    """The options that make a `Cues`."""
    for option in (
        click.option("--tag", "tags", metavar="TAG", multiple=True, help="A tag."),
        click.option(
            "--before", metavar="COMMAND", multiple=True, help="Recall it before this command."
        ),
        click.option(
            "--at", metavar="PATH", multiple=True, help="Recall it when this path is written."
        ),
        click.option(
            "--recall",
            metavar="WORD",
            multiple=True,
            help="Recall it when a prompt has this word or phrase.",
        ),
    ):
        command = option(command)
    return command
