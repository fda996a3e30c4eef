"""`mnema backup`."""

from collections.abc import Iterator
from functools import partial

import click

from mnema.sdk import cli, text
from mnema_features.backup import backup as backups

passphrase = partial(cli.passphrase, "backup", "MNEMA_BACKUP_PASSPHRASE", "MNEMA_KEY_PASSPHRASE")


@click.group()
def backup() -> None:
    """Carry your keys and your private and global trees in one file."""


@backup.command()
@click.argument("file")
@cli.writes
@cli.person_only("Making a backup")
def create(file: str, which: str | None, as_json: bool) -> None:
    """Write a new file, encrypted under a passphrase."""
    saved = backups.create(cli.project(), cli.actor(which), file, partial(passphrase, new=True))
    cli.emit(saved, as_json, _saved)


@backup.command()
@click.argument("file")
@click.option("--other-project", is_flag=True, help="Take another project's private tree.")
@cli.writes
@cli.person_only("Restoring a backup")
def restore(file: str, other_project: bool, which: str | None, as_json: bool) -> None:
    """Merge a backup into this machine and project."""
    done = backups.restore(cli.project(), cli.actor(which), file, passphrase, other_project)
    cli.emit(done, as_json, _restored)
    cli.end(done.ok)


def _saved(saved: backups.Saved) -> Iterator[str]:
    held = [*(f"the {each} tree" for each in saved.trees), text.count(saved.keys, "signing key")]
    yield f"Wrote {saved.file}: {', '.join(held)}."
    yield "  Keep it off this machine. Nothing opens it without the passphrase."
    if saved.seals:
        yield f"  It keeps the key of {text.count(saved.seals, 'sealed note')}, even if forgotten."


def _restored(done: backups.Restored) -> Iterator[str]:
    counts = [(len(e.added) + len(e.extended), f"{e.scope} tail") for e in done.trees]
    counts += [(len(done.keys), "signing key"), (done.seals, "seal key")]
    counts.append((done.private_names, "private name"))
    yield f"Restored {', '.join(text.count(*each) for each in counts if each[0]) or 'nothing new'}."
    for each in (each for each in done.trees if each.signed_again):
        yield f"  The {each.scope} tree had been started anew here; the two are now one record."
    if done.withheld:
        yield f"  Left out the key of {text.count(done.withheld, 'forgotten or retracted note')}."
    yield from (f"  {note}" for note in done.notes)
    yield from (f"Conflict: {each}" for each in done.conflicts)
