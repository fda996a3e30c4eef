"""`mnema diagram`."""

import click

from mnema.sdk import cli
from mnema_features.diagram.diagram import diagram


@click.command("diagram")
@click.argument("id", required=False)
@cli.scope("public", "Without ID, the tree to draw.")
@cli.as_json
def diagram_command(id: str | None, scope: str, as_json: bool) -> None:
    """Print Mermaid of a decision's history and links, or of all decisions."""
    found = diagram(cli.project(), id, scope)
    cli.emit(found, as_json, lambda _: found.mermaid.splitlines())
    for note in found.notes:
        click.echo(f"Warning: {note}", err=True)
