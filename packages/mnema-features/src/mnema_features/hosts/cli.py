"""`mnema host`, `mnema instructions` and `mnema rules-file`."""

import os
from collections.abc import Iterator

import click

from mnema.sdk import cli
from mnema_features.hosts import installs, instructions
from mnema_features.hosts.rules_file import rules_file

scope_option = click.option(
    "--scope",
    type=click.Choice(installs.SCOPES),
    help="For this project (the default), for you alone in it, or for all of your projects.",
)


@click.group()
def host() -> None:
    """Hand the record to an agent host."""


@host.command()
@click.argument("name")
@scope_option
@click.option("--dry-run", is_flag=True, help="Only show what would be written.")
@cli.as_json
def install(name: str, scope: str | None, dry_run: bool, as_json: bool) -> None:
    """Add mnema's hooks, server and skills to a host."""
    project = cli.project()
    result = instructions.with_reminders(project, installs.install(project, name, scope, dry_run))
    cli.emit(result, as_json, lambda _: install_lines(result, dry_run))


@host.command()
@click.argument("name")
@scope_option
@cli.writes
@cli.person_only("Removing mnema from a host")
def remove(name: str, scope: str | None, which: str | None, as_json: bool) -> None:
    """Take mnema's entries out of a host's settings."""
    cli.emit(installs.remove(cli.project(), name, scope), as_json, _removal_lines)


@host.command("list")
@cli.as_json
def list_hosts(as_json: bool) -> None:
    """List the hosts that have an adapter here."""
    cli.emit(installs.listing(cli.project()), as_json, _listing_lines)


@click.command("instructions")
@click.option(
    "--check", is_flag=True, help="Write nothing, and fail if a block is missing or stale."
)
@click.option("--remove", is_flag=True, help="Take the block out.")
@cli.as_json
def instructions_command(check: bool, remove: bool, as_json: bool) -> None:
    """Keep a short block on recording in AGENTS.md and its like."""
    if check and remove:
        raise click.UsageError("Give --check or --remove, not both.")
    result = instructions.update(cli.project(), write=not check, remove=remove)
    lines = [f"{file.path}: {_outcome(file, check, remove)}" for file in result.files]
    cli.emit(result, as_json, lambda _: lines or ["No file needs the block here."])
    cli.end(result.ok)


@click.command("rules-file")
@click.option("--host", "name", required=True, metavar="NAME", help="Whose format to use.")
@cli.as_json
def rules_file_command(name: str, as_json: bool) -> None:
    """Print the addressed rules in a host's scoped-rules format."""
    result = rules_file(cli.project(), name)
    cli.emit(result, as_json, lambda _: [result.text])
    if not as_json:
        plain = f"{name} has no scoped rules, so this is plain Markdown for its instructions."
        click.echo(f"Save this as {result.path}" if result.path else plain, err=True)


def install_lines(result: installs.HostChange, dry_run: bool) -> Iterator[str]:
    """The lines that report an install, here and in `mnema init`."""
    done, wrote = ("Would install", "would write") if dry_run else ("Installed", "wrote")
    done = done if result.files else "Already installed"
    yield f"{done} for {result.host} ({result.scope} scope)."
    yield from (f"  {wrote} {relative(file)}" for file in result.files)
    yield from (f"  {note}" for note in result.notes)
    if result.trust and not dry_run:
        yield f"One step is yours: {result.trust}"


def _removal_lines(result: installs.HostChange) -> Iterator[str]:
    done = "Removed from" if result.files else "Not installed for"
    yield f"{done} {result.host} ({result.scope} scope)."
    yield from (f"  restored {relative(file)}" for file in result.files)
    yield from (f"  {note}" for note in result.notes)


def _listing_lines(listing: installs.Hosts) -> Iterator[str]:
    headers = "Host", "Name", "Here", "Evidence", "State"
    rows = cli.table(map(_host_row, listing.hosts), headers=headers)
    yield from rows or ["No host adapter is installed."]
    if listing.absent:
        yield f"Without a package here: {', '.join(listing.absent)}"
    for name, why in listing.broken.items():
        yield f"The plugin {name} is broken and was skipped: {why}"


def _host_row(host: installs.HostState) -> list[str]:
    scopes = ", ".join(host.installed)
    state = f"installed ({scopes})" if scopes else f"mnema host install {host.name}"
    return [host.name, host.title, "found" if host.present else "not found", host.evidence, state]


def _outcome(file: instructions.InstructionFile, check: bool, remove: bool) -> str:
    if not file.changed:
        return instructions.LEFT_ALONE.get(file.state, "has no block" if remove else "up to date")
    if check:
        return f"{file.state}; run `mnema instructions`"
    return "removed" if remove else "written"


def relative(file: str) -> str:
    """A file as it is shown: from the working folder, if it is in there."""
    try:
        return file.removeprefix(os.getcwd() + os.sep)
    except FileNotFoundError:  # The working folder held only files of ours, and went with them.
        return file
