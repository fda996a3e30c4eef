"""`mnema pages`."""

from collections.abc import Iterator

import click

from mnema.sdk import cli, text
from mnema_features.pages import mending


@click.command("pages")
@click.option("--base", metavar="REV", help="Mend what is committed since this branch, too.")
@cli.as_json
def pages_command(base: str | None, as_json: bool) -> None:
    """Write the record's missing or wrong Markdown pages again."""
    cli.emit(mending.mend(cli.project(), base), as_json, _lines)


def _lines(done: mending.Mended) -> Iterator[str]:
    yield from (f"wrote {text.line(path)}" for path in done.written)
    yield from (f"removed {text.line(path)}" for path in done.removed)
    if done.saved:
        yield f"The files as they were are in {text.line(done.saved)}."
    yield "Add .mnema to git, and commit." if done.written or done.removed else "Nothing to mend."
