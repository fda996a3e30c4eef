"""`mnema link` and `mnema unlink`."""

import os

import click

from mnema.sdk import cli, installed_plugins
from mnema_features.links import links, permissions


class RelationOption(click.Option):
    """An option whose help lists the relations that the installed plugins know."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        known = installed_plugins().relations.values()
        rules_first = sorted(known, key=lambda relation: relation.verdict == "none")
        names = [relation.name for relation in rules_first if not relation.managed_by]
        self.help = f"The relation, such as {', '.join(names)}."
        return super().get_help_record(ctx)


@click.command()
@click.argument("subject")
@click.argument("target")
@click.option("--rel", required=True, cls=RelationOption)
@cli.scope(None, "The tree to write to, if not the subject's.")
@cli.writes
@cli.person_only(permissions.link_command)
def link(
    subject: str, target: str, rel: str, scope: str | None, which: str | None, as_json: bool
) -> None:
    """Give a rule an address, or relate two entries."""
    result = links.link(cli.project(), cli.actor(which), subject, target, rel, os.getcwd(), scope)
    cli.emit(result, as_json, cli.written)


@click.command()
@click.argument("subject")
@click.argument("target")
@click.option("--rel", required=True, help="The link's relation.")
@click.option("--reason", required=True, help="Why.")
@cli.writes
@cli.person_only(permissions.unlink_command)
def unlink(
    subject: str, target: str, rel: str, reason: str, which: str | None, as_json: bool
) -> None:
    """Retract a link of your own."""
    project = cli.project()
    result = links.unlink(project, cli.actor(which), subject, target, rel, reason, os.getcwd())
    cli.emit(result, as_json, cli.written)
