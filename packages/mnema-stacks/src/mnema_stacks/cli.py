"""`mnema stack`."""

from collections.abc import Sequence

import click

from mnema.sdk import MnemaError, cli, text
from mnema_stacks import (
    approvals,
    exporting,
    index,
    inspecting,
    installing,
    installs,
    lines,
    permissions,
    plans,
    removing,
    sources,
    targets,
)

SOURCE_HELP = "SOURCE is a folder, a .tar or .tar.gz file, or a git address."
dry_run_option = click.option("--dry-run", is_flag=True, help="Only show what would be done.")
tree_option = cli.scope(None, "The tree that the stack is in.")


def target_options(command: cli.Command) -> cli.Command:
    to = click.option("--to", metavar="FOLDER", help="A folder of your own; nothing is recorded.")
    return tree_option(to(command))


def source_options(command: cli.Command) -> cli.Command:
    at = click.option("--at", metavar="REVISION", help="A branch, tag or commit at a git address.")
    path = click.option("--path", default="", metavar="FOLDER", help="Its folder in the source.")
    return at(path(command))


def plan_options(command: cli.Command) -> cli.Command:
    expect = click.option("--expect", metavar="DIGEST", help="Go ahead if it has this digest.")
    hosts = click.option(
        "--host", "hosts", metavar="NAME", multiple=True, help="For this host, not those in use."
    )
    return expect(hosts(dry_run_option(command)))


@click.group()
def stack() -> None:
    """Install skills, subagents and rules that someone publishes."""


@stack.command(epilog=SOURCE_HELP)
@click.argument("source")
@source_options
@target_options
@click.option("--as", "name", metavar="NAME", help="Install it under another name.")
@plan_options
@cli.writes
@cli.person_only(permissions.add_command)
def add(
    source: str,
    at: str | None,
    path: str,
    scope: str | None,
    to: str | None,
    name: str | None,
    expect: str | None,
    hosts: Sequence[str],
    dry_run: bool,
    which: str | None,
    as_json: bool,
) -> None:
    """Show what a stack holds, and install it once you agree."""
    target = targets.choose(cli.project(), scope, to)
    request = plans.to_add(
        sources.load(source, at, path), sources.shown(source), target, name, hosts
    )
    _show_then_apply(request, expect, dry_run, which, as_json)


@stack.command(epilog=f"{SOURCE_HELP} With none, lost files and new hosts get the kept copy.")
@click.argument("name")
@click.argument("source", required=False)
@source_options
@target_options
@plan_options
@cli.writes
@cli.person_only(permissions.update_command)
def update(
    name: str,
    source: str | None,
    at: str | None,
    path: str,
    scope: str | None,
    to: str | None,
    expect: str | None,
    hosts: Sequence[str],
    dry_run: bool,
    which: str | None,
    as_json: bool,
) -> None:
    """Show what a new version changes, and install it once you agree."""
    if not source and (at or path):
        raise click.UsageError("--at and --path go with a SOURCE.")
    install = _find(name, scope, to)
    new = sources.load(source, at, path) if source else None
    request = plans.to_update(install, new, sources.shown(source or ""), hosts)
    _show_then_apply(request, expect, dry_run, which, as_json)


@stack.command()
@click.argument("name")
@target_options
@dry_run_option
@cli.writes
@cli.person_only(permissions.remove_command)
def remove(
    name: str, scope: str | None, to: str | None, dry_run: bool, which: str | None, as_json: bool
) -> None:
    """Delete a stack's unchanged files. Accepted decisions stay."""
    done = removing.remove(cli.project(), cli.actor(which), _find(name, scope, to), dry_run)
    cli.emit(done, as_json, lines.removal)


@stack.command("list")
@target_options
@cli.as_json
def list_stacks(scope: str | None, to: str | None, as_json: bool) -> None:
    """List the installed stacks."""
    project = cli.project()
    cli.emit(
        inspecting.survey(project, targets.searched(project, scope, to)), as_json, lines.listing
    )


@stack.command()
@click.argument("name")
@target_options
@cli.as_json
def show(name: str, scope: str | None, to: str | None, as_json: bool) -> None:
    """Show a stack's files, hooks and decisions."""
    cli.emit(inspecting.inspect(cli.project(), _find(name, scope, to)), as_json, lines.inspection)


@stack.command()
@click.argument("name")
@target_options
@cli.as_json
def diff(name: str, scope: str | None, to: str | None, as_json: bool) -> None:
    """Show how a stack's files were edited, and fail if they were."""
    found = inspecting.drift(cli.project(), _find(name, scope, to))
    cli.emit(found, as_json, lines.drift)
    cli.end(found.ok)


@stack.command()
@click.argument("name", required=False)
@target_options
@cli.as_json
def check(name: str | None, scope: str | None, to: str | None, as_json: bool) -> None:
    """Fail unless the files, the receipts and the record agree."""
    project = cli.project()
    found = inspecting.survey(project, targets.searched(project, scope, to), name)
    cli.emit(found, as_json, lines.check)
    cli.end(found.ok)


@stack.command()
@click.argument("name")
@click.argument("folder")
@target_options
@cli.writes
def export(
    name: str, folder: str, scope: str | None, to: str | None, which: str | None, as_json: bool
) -> None:
    """Write an installed stack to a new folder, as it was published."""
    done = exporting.export(cli.project(), cli.actor(which), _find(name, scope, to), folder)
    cli.emit(done, as_json, lines.export)


@stack.command("index")
@click.argument("folder", required=False)
@cli.as_json
def read_index(folder: str | None, as_json: bool) -> None:
    """List and check the stacks in a folder's index.json."""
    found = index.read(folder)
    cli.emit(found, as_json, lines.index)
    cli.end(found.ok)


@stack.command()
@click.argument("name")
@click.argument("hook")
@click.option("--from", "source", metavar="SOURCE", help="Read it there, not in the kept copy.")
@source_options
@tree_option
@cli.writes
@cli.person_only("Enabling a stack's hook")
def enable(
    name: str,
    hook: str,
    source: str | None,
    at: str | None,
    path: str,
    scope: str | None,
    which: str | None,
    as_json: bool,
) -> None:
    """Read a hook's script at a terminal, and keep your approval of it."""
    if not cli.at_terminal():
        raise MnemaError("a hook is enabled only at a terminal, where you can read its script")
    install = _find(name, scope)
    offered = approvals.offer(install, hook, sources.load(source, at, path) if source else None)
    click.echo(text.visible("\n".join(lines.offer(offered))), err=True)
    if click.prompt("To enable it, type its name", "", show_default=False, err=True) != hook:
        raise MnemaError("that is not its name, so the hook was not enabled")
    cli.emit(approvals.enable(cli.actor(which), install, offered), as_json, lines.hook)


@stack.command()
@click.argument("name")
@click.argument("hook")
@tree_option
@cli.writes
@cli.person_only("Disabling a stack's hook")
def disable(name: str, hook: str, scope: str | None, which: str | None, as_json: bool) -> None:
    """Take back your approval of a hook, and delete its script."""
    done = approvals.disable(cli.actor(which), _find(name, scope), hook)
    cli.emit(done, as_json, lines.hook)


def _find(name: str, scope: str | None, to: str | None = None) -> installs.Install:
    return installs.find(cli.project(), name, targets.searched(cli.project(), scope, to))


def _show_then_apply(
    request: plans.Request, expect: str | None, dry_run: bool, which: str | None, as_json: bool
) -> None:
    """Show the plan. Carry it out if `expect` has its digest, or a person at a terminal agrees."""
    if expect is not None:
        installing.check_expected(request.stack, expect)
    plan = plans.make(cli.project(), request)
    if plan.is_current:
        cli.emit(plan, as_json, lines.applied)
        return
    if dry_run or (expect is None and (as_json or not cli.at_terminal())):
        cli.emit(plan, as_json, lines.plan)
        again = f"Nothing was written. To go ahead, run it with --expect {plan.digest}"
        click.echo(f"\n{again}", err=True)
        cli.end(dry_run)
        return
    if not as_json:
        cli.say(*lines.plan(plan), "")
    if expect is None:
        click.confirm("Go ahead?", abort=True)
    cli.emit(
        installing.apply(cli.project(), cli.actor(which), request, plan), as_json, lines.applied
    )
