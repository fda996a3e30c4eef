"""`mnema witness`."""

from collections.abc import Iterator
from typing import Any

import click

from mnema.sdk import cli, files, text
from mnema_witness import calendars, signers, stamping, upgrading
from mnema_witness.trees import Stamped

MAX_FILES_SHOWN = 10

with_global = click.option("--global", "with_global", is_flag=True, help="Include the global tree.")
again = click.option("--again", is_flag=True, help="Also stamp what has a stamp of this kind.")
ts_names = click.option(
    "--ts-names",
    is_flag=True,
    help="Write into every tail, where the TypeScript mnema looks. Two branches may then conflict.",
)


@click.group()
def witness() -> None:
    """Have an outsider vouch that the record existed by a date."""


@witness.command("stamp")
@click.option(
    "--calendar",
    "calendar_urls",
    metavar="URL",
    multiple=True,
    help="An OpenTimestamps calendar to ask, in place of the public ones. May be repeated.",
)
@click.option("--tsa", metavar="URL", help="An RFC 3161 authority to ask, in their place.")
@click.option("--tsa-roots", metavar="FILE", help="Check its reply against these PEM certificates.")
@with_global
@again
@ts_names
@cli.as_json
def stamp_command(as_json: bool, **options: Any) -> None:
    """Send a hash of the record to be timestamped."""
    result = stamping.stamp(cli.project(), **options)
    _finish(result, as_json, "Everything has a stamp already.")


@witness.command("upgrade")
@click.option(
    "--calendar",
    "calendar_urls",
    metavar="URL",
    multiple=True,
    help="A calendar that may be asked, besides the public ones. May be repeated.",
)
@click.option(
    "--explorer",
    metavar="URL",
    default=calendars.PUBLIC_EXPLORER,
    show_default=True,
    help="Where block headers come from.",
)
@with_global
@ts_names
@cli.as_json
def upgrade_command(as_json: bool, **options: Any) -> None:
    """Complete the OpenTimestamps proofs that Bitcoin has confirmed."""
    _finish(upgrading.upgrade(cli.project(), **options), as_json, "No proof is pending.")


@witness.command("sigstore")
@with_global
@again
@ts_names
@cli.as_json
@cli.person_only("Publishing a name in Sigstore's log")
def sigstore_command(as_json: bool, **options: Any) -> None:
    """Sign the record through Sigstore, which publishes your e-mail address or workflow.

    It needs the sigstore package, and has not been run against the real service.
    """
    _finish(signers.sign(cli.project(), **options), as_json, "Everything has a bundle already.")


def _finish(result: Stamped, as_json: bool, nothing_to_do: str) -> None:
    cli.emit(result, as_json, lambda _: _lines(result, nothing_to_do))
    cli.end(result.ok)


def _lines(result: Stamped, nothing_to_do: str) -> Iterator[str]:
    yield from (f"Warning: {text.line(warning)}" for warning in result.warnings)
    yield from (f"Wrote {files.relative(file)}" for file in result.files[:MAX_FILES_SHOWN])
    if more := result.files[MAX_FILES_SHOWN:]:
        yield f"and {len(more)} more"
    if result.pending:
        pending = text.count(result.pending, "proof")
        yield f"Pending: {pending}. Bitcoin takes a few hours; then run `mnema witness upgrade`."
    public = cli.project().paths.get("public")
    if (
        public
        and not cli.project().is_private
        and any(files.inside(f, public) for f in result.files)
    ):
        yield "Commit .mnema."
    if not result.ok:
        yield "FAILED: mend what the warnings name, or try again later."
    elif not result.files and not result.pending:
        yield nothing_to_do
