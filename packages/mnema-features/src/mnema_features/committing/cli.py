"""`mnema record commit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from mnema.sdk import cli, text
from mnema_features.committing import permissions

if TYPE_CHECKING:
    from mnema_features.committing.commit import Commit


class RecordGroup(click.Group):
    """A group that sends whoever types `mnema record TITLE` to the command they meant."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:
            meant = "Did you mean 'mnema decision record' or 'mnema record commit'?"
            raise click.UsageError(f"{error.message} {meant}", ctx) from None


@click.group(cls=RecordGroup)
def record() -> None:
    """Commit the record by itself.

    To record a decision, use `mnema decision record`.
    """


@record.command("commit")
@click.option(
    "-m",
    "--message",
    "messages",
    multiple=True,
    help="The commit's message.  [default: one that names the decisions]",
)
@cli.writes
@cli.person_only(permissions.commit_command)
def commit_command(messages: tuple[str, ...], which: str | None, as_json: bool) -> None:
    """Commit .mnema alone, and leave other work as it is."""
    from mnema_features.committing.commit import commit

    cli.emit(commit(cli.project(warn=False), cli.actor(which), messages), as_json, _committed)


def _committed(made: "Commit") -> Iterator[str]:
    if not made.commit:
        yield "Nothing to commit: git has all of the record."
        yield from (f"  {note}" for note in made.notes)
        return
    yield from made.output.splitlines()
    events = f"{text.count(made.events, 'new event')} in " if made.events else ""
    sizes = events + text.count(len(made.files), "file")
    where = f" on {text.line(made.branch)}" if made.branch else ""
    subject, _, _ = made.message.partition("\n")
    yield f"Committed {sizes} as {made.commit[:12]}{where}: {subject}"
    yield from (f"  {note}" for note in made.notes)
