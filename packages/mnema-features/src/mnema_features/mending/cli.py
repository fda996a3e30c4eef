"""`mnema decision amend`, `retire` and `restore`. Every `decision` command loads this."""

import click

from mnema.sdk import MnemaError, cli
from mnema_features.mending import named_agent

required_reason = click.option("--reason", required=True, help="Why.")


@click.command()
@click.argument("id")
@click.option("--title", metavar="TEXT", help="The new title.")
@click.option("--rationale", metavar="TEXT", help="The new reasons.")
@click.option("--rule", metavar="TEXT", help="The new rule. An empty one takes it away.")
@click.option("--alternatives", metavar="TEXT", help="What was turned down; may be empty.")
@cli.long_text
@click.option("--reason", help="Why it is amended.")
@cli.writes
@cli.person_only(named_agent.required)
def amend(
    id: str,
    title: str | None,
    rationale: str | None,
    rule: str | None,
    alternatives: str | None,
    stdin: bool,
    body_file: str | None,
    reason: str | None,
    which: str | None,
    as_json: bool,
) -> None:
    """Change a decision's text. With no new text, open your editor."""
    from mnema_features.mending import amending, editing

    project, actor = cli.project(), cli.actor(which)
    rationale = cli.body(rationale, stdin, body_file)
    given = {"title": title, "rule": rule, "rationale": rationale, "alternatives": alternatives}
    if any(said is not None for said in given.values()):
        result = amending.amend(project, actor, id, given, reason)
    elif editing.is_possible(actor):
        result = editing.amend(project, actor, id, reason=reason)
    else:
        raise MnemaError(
            "there is no terminal for an editor here; give the new text with --title, "
            "--rationale, --rule or --alternatives"
        )
    cli.emit(result, as_json, cli.written)


@click.command()
@click.argument("id")
@required_reason
@cli.writes
@cli.person_only(named_agent.required)
def retire(id: str, reason: str, which: str | None, as_json: bool) -> None:
    """End a decision and its rules, with no successor."""
    from mnema_features.mending import retiring

    cli.emit(retiring.retire(cli.project(), cli.actor(which), id, reason), as_json, cli.written)


@click.command()
@click.argument("id")
@required_reason
@cli.writes
@cli.person_only(named_agent.required)
def restore(id: str, reason: str, which: str | None, as_json: bool) -> None:
    """Undo a retirement, a supersession or a rejection."""
    from mnema_features.mending import retiring

    cli.emit(retiring.restore(cli.project(), cli.actor(which), id, reason), as_json, cli.written)
