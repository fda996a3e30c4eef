"""`mnema adopt`. Its readers load only when it runs."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import click

from mnema.sdk import Actor, Project, cli, text

if TYPE_CHECKING:
    from mnema_features.adopt.report import Adopted, Adoption

MAX_GUARDS_SHOWN, MAX_PLACES = 4, 3
NOTHING_FOUND = (
    "Found no ADR folder, no rule in a file such as AGENTS.md, and no generated file.",
    "To name a folder or file yourself: mnema decision import PATH",
)


@click.command("adopt")
@click.option("--dry-run", is_flag=True, help="Report what would be proposed, and write nothing.")
@click.option("-y", "--yes", is_flag=True, help="Propose without asking. Nothing is accepted.")
@click.option("--codeowners", is_flag=True, help="Also propose asking before owned paths change.")
@cli.scope("public")
@cli.writes
def adopt_command(
    dry_run: bool, yes: bool, codeowners: bool, scope: str, which: str | None, as_json: bool
) -> None:
    """Propose the rules that this repository already has, as decisions."""
    from mnema_features.adopt.adopting import adopt

    run = partial(adopt, cli.project(), cli.actor(which), scope, codeowners)
    if cli.at_terminal() and cli.project().exists and not (yes or as_json or dry_run):
        _ask_first(run)
    else:
        cli.emit(run(dry_run), as_json, lambda done: [*_listing(done), *_outcome(done)])


def offer(root: str, actor: Actor, asking: bool) -> None:
    """Offer `adopt` to a project that has just started, if it has rules in its files."""
    from mnema_features.adopt import finding

    with Project(root, cli.registry(), raw=not actor.which) as project:
        if not (places := finding.at_a_glance(project)):
            return
        more = f" and {len(places) - MAX_PLACES:,} more" if len(places) > MAX_PLACES else ""
        cli.say(f"This repository has rules in {text.line(', '.join(places[:MAX_PLACES]))}{more}.")
        if asking and click.confirm("See what mnema would propose from them?", default=True):
            from mnema_features.adopt.adopting import adopt

            _ask_first(partial(adopt, project, actor, project.main_scope, False))
        else:
            cli.say("To propose them as decisions: mnema adopt")


def _ask_first(run: Callable[[bool], "Adopted"]) -> None:
    """Show a dry run, and carry it out if the person agrees."""
    plan = run(True)
    cli.say(*_listing(plan))
    question = f"Propose {_total(plan)}? None binds until you accept it."
    agreed = plan.new and click.confirm(question, default=True)
    cli.say(*_outcome(run(False) if agreed else plan))


def _listing(result: "Adopted") -> Iterator[str]:
    """What is new or needs attention, under the name of where it was found."""
    shown = (
        one
        for one in result.found
        if one.action in ("new", "updated", "changed", "failed") or _is_unread(one)
    )
    for place, own in groupby(shown, _place):
        yield cli.Heading(text.line(place))
        for one in own:
            yield from _lines(one, named=one.source != place and one.kind == "adr")
        yield ""


def _place(one: "Adoption") -> str:
    if one.kind == "adr":
        return one.source.rpartition("/")[0]
    return "Generated files" if one.kind == "generated" else one.source


def _is_unread(one: "Adoption") -> bool:
    return one.kind == "adr" and one.action == "skipped"


def _lines(one: "Adoption", named: bool) -> Iterator[str]:
    if not one.title:
        name = f"{text.line(one.source.rpartition('/')[2])}: " if named else ""
        yield f"  {name}{text.line(' '.join(one.notes))}"
        return
    state = f" ({one.state})" if one.state not in (None, "proposed") else ""
    yield f"  {one.label or '-'} {text.line(one.title, 120)}{state}"
    details = [guard.effect for guard in one.guards[:MAX_GUARDS_SHOWN]]
    if len(one.guards) > MAX_GUARDS_SHOWN:
        details.append(f"and {len(one.guards) - MAX_GUARDS_SHOWN:,} more")
    if one.governs and not all(map(one.source.startswith, one.governs)):
        details.insert(0, f"governs {', '.join(one.governs)}")
    yield from (f"      {text.line(said, 240)}" for said in (*details, *one.notes))


def _outcome(result: "Adopted") -> Iterator[str]:
    counts = Counter(one.action for one in result.found)
    if counts.keys() <= {"skipped"}:
        yield from NOTHING_FOUND
    elif not result.new:
        yield cli.Heading("Nothing new to propose.")
    elif result.dry_run:
        yield cli.Heading(f"Would propose {_total(result)}. Nothing was written.")
    else:
        yield cli.Heading(f"Proposed {_total(result)}.")
    others = {"unchanged": "already recorded", "duplicate": "said twice", "failed": "not read"}
    if said := [
        f"{counts[action]:,} {words}" for action, words in others.items() if counts[action]
    ]:
        yield f"Left out: {', '.join(said)}."
    yield from map(text.line, result.notes)
    if result.new and not result.dry_run:
        yield "Nothing binds until a person accepts it. Next: mnema review"


def _total(result: "Adopted") -> str:
    guarded = sum(bool(one.guards) for one in result.found)
    return f"{text.count(result.new, 'decision')}, {guarded:,} with a guard"
