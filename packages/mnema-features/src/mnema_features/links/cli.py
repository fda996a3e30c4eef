"""`mnema link` and `mnema unlink`."""

import os
from typing import Any

import click

from mnema.sdk import cli, installed_plugins
from mnema_features.links import links, permissions, unlinking
from mnema_features.links.options import Options


class RelationOption(click.Option):
    """An option whose help lists the relations that the installed plugins know."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        known = installed_plugins().relations.values()
        rules_first = sorted(known, key=lambda relation: relation.verdict == "none")
        names = [relation.name for relation in rules_first if not relation.managed_by]
        self.help = f"The relation, such as {', '.join(names)}."
        return super().get_help_record(ctx)


within = click.option(
    "--in", "within", metavar="PATH", multiple=True, help="Where a pattern holds."
)
matching = click.option("--matching", metavar="REGEX", help="Only a command that holds this.")


@click.command()
@click.argument("subject")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option("--rel", required=True, cls=RelationOption)
@within
@click.option(
    "--except", "excepted", metavar="PATH|COMMAND", multiple=True, help="What the rule leaves out."
)
@click.option("--example", "examples", metavar="TEXT", multiple=True, help="What it must match.")
@click.option("--syntax", metavar="LANGUAGE", help="Read the pattern as code, not as a regex.")
@click.option("--generated-by", metavar="COMMAND", multiple=True, help="What may write the path.")
@matching
@click.option("--instead", metavar="TEXT", help="What a refusal offers.")
@click.option("--new-files", is_flag=True, help="Hold only the creation of files.")
@click.option("--exact", is_flag=True, help="Not what lies under the path or follows the command.")
@click.option("--one-way", is_flag=True, help="The companion may also change alone.")
@click.option("--pair/--no-pair", default=None, help="Pair companions by what * matched.")
@cli.scope(None, "The tree to write to, if not the subject's.")
@cli.writes
@cli.person_only(permissions.link_command)
def link(
    subject: str,
    targets: tuple[str, ...],
    rel: str,
    scope: str | None,
    which: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Give a rule a path, a command or a pattern, or relate two entries."""
    project, actor, cwd = cli.project(), cli.actor(which), os.getcwd()
    result = links.link(project, actor, subject, targets, rel, cwd, scope, Options(**options))
    cli.emit(result, as_json, cli.written)


@click.command()
@click.argument("subject")
@click.argument("target")
@click.option("--rel", required=True, help="The link's relation.")
@click.option("--reason", required=True, help="Why.")
@click.option("--everyone", is_flag=True, help="Retract it whoever made it.")
@within
@matching
@cli.writes
@cli.person_only(permissions.unlink_command)
def unlink(
    subject: str,
    target: str,
    rel: str,
    reason: str,
    everyone: bool,
    which: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Retract a link of your own, or anyone's."""
    project, actor, cwd = cli.project(), cli.actor(which), os.getcwd()
    chosen = Options(**options)
    result = unlinking.unlink(project, actor, subject, target, rel, reason, cwd, chosen, everyone)
    cli.emit(result, as_json, cli.written)
