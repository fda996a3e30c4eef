"""`mnema tail`, and its commands that mend a record."""

import os
from collections.abc import Iterator, Sequence

import click

from mnema.sdk import cli, files, text
from mnema_features.integrity import lost, permissions, relink, repair
from mnema_features.integrity.closing import Consent

no_reissue = click.option(
    "--no-reissue", is_flag=True, help="Sign no tail's events anew; leave that to its author."
)


@click.group()
def tail() -> None:
    """Mend a record that git or an editor broke."""


@tail.command("repair")
@click.option(
    "--set-aside", is_flag=True, help="Move lines that nothing vouches for to the saved copy."
)
@no_reissue
@cli.writes
@cli.person_only(permissions.repair_command)
def repair_command(set_aside: bool, no_reissue: bool, which: str | None, as_json: bool) -> None:
    """Restore damaged or missing lines, keys and foundings."""
    project = cli.project(warn=False)
    result = repair.repair(project, cli.actor(which), set_aside, _consent(no_reissue))
    cli.emit(result, as_json, _repaired)
    cli.end(result.ok)


@tail.command("relink")
@click.option("--reason", default="two branches each ran init", help="Why.")
@no_reissue
@cli.writes
@cli.person_only("Joining two records")
def relink_command(reason: str, no_reissue: bool, which: str | None, as_json: bool) -> None:
    """Join two records, after two branches each ran init."""
    result = relink.relink(cli.project(), cli.actor(which), reason, _consent(no_reissue))
    cli.emit(result, as_json, _relinked)
    cli.end(result.ok)


@tail.command("restore")
@click.option("--dismiss", is_flag=True, help="Leave them out, and stop reporting them.")
@cli.writes
@cli.person_only("Changing a record that verifies")
def restore_command(dismiss: bool, which: str | None, as_json: bool) -> None:
    """Bring back the committed events that this branch has lost."""
    result = lost.restore(cli.project(), dismiss)
    cli.emit(result, as_json, _restored)


def _consent(no_reissue: bool) -> Consent:
    def consent(question: str) -> bool:
        if no_reissue or not cli.at_terminal():
            return not no_reissue
        return click.confirm(f"{question} Sign them anew?", default=True, err=True)

    return consent


def _repaired(result: repair.Repaired) -> Iterator[str]:
    yield from (f"mended {text.line(files.relative(file))}" for file in result.mended)
    yield from (f"Back in the record: {decision}" for decision in result.returned)
    yield from _reissued(result.reissued, result.saved)
    yield from (f"No longer in force: {text.line(guard)}" for guard in result.lifted)
    yield from (f"Still wrong: {text.line(problem)}" for problem in result.problems)
    yield from (f"Left out: {text.line(advice)}" for advice in result.withheld)
    if result.ok:
        yield _verifies(result.mended) if result.mended or result.withheld else "Nothing to repair."


def _verifies(mended: list[str]) -> str:
    public = os.path.join(cli.project().paths["public"], "")
    shared = any(file.startswith((f"{public}keys", f"{public}tails")) for file in mended)
    return "The record verifies." + (" Commit .mnema." if shared else "")


def _reissued(tails: Sequence[str], saved: str | None) -> Iterator[str]:
    if tails:
        yield f"Reissued {text.count(len(tails), 'tail')}: the same events, signed anew."
    if saved:
        yield f"The files as they were are kept in {saved}"


def _restored(result: lost.Restored) -> Iterator[str]:
    tails = text.count(len(result.tails), "tail")
    if not result.tails:
        yield "This branch has lost nothing."
    elif result.dismissed:
        yield f"Left out for good: {tails}."
    else:
        yield from (f"Back in the record: {text.line(title)}" for title in result.titles)
        yield f"Restored and staged {tails}. Commit .mnema."


def _relinked(result: relink.Relinked) -> Iterator[str]:
    if result.relinked:
        yield f"Relinked {text.count(len(result.relinked), 'tail')}. Commit .mnema."
    if result.signed_again:
        tails = text.count(len(result.signed_again), "tail")
        yield f"Signed {tails} again for the other record, with no event changed. Commit .mnema."
    yield from _reissued(result.reissued, result.saved)
    if result.reissued and not (result.relinked or result.signed_again):
        yield "Commit .mnema."
    for key in result.waiting:
        yield f"The owner of key {key[:12]} must run `mnema tail relink` too."
    if not result.ok and not result.waiting:
        yield "The record does not verify yet; run `mnema tail repair`."
    if result.ok and not (result.relinked or result.signed_again or result.reissued):
        yield "Every tail already belongs to one record."
