"""`mnema decision`."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

import click

from mnema.sdk import MnemaError, cli, rels, short, text, wording
from mnema_features.decisions import claimed, deciding, decisions, editor, permissions, settling
from mnema_features.decisions.options import selecting
from mnema_features.decisions.selection import select, to_accept
from mnema_features.recall.options import recalled_by_prompts
from mnema_features.terminal.free_text import takes_text

MOST_NAMED = 8

only_target = click.option("--only", metavar="TARGET", help="Only the guards on this target.")


@click.group()
def decision() -> None:
    """Record, accept, reject, supersede and list decisions."""


@decision.command(cls=takes_text("decision list", remove="decision --help"))
@click.argument("title", required=False)
@click.argument("rationale", required=False)
@click.option("--rule", metavar="TEXT", help="What to do, in a sentence or two. Agents get this.")
@click.option("--alternatives", metavar="TEXT", help="What was turned down.")
@click.option("--governs", metavar="PATH", multiple=True, help="Show it beside writes here.")
@click.option("--asks", metavar="PATH", multiple=True, help="Hold writes here for a person.")
@click.option("--refuses", metavar="PATH", multiple=True, help="Refuse writes here.")
@click.option("--accept", metavar="NOTE", help="Accept it at once.")
@recalled_by_prompts
@cli.dated
@cli.long_text
@cli.scope("public")
@cli.writes
@cli.person_only(permissions.record_command)
def record(
    title: str | None,
    rationale: str | None,
    rule: str | None,
    alternatives: str | None,
    governs: tuple[str, ...],
    asks: tuple[str, ...],
    refuses: tuple[str, ...],
    accept: str | None,
    recall: tuple[str, ...],
    situations: tuple[str, ...],
    valid_from: str | None,
    valid_until: str | None,
    stdin: bool,
    body_file: str | None,
    scope: str,
    which: str | None,
    as_json: bool,
) -> None:
    """Record what was decided and why. It starts as proposed.

    At a terminal, your editor opens if the title or the rationale is missing.
    """
    project, actor, why = cli.project(), cli.actor(which), cli.body(rationale, stdin, body_file)
    given = editor.Texts(title or "", rule or "", why or "", alternatives or "")
    writing: AbstractContextManager[editor.Texts | None] = nullcontext()
    if None in (title, why) and cli.at_terminal() and not (actor.which or stdin):
        project.expect(scope)
        writing = editor.editing(given)
    elif title is None:
        raise click.MissingParameter(param_hint="'TITLE'", param_type="argument")
    with writing as edited:
        if edited:
            title, why = edited.title, edited.rationale
            rule, alternatives = edited.rule or None, edited.alternatives or None
        result = decisions.record(
            project,
            actor,
            title or "",
            why,
            alternatives,
            paths={rels.GOVERNS: governs, rels.ASKS: asks, rels.REFUSES: refuses},
            accept=accept,
            valid=(valid_from, valid_until),
            scope=scope,
            cwd=os.getcwd(),
            rule=rule,
            recall=recall,
            situations=situations,
        )
    cli.emit(result, as_json, cli.written)


@decision.command()
@selecting("Every proposed decision of this project.")
@click.option("--note", help="Why. Asked for at a terminal.")
@cli.writes
@cli.person_only(permissions.accept_command)
def accept(
    ids: tuple[str, ...], every: bool, note: str | None, which: str | None, as_json: bool
) -> None:
    """Accept proposed decisions: all that are named, or none.

    A range, such as 3..7, and --all pass over those that are not proposed. --all also leaves out
    an imported decision whose file states a status other than accepted.
    """
    _decide("accept", ids, every, note, which, as_json)


@decision.command()
@selecting("Every proposed decision of this project.")
@click.option("--note", help="Why. Asked for at a terminal.")
@cli.writes
def reject(
    ids: tuple[str, ...], every: bool, note: str | None, which: str | None, as_json: bool
) -> None:
    """Reject proposed decisions: all that are named, or none.

    A range, such as 3..7, and --all pass over those that are not proposed.
    """
    _decide("reject", ids, every, note, which, as_json)


def _decide(
    action: str,
    ids: tuple[str, ...],
    every: bool,
    note: str | None,
    which: str | None,
    as_json: bool,
) -> None:
    project, actor = cli.project(), cli.actor(which)
    is_accept = action == "accept"
    selection = (
        to_accept(project, ids, every) if is_accept else select(project, ids, every, "proposed")
    )
    if note is None and selection.chosen and all(i.state == "proposed" for i in selection.chosen):
        if actor.which or as_json or not cli.at_terminal():
            raise MnemaError(f"to {action} a decision, say why with --note WHY")
        for item in selection.chosen:
            cli.say(wording.named(item), *(f"  {one}" for one in decisions.effects(project, item)))
        note = click.prompt(f"Why {action} {'it' if len(selection.chosen) == 1 else 'them'}")
    cli.emit(deciding.decide(project, actor, action, selection, note), as_json, _decided)


def _decided(done: deciding.Decided) -> Iterator[str]:
    for result in done.moved:
        yield from cli.written(result)
    if others := done.passed_over:
        named = [text.line(f"{item.label} ({item.state})") for item in others[:MOST_NAMED]]
        more = f" and {len(others) - MOST_NAMED:,} more" if others[MOST_NAMED:] else ""
        yield f"Passed over as not proposed: {', '.join(named)}{more}."
    if done.left_out:
        project = cli.project()
        left = ", ".join(claimed.named(project, item) for item in done.left_out)
        yield f"Left out, since their files do not say accepted: {left}. Name one to accept it."
    elif not done.moved:
        yield "Nothing there is proposed, so nothing was written."


@decision.command()
@click.argument("action", type=click.Choice(["accept", "reject"]))
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--note", required=True, help="Why.")
@cli.writes
@cli.person_only(permissions.move_command)
def move(action: str, ids: tuple[str, ...], note: str, which: str | None, as_json: bool) -> None:
    """The longer form of `accept` and `reject`."""
    moved = decisions.move(cli.project(), cli.actor(which), action, ids, note)
    lines = [line for result in moved for line in cli.written(result)]
    cli.emit(decisions.Moved(moved[0], moved), as_json, lambda _: lines)


@decision.command()
@click.argument("old")
@click.argument("new")
@click.option("--reason", help="Why it is replaced. Needed, unless it already is.")
@click.option("--carry/--no-carry", default=None, help="Give OLD's addresses to NEW.")
@click.option("--lift-guards", is_flag=True, help="Lift OLD's guards though NEW is not in force.")
@cli.writes
@cli.person_only(permissions.supersede_command)
def supersede(
    old: str,
    new: str,
    reason: str | None,
    carry: bool | None,
    lift_guards: bool,
    which: str | None,
    as_json: bool,
) -> None:
    """Replace a decision with a newer one."""
    project, actor = cli.project(), cli.actor(which)
    may_ask = reason and cli.at_terminal() and not as_json
    if may_ask and not lift_guards and (guards := decisions.guards_to_lift(project, old, new)):
        cli.say(*guards)
        question = "Its successor is not in force, and guards nothing until it is. Lift these now?"
        may_ask = lift_guards = click.confirm(question, default=False)
    if may_ask and carry is None and (rules := decisions.rules_to_carry(project, old, new)):
        cli.say(*rules)
        carry = click.confirm("Carry these addresses over to its successor?", default=True)
    result = decisions.supersede(project, actor, old, new, reason, bool(carry), lift_guards)
    cli.emit(result, as_json, cli.written)


@decision.command("carry")
@click.argument("id")
@click.option("--to", metavar="ID", help="The decision to take them, if not its latest successor.")
@only_target
@cli.writes
@cli.person_only("Putting a guard in force")
def carry_guards(
    id: str, to: str | None, only: str | None, which: str | None, as_json: bool
) -> None:
    """Give a superseded decision's lapsed guards to its successor."""
    cli.emit(settling.carry(cli.project(), cli.actor(which), id, to, only), as_json, cli.written)


@decision.command("drop")
@click.argument("id")
@click.option("--reason", required=True, help="Why.")
@only_target
@cli.writes
@cli.person_only("Dropping a guard")
def drop_guards(id: str, reason: str, only: str | None, which: str | None, as_json: bool) -> None:
    """Let a superseded decision's lapsed guards go."""
    cli.emit(settling.drop(cli.project(), cli.actor(which), id, reason, only), as_json, cli.written)


@decision.command("list")
@click.option("--state", type=click.Choice(decisions.STATES), help="Only decisions in this state.")
@cli.scope(None, "Only this tree.")
@cli.as_json
def listing(state: str | None, scope: str | None, as_json: bool) -> None:
    """List the decisions."""
    cli.emit(decisions.listing(cli.project(), state, scope), as_json, _listing)


def _listing(found: decisions.Decisions) -> list[str]:
    rows = []
    for item in found.decisions:
        standing = wording.standing(item).replace(" by a person", "")
        pin = ", pinned" if item.id in found.pinned else ""
        rows.append((item.label, short(item.id), standing + pin, item.title))
    lines = cli.table(rows, headers=("Decision", "Id", "State", "Title"))
    return lines or ['No decisions. To record one: mnema decision record "TITLE" "WHY"']
