"""`mnema backup`."""

from collections.abc import Iterator
from functools import partial

import click

from mnema.sdk import cli, text
from mnema_features.backup import backup

passphrase = partial(cli.passphrase, "backup", "MNEMA_BACKUP_PASSPHRASE", "MNEMA_KEY_PASSPHRASE")


@click.group("backup")
def backup_group() -> None:
    """Carry your keys and your private and global trees in one file."""


@backup_group.command()
@click.argument("file")
@cli.writes
@cli.person_only("Making a backup")
def create(file: str, which: str | None, as_json: bool) -> None:
    """Write a new file, encrypted under a passphrase."""
    saved = backup.create(cli.project(), file, partial(passphrase, new=True))
    cli.emit(saved, as_json, _saved)


@backup_group.command()
@click.argument("file")
@click.option("--other-project", is_flag=True, help="Take another project's private tree.")
@cli.writes
@cli.person_only("Restoring a backup")
def restore(file: str, other_project: bool, which: str | None, as_json: bool) -> None:
    """Merge a backup into this machine and project."""
    done = backup.restore(cli.project(), file, passphrase, other_project)
    cli.emit(done, as_json, _restored)
    cli.end(done.ok)


def _saved(saved: backup.Saved) -> Iterator[str]:
    held = [*(f"the {scope} tree" for scope in saved.trees), text.count(saved.keys, "signing key")]
    yield f"Wrote {saved.file}: {', '.join(held)}."
    yield "  Keep it off this machine. Nothing opens it without the passphrase."
    if saved.seals:
        yield f"  It keeps the key of {text.count(saved.seals, 'sealed note')}, even if forgotten."


def _restored(done: backup.Restored) -> Iterator[str]:
    counts = {f"{tree.scope} tail": len(tree.added) + len(tree.extended) for tree in done.trees}
    counts |= {"signing key": len(done.keys), "seal key": done.seals}
    counts["private name"] = done.private_names
    listed = ", ".join(text.count(count, noun) for noun, count in counts.items() if count)
    yield f"Restored {listed or 'nothing new'}."
    for scope in (tree.scope for tree in done.trees if tree.signed_again):
        yield f"  The {scope} tree had been started anew here; the two are now one record."
    if done.withheld:
        yield f"  Left out the key of {text.count(done.withheld, 'forgotten or retracted note')}."
    yield from (f"  {note}" for note in done.notes)
    yield from (f"Conflict: {conflict}" for conflict in done.conflicts)
