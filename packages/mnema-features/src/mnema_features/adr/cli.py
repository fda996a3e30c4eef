"""`mnema decision import` and `mnema export`. Their parsers load only when one of them runs."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from mnema.sdk import MnemaError, cli, text
from mnema_features.adr import permissions

if TYPE_CHECKING:
    from mnema_features.adr.report import Imported


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option("--sync", is_flag=True, help="Also amend what changed. With no PATH, every source.")
@click.option("--dry-run", is_flag=True, help="Report what would happen, and write nothing.")
@click.option("--accept", metavar="NOTE", help="Apply each file's own status.")
@cli.scope("public")
@cli.writes
@cli.person_only(permissions.import_command)
def import_adrs(
    paths: tuple[str, ...],
    sync: bool,
    dry_run: bool,
    accept: str | None,
    scope: str,
    which: str | None,
    as_json: bool,
) -> None:
    """Import ADR folders, or the rules of an AGENTS.md."""
    from mnema_features.adr import importing

    project, actor = cli.project(), cli.actor(which)
    if sync:
        given = click.get_current_context().get_parameter_source("scope")
        tree = None if given is click.core.ParameterSource.DEFAULT else scope
        result = importing.sync(project, actor, paths, accept, dry_run, tree)
    elif paths:
        result = importing.import_adrs(project, actor, paths, accept, dry_run, scope)
    else:
        raise click.MissingParameter(param_hint="'PATH...'", param_type="argument")
    cli.emit(result, as_json, lambda found: _imported(found, accept is not None, sync))


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["madr", "json", "ocsf"]),
    required=True,
    help="What to write.",
)
@click.option("--out", metavar="DIR", help="The folder for MADR.  [default: docs/decisions]")
@click.option("--from", "since", metavar="DATE", help="For OCSF: no event before this date.")
@click.option("--to", "until", metavar="DATE", help="For OCSF: no event after this date.")
@click.option("--with-text", is_flag=True, help="For OCSF: include what each event says.")
@cli.scope("public", "The tree to export.")
@cli.as_json
@cli.person_only(permissions.export_command)
def export(
    form: str,
    out: str | None,
    since: str | None,
    until: str | None,
    with_text: bool,
    scope: str,
    as_json: bool,
) -> None:
    """Export the decisions as MADR or JSON, or the events as OCSF."""
    if form != "madr" and out is not None:
        raise MnemaError(f"{form.upper()} goes to standard output; drop --out, and redirect it")
    if form == "ocsf":
        from mnema_features.adr import ocsf

        found = ocsf.export(cli.project(), scope, since, until, with_text)
        if as_json:
            cli.emit(found, True, lambda _: ())
        else:
            sys.stdout.writelines(f"{text.to_json(event)}\n" for event in found.events)
        return
    if since is not None or until is not None or with_text:
        raise MnemaError("--from, --to and --with-text are for --format ocsf; drop them")
    from mnema_features.adr import exporting

    if form == "json":
        cli.emit(exporting.as_data(cli.project(), scope), True, lambda _: ())
        return
    done = exporting.as_madr(cli.project(), out, scope, os.getcwd())
    said = f"Exported {text.count(len(done.files), 'decision')} to {text.line(done.folder)}"
    cli.emit(done, as_json, lambda _: [said])


def _imported(result: "Imported", accepting: bool, syncing: bool) -> Iterator[str]:
    if not result.files:
        yield "Nothing has been imported yet. To start: mnema decision import PATH"
        return
    listed = [file for file in result.files if not (syncing and file.action == "unchanged")]
    rows = [(file.action, file.label or "", file.state or "", file.path) for file in listed]
    for row, file in zip(
        cli.table(rows, headers=("Action", "Decision", "State", "File")), listed, strict=True
    ):
        yield row
        if file.title:
            by = file.superseded_by and f"replaced by {file.superseded_by}"
            claims = ", ".join(filter(None, (file.status, file.date, by)))
            said = f"; the document claims: {text.line(claims)}" if claims else ""
            yield f'    "{text.line(file.title, 100)}"{said}'
        yield from (f"    {text.line(note)}" for note in file.notes)
    counts = Counter(file.action for file in result.files)
    total = ", ".join(f"{count:,} {action}" for action, count in counts.items())
    unwritten = " This was a dry run: nothing was written." if result.dry_run else ""
    yield cli.Heading(f"{total}.{unwritten}")
    if withheld := sum(bool(file.quarantine) for file in result.files):
        yield f"Quarantined, and so told to no agent until `mnema review`: {withheld:,}, as above."
    waiting = [file for file in listed if file.state == "proposed" and file.action != "removed"]
    if not accepting and any(file.status not in (None, "proposed", "unknown") for file in waiting):
        yield "To apply each file's own status, run this again with --accept NOTE"
    elif waiting:
        yield "What is proposed binds once accepted: mnema decision accept ID... --note WHY"
