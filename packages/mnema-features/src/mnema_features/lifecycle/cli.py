"""`mnema upgrade` and `mnema uninstall`."""

from collections.abc import Iterator, Sequence

import click
from attrs import evolve

from mnema.sdk import MnemaError, cli, text
from mnema_features.hosts.cli import relative
from mnema_features.lifecycle import purge, uninstall, upgrade

dry_run_option = click.option("--dry-run", is_flag=True, help="Only show what would change.")
HOME_ANSWER = "delete my keys"
BACK_UP = (
    "! marks what may have no other copy. To keep one first: `mnema backup create FILE` saves your "
    "keys and your private and global trees, and a commit saves the record."
)


@click.command("upgrade")
@dry_run_option
@cli.as_json
def upgrade_command(dry_run: bool, as_json: bool) -> None:
    """Refresh the entries and files that an earlier mnema wrote."""
    result = upgrade.upgrade(cli.project(), dry_run)
    cli.emit(result, as_json, _upgrade_lines)
    cli.end(result.ok)


@click.command("uninstall")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@dry_run_option
@click.option("--keep-user", is_flag=True, help="Keep the entries that serve all your projects.")
@click.option("--purge", is_flag=True, help="Delete this project's record and private tree too.")
@click.option("--home", is_flag=True, help="With --purge, delete your keys too. It always asks.")
@cli.writes
@cli.person_only("Uninstalling mnema")
def uninstall_command(
    yes: bool,
    dry_run: bool,
    keep_user: bool,
    purge: bool,
    home: bool,
    which: str | None,
    as_json: bool,
) -> None:
    """Take mnema out of every host and file, and keep the record."""
    if home and (keep_user or not purge):
        raise click.UsageError("--home goes with --purge, and not with --keep-user.")
    project, choices = cli.project(warn=False), uninstall.Choices(keep_user, purge, home)
    if not dry_run and (home or not yes):
        if as_json or not cli.at_terminal():
            raise MnemaError(_cannot_ask(home))
        choices = _ask(uninstall.uninstall(project, choices, dry_run=True), choices, yes)
        result = uninstall.uninstall(project, choices)
        cli.say(*_outcome_lines(result))
    else:
        result = uninstall.uninstall(project, choices, dry_run)
        cli.emit(result, as_json, _uninstall_lines)
    cli.end(result.ok)


def _cannot_ask(home: bool) -> str:
    if home:
        return (
            "nothing was changed: --home deletes your keys, so it asks at a terminal, even with -y"
        )
    return "nothing was changed: it cannot ask here; see the plan with --dry-run, then give -y"


def _ask(plan: uninstall.Uninstall, choices: uninstall.Choices, yes: bool) -> uninstall.Choices:
    """Show the plan, and return what the person agrees to."""
    cli.say(*_uninstall_lines(plan))
    if not yes and (plan.removed or plan.purged):
        click.confirm("Delete all that?" if plan.purged else "Go ahead?", abort=True)
    if not plan.home:
        return choices
    asked = f'To delete the mnema home too, type "{HOME_ANSWER}"'
    return evolve(choices, home=click.prompt(asked, default="", show_default=False) == HOME_ANSWER)


def _upgrade_lines(result: upgrade.Upgrade) -> Iterator[str]:
    for part in result.refreshed:
        done = "Would refresh" if result.dry_run else "Refreshed"
        yield f"{done} {part.part} ({part.scope} scope)."
        yield from (f"  {_shown(file)}" for file in part.files)
        if part.trust:
            yield f"  One step is yours again: {part.trust}"
    if result.ok and not result.refreshed:
        yield "There is nothing to refresh."
    yield from result.notes
    yield from _problem_lines(result.problems)


def _uninstall_lines(result: uninstall.Uninstall) -> Iterator[str]:
    take, delete = ("Would take", "Would delete") if result.dry_run else ("Took", "Deleted")
    user = [file for file in result.removed if file.scope == "user"]
    if user:
        spare = " (--keep-user spares these)" if result.dry_run else ""
        yield cli.Heading(f"{take} mnema out of your user settings, for ALL your projects{spare}:")
        yield from _file_rows(user, result.dry_run)
    if own := [file for file in result.removed if file not in user]:
        yield cli.Heading(f"{take} mnema out of this project:")
        yield from _file_rows(own, result.dry_run)
    if not result.removed and result.ok:
        yield "There is no hook, server entry, block or skill to take out."
    if result.kept:
        yield cli.Heading("Kept for all your projects, so they go on acting wherever a record is:")
        yield from (f"  {_shown(file)}" for file in result.kept)
    if result.purged:
        yield cli.Heading(f"{delete} this project's data:")
        yield from _data_rows(result.purged)
    if result.home:
        yield cli.Heading(f"{delete} the mnema home, which ALL your projects use:")
        yield from _data_rows(result.home)
    if result.dry_run and any(data.irreplaceable for data in (*result.purged, *result.home)):
        yield BACK_UP
    yield cli.Heading("Left for you:")
    yield from (f"  {_shown(one.name)}: {text.visible(one.why)}" for one in result.left)
    if result.record:
        yield f"The record stays in {_shown(result.record)}. To go back: mnema host install NAME"
    elif result.purged and not result.home:
        yield "Your keys and global tree stay in the mnema home; --purge --home deletes them."
    yield from _problem_lines(result.problems)


def _outcome_lines(result: uninstall.Uninstall) -> Iterator[str]:
    """What happened, for a person who has just read the plan."""
    yield f"Took mnema out of {text.count(len(result.removed), 'file')}."
    if result.purged:
        yield "Deleted this project's data."
    if not result.record:
        yield "Deleted the mnema home." if result.home else "The mnema home stays."
    yield from _problem_lines(result.problems)


def _file_rows(removed: Sequence[uninstall.Removed], dry_run: bool) -> list[str]:
    delete, edit = ("would delete", "would edit") if dry_run else ("deleted", "edited")
    rows = ((delete if one.deleted else edit, relative(one.path), one.what) for one in removed)
    return cli.table(rows, "  ")


def _data_rows(found: Sequence[purge.Data]) -> Iterator[str]:
    for data in found:
        yield f"  {'!' if data.irreplaceable else ' '} {_shown(data.path)}: {data.what}"


def _problem_lines(problems: Sequence[str]) -> Iterator[str]:
    return (f"Problem: {text.line(problem)}" for problem in problems)


def _shown(path: str) -> str:
    return text.line(relative(path))
