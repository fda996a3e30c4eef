"""`mnema tail list` and `mnema tail prune`."""

from collections.abc import Iterator, Sequence

import click

from mnema.sdk import MnemaError, cli, text
from mnema_features.keys import people
from mnema_features.tails import listing, permissions, pruning
from mnema_features.tails.listing import SHORT, Tail
from mnema_features.tails.pruning import Prune

MAX_HOLDINGS = 2
HISTORY = (
    "Git's history and other clones still hold whatever was committed. Commit with `mnema record "
    "commit`; `mnema ci` will ask for an approval."
)


@click.command("list")
@click.argument("entry", required=False)
@click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="How many to show."
)
@click.option("--all", "every", is_flag=True, help="Show every tail.")
@cli.scope("public", "The tree to list.")
@cli.as_json
def list_command(entry: str | None, limit: int, every: bool, scope: str, as_json: bool) -> None:
    """List the newest tails, or those with events of one ENTRY."""
    found = listing.listing(cli.project(), scope, entry, None if every else limit)
    cli.emit(found, as_json, _listed)


@click.command("prune")
@click.argument("tails", metavar="TAIL...", nargs=-1, required=True)
@click.option("--reason", help="Why. It is recorded, and needed unless this is a dry run.")
@click.option("--dry-run", is_flag=True, help="Say what would be lost, and change nothing.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@cli.scope("public", "The tree that holds the tails.")
@cli.writes
@cli.person_only(permissions.prune_command)
def prune_command(
    tails: tuple[str, ...],
    reason: str | None,
    dry_run: bool,
    yes: bool,
    scope: str,
    which: str | None,
    as_json: bool,
) -> None:
    """Take whole tails out of the record, and keep a copy."""
    if dry_run:
        result = pruning.plan(cli.project(), scope, tails)
        cli.emit(result, as_json, lambda _: [*_plan(result), _outcome(result)])
        cli.end(result.ok)
        return
    if reason is None:
        raise MnemaError("say why with --reason, or see what would be lost with --dry-run")

    def agrees(planned: Prune) -> bool:
        if as_json:
            return yes
        cli.say(*_plan(planned))
        return yes or (cli.at_terminal() and click.confirm("Prune?", err=True))

    result = pruning.prune(cli.project(), cli.actor(which), scope, tails, reason, agrees)
    cli.emit(result, as_json, lambda _: [*(() if result.ok else _plan(result)), _outcome(result)])
    if result.done and scope == "public" and cli.project().git and not as_json:
        cli.say(HISTORY)
    cli.end(result.done)


def _listed(found: listing.Tails) -> Iterator[str]:
    yield from _table(found.tails)
    sizes = f"{text.count(found.total, 'tail')} with {text.count(found.events, 'event')}"
    rest = f" These are the newest {len(found.tails):,}; --all shows every one."
    yield f"{sizes}, in the {found.scope} tree.{rest if len(found.tails) < found.total else ''}"


def _table(tails: Sequence[Tail]) -> list[str]:
    rows = [
        (
            tail.id[-SHORT:],
            tail.last[:10],
            people.label(tail.who, tail.name),
            text.count(tail.events, "event"),
            _holdings(tail),
        )
        for tail in tails
    ]
    return cli.table(rows, headers=("Tail", "Last written", "By", "Size", "Holds"))


def _holdings(tail: Tail) -> str:
    """The little that tells a tail from the others."""
    named = [text.line(decision, 50) for decision in tail.decisions]
    named += (f"acts on {label}" for label in tail.acts_on)
    named = named or list(tail.kinds)
    more = f" and {len(named) - MAX_HOLDINGS:,} more" if len(named) > MAX_HOLDINGS else ""
    marked = " (marked as pruned)" if tail.marked_pruned else ""
    return ", ".join(named[:MAX_HOLDINGS]) + more + marked


def _plan(planned: Prune) -> Iterator[str]:
    yield from _table(planned.tails)
    sections = {
        "Entries": planned.entries,
        "Guards": planned.guards,
        "Keys": planned.keys,
        "Stamps": planned.stamps,
        "In the way": planned.obstacles,
    }
    for heading, lines in sections.items():
        if lines:
            yield cli.Heading(f"{heading}:")
            yield from (f"  {line}" for line in lines)
    if not any(sections.values()):
        yield "No decision, note, guard or key would be lost."


def _outcome(result: Prune) -> str:
    if result.done:
        return f"Pruned {text.count(len(result.tails), 'tail')}. The copy is in {result.saved}"
    if result.obstacles:
        return "Nothing was pruned: the record cannot do without this."
    return "Nothing was pruned. To go ahead, give --reason WHY and --yes."
