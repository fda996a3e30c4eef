"""First steps: the tour, init, status and the bare command."""

import os
from collections.abc import Iterator
from functools import partial

import click

from mnema.sdk import cli
from mnema_features.hosts.cli import installed
from mnema_features.setup import init as starting
from mnema_features.setup import permissions
from mnema_features.setup import status as glance


@click.command()
def tour() -> None:
    """See a decision stop a write, in a throwaway folder."""
    from mnema_features.setup.tour import tour

    for number, scene in enumerate(tour(), 1):
        cli.say(cli.Heading(f"{number}. {scene.title}"), f"  $ {scene.command}")
        cli.say(*cli.block(scene.output), "")
    cli.say("The folder and its home are deleted. To begin in a project of yours: mnema init")


@click.command()
@click.option("-y", "--yes", is_flag=True, help="Ask nothing, and install only the hosts named.")
@click.option("--hosts", metavar="A,B", help="Install into these hosts.")
@click.option(
    "--all-hosts", is_flag=True, help="Install into every host that has project settings."
)
@click.option("--dry-run", is_flag=True, help="Only show what would be written.")
@click.option(
    "--accepts", type=click.Choice(["yes", "no"]), help="Whether agents may accept decisions."
)
@click.option("--here", is_flag=True, help="Start a record here even inside another project.")
@cli.writes
@cli.person_only(permissions.init_command)
def init(
    yes: bool,
    hosts: str | None,
    all_hosts: bool,
    dry_run: bool,
    accepts: str | None,
    here: bool,
    which: str | None,
    as_json: bool,
) -> None:
    """Start a record in this folder. Safe to run again."""
    root, actor = starting.target(os.getcwd(), here), cli.actor(which)
    names = [name for name in (hosts or "").replace(",", " ").split() if name != "none"]
    asking = cli.at_terminal() and not yes and not as_json
    if all_hosts or (hosts is None and not yes and (asking or dry_run)):
        names += starting.candidates(root, present=not all_hosts)
    start = partial(
        starting.init, root, actor, [*dict.fromkeys(names)], accepts == "yes" if accepts else None
    )
    if asking and not dry_run:
        cli.say(*_started(start(dry_run=True), dry_run=True))
        click.confirm("Go ahead?", default=True, abort=True)
    started = start(dry_run=dry_run)
    cli.emit(started, as_json, lambda _: _started(started, dry_run))


@click.command()
@cli.as_json
def status(as_json: bool) -> None:
    """Show the record at a glance."""
    found = glance.status(cli.project())
    cli.emit(found, as_json, _status)
    cli.end(not found.problems)


@click.command()
def welcome() -> None:
    """Show the record at a glance, and what to do next."""
    project = cli.project()
    steps = [
        ("mnema tour", "see what it does, in a throwaway folder"),
        ("mnema init", "start a record here"),
    ]
    if project.exists:
        found = glance.status(project)
        cli.say(*_status(found))
        steps = list(_next_steps(found))
    else:
        cli.say(
            "mnema is the memory and decision record for coding agents. There is no record here."
        )
    cli.say("", cli.Heading("Next"), *cli.table([*steps, ("mnema --help", "every command")], "  "))


def _next_steps(found: glance.Status) -> Iterator[tuple[str, str]]:
    if found.proposed:
        yield "mnema decision list --state proposed", "see what waits for a person"
    yield 'mnema decision record "TITLE" "WHY"', "record a decision"
    if not found.hosts:
        yield "mnema host list", "hand the record to your agents"
    if found.uncommitted:
        yield "git add .mnema", "share the new events with the team"


def _started(started: starting.Started, dry_run: bool) -> Iterator[str]:
    folder = os.path.join(started.root, ".mnema")
    if not started.created:
        yield f"{folder} already holds a record."
    else:
        yield f"{'Would start' if dry_run else 'Started'} a record in {folder}."
    shown = [
        file
        for file in started.files
        if dry_run or not (started.created and file.startswith(".mnema"))
    ]
    yield from (f"  {'would write' if dry_run else 'wrote'} {file}" for file in shown)
    yield from (f"  {note}" for note in started.notes)
    for host in started.hosts:
        yield from installed(host, dry_run)
    if not dry_run and not started.hosts:
        for name in starting.candidates(started.root, present=True):
            yield f"Found {name} on this machine. To hand it the record: mnema host install {name}"
    if started.created and not dry_run:
        yield 'Commit .mnema with your code. Next: mnema decision record "TITLE" "WHY"'


def _status(found: glance.Status) -> Iterator[str]:
    events = f"{found.events:,}"
    if found.uncommitted is not None:
        events += f", {found.uncommitted:,} uncommitted"
    rows = [
        ("Decisions", f"{found.in_force:,} in force, {found.proposed:,} proposed"),
        ("Guards", f"{found.guards:,} in force"),
        ("Events", events + (f", {found.unsigned:,} unsigned" if found.unsigned else "")),
        ("Hosts", ", ".join(found.hosts) or "none installed"),
    ]
    yield cli.Heading(found.root)
    yield from cli.table(rows + [("Off", ", ".join(found.off))] * bool(found.off), "  ")
    yield from (f"Problem: {problem}" for problem in found.problems)
