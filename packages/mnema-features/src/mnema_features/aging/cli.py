"""`mnema aging`."""

from collections.abc import Iterator

import click

from mnema.sdk import cli, text, wording
from mnema_features.aging import MIN_COMMITS
from mnema_features.aging.aging import Aging, aging


@click.command("aging")
@click.option(
    "--min-commits",
    type=int,
    default=MIN_COMMITS,
    show_default=True,
    metavar="N",
    help="How many commits are many.",
)
@click.option("--whole-repository", is_flag=True, help="Count addresses such as . and ** too.")
@cli.as_json
def list_aged(min_commits: int, whole_repository: bool, as_json: bool) -> None:
    """List decisions whose paths changed a lot since acceptance."""
    cli.emit(aging(cli.project(), min_commits, whole_repository), as_json, _lines)


def _lines(found: Aging) -> Iterator[str]:
    if found.git:
        yield cli.Heading(
            f"{len(found.aged)} of {text.count(found.looked, 'decision')} with paths saw "
            f"{text.count(found.min_commits, 'commit')} or more since acceptance."
        )
    rows = (
        (
            f"{text.count(one.commits, 'commit')} since {one.accepted_at[:10]}",
            wording.named(one.item) if one.item else one.id,
            text.line(", ".join(one.addresses), 80),
        )
        for one in found.aged
    )
    yield from cli.table(rows, "  ", ("Changes", "Decision", "Addresses"))
    if found.aged:
        yield "Change does not make a decision wrong. Check that each still holds, or supersede it."
    yield from found.notes
