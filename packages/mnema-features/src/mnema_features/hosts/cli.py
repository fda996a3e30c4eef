"""`mnema host`, `instructions` and `rules-file`."""

import os
from collections.abc import Iterator

import click

from mnema.sdk import cli
from mnema_features.hosts import hosts
from mnema_features.hosts import instructions as blocks
from mnema_features.hosts.rules_file import rules_file

scope = click.option(
    "--scope",
    type=click.Choice(hosts.SCOPES),
    help="For this project (the default), or for all of yours.",
)


@click.group()
def host() -> None:
    """Hand the record to an agent host."""


@host.command()
@click.argument("name")
@scope
@click.option("--dry-run", is_flag=True, help="Only show what would be written.")
@cli.as_json
def install(name: str, scope: str | None, dry_run: bool, as_json: bool) -> None:
    """Add mnema's hooks and server to a host's settings."""
    result = hosts.install(project := cli.project(), name, scope, dry_run)
    result = result._replace(notes=result.notes + blocks.reminders(project))
    cli.emit(result, as_json, lambda _: installed(result, dry_run))


@host.command()
@click.argument("name")
@scope
@cli.writes
@cli.person_only("Removing mnema from a host")
def remove(name: str, scope: str | None, which: str | None, as_json: bool) -> None:
    """Take mnema's entries out of a host's settings."""
    cli.emit(hosts.remove(cli.project(), cli.actor(which), name, scope), as_json, _removed)


@host.command("list")
@cli.as_json
def listing(as_json: bool) -> None:
    """List the hosts that have an adapter here."""
    cli.emit(hosts.listing(cli.project()), as_json, _listing)


@click.command()
@click.option(
    "--check", is_flag=True, help="Write nothing, and fail if a block is missing or stale."
)
@click.option("--remove", is_flag=True, help="Take the block out.")
@cli.as_json
def instructions(check: bool, remove: bool, as_json: bool) -> None:
    """Keep a short block on recording in AGENTS.md and its like."""
    if check and remove:
        raise click.UsageError("Give --check or --remove, not both.")
    result = blocks.keep(cli.project(), write=not check, remove=remove)
    change = "{}; run `mnema instructions`" if check else "removed" if remove else "written"
    same = "has no block" if remove else "up to date"
    states = [
        change.format(e.state) if e.changed else blocks.ADVICE.get(e.state, same)
        for e in result.files
    ]
    lines = [f"{file.path}: {state}" for file, state in zip(result.files, states, strict=True)]
    cli.emit(result, as_json, lambda _: lines)
    cli.end(result.ok)


@click.command("rules-file")
@click.option("--host", "name", required=True, metavar="NAME", help="Whose format to use.")
@cli.as_json
def scoped_rules(name: str, as_json: bool) -> None:
    """Print the addressed rules in a host's scoped-rules format."""
    result = rules_file(cli.project(), name)
    cli.emit(result, as_json, lambda _: [result.text])
    if not as_json:
        plain = f"{name} has no scoped rules, so this is plain Markdown for its instructions."
        click.echo(f"Save this as {result.path}" if result.path else plain, err=True)


def installed(result: hosts.Installed, dry_run: bool = False) -> Iterator[str]:
    done, wrote = ("Would install", "would write") if dry_run else ("Installed", "wrote")
    done = done if result.files else "Already installed"
    yield f"{done} for {result.host} ({result.scope} scope)."
    yield from (f"  {wrote} {_shown(file)}" for file in result.files)
    yield from (f"  {note}" for note in result.notes)
    if result.trust and not dry_run:
        yield f"One step is yours: {result.trust}"


def _removed(result: hosts.Installed) -> Iterator[str]:
    done = "Removed from" if result.files else "Not installed for"
    yield f"{done} {result.host} ({result.scope} scope)."
    yield from (f"  restored {_shown(file)}" for file in result.files)


def _listing(found: hosts.Hosts) -> Iterator[str]:
    rows = [
        (
            each.name,
            each.title,
            "found" if each.present else "not found",
            each.evidence,
            f"installed ({', '.join(each.installed)})"
            if each.installed
            else f"mnema host install {each.name}",
        )
        for each in found.hosts
    ]
    yield from cli.table(rows) or ["No host adapter is installed."]
    if found.absent:
        yield f"Without a package here: {', '.join(found.absent)}"
    yield from (
        f"The plugin {name} is broken and was skipped: {why}" for name, why in found.broken.items()
    )


def _shown(file: str) -> str:
    return file.removeprefix(os.getcwd() + os.sep)
